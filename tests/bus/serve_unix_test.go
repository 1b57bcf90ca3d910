//go:build unix

package bus_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/tests/internal/fixture"
)

// A station is a process that serves, with its probes at monitor.
type station struct {
	*process
	user    user
	monitor string
}

func (u user) launch(args ...string) station {
	u.Helper()
	monitor := freeAddr(u).String()
	s := station{u.start(append(args, "--monitor", monitor)...), u, monitor}
	u.Cleanup(func() { _ = s.Wait() }) // The test's context has killed it by then, unless it was stopped.
	return s
}

// serve launches a station, and waits until it is ready.
func (u user) serve(args ...string) station {
	u.Helper()
	s := u.launch(args...)
	s.await("/readyz", http.StatusOK)
	return s
}

// get returns 0 if nothing answers.
func get(url string) (status int, body string) {
	response, err := http.Get(url)
	if err != nil {
		return 0, ""
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

func (s station) await(path string, want int) {
	s.user.Helper()
	fixture.Eventually(s.user, path+" is "+http.StatusText(want), func() bool {
		status, _ := get("http://" + s.monitor + path)
		return status == want
	})
}

// stop sends SIGTERM, and waits for an exit with 0.
func (s station) stop() {
	s.user.Helper()
	must(s.user, s.Process.Signal(syscall.SIGTERM))
	s.user.finish(s.process)
}

func TestAnIdlePoolHoldsNoSlot(t *testing.T) {
	t.Parallel()
	u := on(t, newServer(t))
	u.serve("serve", "executor", "--slots", "1", "--pool", "a", "--pool", "b", "--pool", "c")
	u.visit(func(f *fleet) {
		fixture.Eventually(t, "one slot waits on three pools at once", func() bool {
			depths, err := f.bus.Backlog(f.ctx)
			must(t, err)
			return len(slices.DeleteFunc(depths, func(d bus.Depth) bool { return d.Idle == 0 })) == 3
		})
	})
}

func TestUpServesOtherCommands(t *testing.T) {
	u, api := newUser(t), freeAddr(t).String()
	up := u.serve("up", "--listen", api)
	built, _ := u.build(newSkill(t, skillText), traceFile(t, restarts(0, 20)))
	expect(t, built, map[string]any{"stored.status": "published"})
	expect(t, u.run("runs", "workers"), map[string]any{"workers.0.pools": `["default"]`})
	expect(t, u.run("health", api), map[string]any{"ready": true})
	for path, want := range map[string]int{"/healthz": http.StatusOK, "/metrics": http.StatusUnauthorized, "/api/v1/skills": http.StatusUnauthorized} {
		if status, _ := get("http://" + api + path); status != want {
			t.Errorf("%s without a token: %d, want %d", path, status, want)
		}
	}
	for _, line := range []string{
		`skillwright_messages_total{service="validator",topic="candidate.proposed",outcome="handled"} 1`,
		`skillwright_queue_waiting{queue="executor-default"} 0`,
		`skillwright_http_requests_total{code="401"} 2`,
		"skillwright_dead_letters 0",
		"skillwright_ready 1",
	} {
		fixture.Eventually(t, "the metrics have "+line, func() bool {
			_, metrics := get("http://" + up.monitor + "/metrics")
			return strings.Contains(metrics, "\n"+line+"\n")
		})
	}
	if stderr := u.refused("up", "--listen", api); !strings.Contains(stderr, "--listen") {
		t.Errorf("a second process on the port said: %s", stderr)
	}

	up.stop()
	services := make(map[string]string)
	for line := range strings.Lines(up.stderr.String()) {
		if !gjson.Valid(line) {
			t.Errorf("a line of the log is not JSON: %s", line)
		}
		services[gjson.Get(line, "correlation").Str] += gjson.Get(line, "service").Str + " "
	}
	if delete(services, ""); len(services) != 1 {
		t.Errorf("the build has not one correlation: %v", services)
	}
	for _, logged := range services {
		for _, service := range []string{"compiler", "validator", "replayer", "assetbank"} {
			if !strings.Contains(logged, service) {
				t.Errorf("the %s logged nothing under the build's correlation", service)
			}
		}
	}
}

func TestAServiceWaitsForItsServer(t *testing.T) {
	addr, dir := freeAddr(t), t.TempDir()
	u := on(t, "nats://"+addr.String())
	s := u.launch("serve", "validator")
	for range 2 {
		s.await("/healthz", http.StatusOK)
		s.await("/readyz", http.StatusServiceUnavailable)
		health := u.command("health", s.monitor)
		if _ = health.Run(); health.ProcessState.ExitCode() != 1 {
			t.Errorf("health: %v, want exit status 1", health.ProcessState)
		}
		nats := startServer(t, &server.Options{Port: addr.Port, StoreDir: dir})
		s.await("/readyz", http.StatusOK)
		nats.Shutdown()
	}
	s.stop()
	if stderr := u.refused("dead", "list"); !strings.Contains(stderr, "connecting to NATS") {
		t.Errorf("a command, which does not wait, said: %s", stderr)
	}
}

func TestReplicasShareABacklogAndBadMessagesBlockNothing(t *testing.T) {
	u := on(t, newServer(t))
	u.build(newSkill(t, skillText), traceFile(t, restarts(0, 20)))
	u.visit(func(f *fleet) {
		// The second passes its schema, and fails only among the others.
		nameless := restarts(0, 1)[0]
		nameless.ID, nameless.Events[1].Name = "nameless", ""
		invalid := recorded(t, "upkeep", updates(0, 1)[0])
		invalid.Data = []byte("{")
		f.sendTraces("upkeep", restarts(10, 300))
		must(t, f.send(invalid))
		must(t, f.send(recorded(t, "upkeep", nameless)))
		f.sendTraces("upkeep", restarts(310, 300))
		f.sendTraces("later", updates(1, 1))

		var stations []station
		for _, service := range []string{"replayer", "replayer", "compiler", "compiler", "validator", "assetbank", "evolver", "compressor"} {
			stations = append(stations, on(t, u.url).launch("serve", service))
		}
		f.await(anyQueue)
		if got := f.archived("upkeep"); got != 610 {
			t.Errorf("the archive has %d traces, want 610", got)
		}
		for _, s := range stations {
			s.await("/readyz", http.StatusOK)
			s.stop()
		}
	})

	letters := u.run("dead", "list")
	expect(t, letters, map[string]any{
		"letters.#": 3,
		`letters.#(reason%"not JSON*").retryable`:           false,
		`letters.#(reason%"*without a name*").correlation`:  "nameless",
		`letters.#(reason%"no skill \"later\"*").retryable`: true,
	})
	if stderr := u.refused("dead", "retry", letters.Get(`letters.#(reason%"not JSON*").number`).Raw); !strings.Contains(stderr, "cannot be retried: not JSON") {
		t.Errorf("retrying an invalid message: %s", stderr)
	}

	// Once its skill is there, a trace that was given up is archived after all.
	u.build(writeFile(t, t.TempDir()+"/later/SKILL.md", []byte(strings.Replace(skillText, "upkeep", "later", 1))))
	expect(t, u.run("dead", "retry", "--all"), map[string]any{"retried.#": 2, "passed.#": 1})
	up := u.serve("up", "--listen", "127.0.0.1:0")
	u.visit(func(f *fleet) {
		if f.await(anyQueue); f.archived("later") != 1 {
			t.Error("the retried trace is not archived")
		}
	})
	up.stop()
	expect(t, u.run("dead", "drop", "--all"), map[string]any{"dropped.#": 2})
	expect(t, u.run("dead", "list"), map[string]any{"letters.#": 0})
}
