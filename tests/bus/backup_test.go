package bus_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/sourcegraph/conc"

	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/tests/internal/fixture"
)

// newCluster starts three servers, and returns their URLs once they have a leader.
func newCluster(tb testing.TB) string {
	tb.Helper()
	ports := []int{freeAddr(tb).Port, freeAddr(tb).Port, freeAddr(tb).Port}
	routes := server.RoutesFromStr(fmt.Sprintf("nats://127.0.0.1:%d,nats://127.0.0.1:%d,nats://127.0.0.1:%d", ports[0], ports[1], ports[2]))
	var servers []*server.Server
	var urls []string
	for i, port := range ports {
		s := startServer(tb, &server.Options{
			ServerName: fmt.Sprint("n", i), StoreDir: tb.TempDir(), Routes: routes,
			Cluster: server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: port},
		})
		servers, urls = append(servers, s), append(urls, s.ClientURL())
	}
	fixture.Eventually(tb, "the cluster has a leader", func() bool {
		return len(servers[0].JetStreamClusterPeers())+len(servers[1].JetStreamClusterPeers())+len(servers[2].JetStreamClusterPeers()) == len(servers)
	})
	return strings.Join(urls, ",")
}

func TestARestoredBackupIsWhole(t *testing.T) {
	old, file := newUser(t), filepath.Join(t.TempDir(), "backup.zip")
	traces := traceFile(t, append(restarts(0, 600), bulky(600, 40)...))
	skill := newSkill(t, skillText)
	old.build(skill)
	old.publish("upkeep", traces)
	run := old.run("run", "upkeep", "--pool", "away", "--detach", "--model", "openai/none", "--input", "request=x").Get("run").Str
	old.visit(func(f *fleet) { f.sendTraces("upkeep", restarts(1000, 3)) })
	old.run("backup", file)
	if info, err := os.Stat(file); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the backup is not private: %v, %v", info, err)
	}
	versions, journal := old.run("versions", "upkeep").Raw, old.run("runs", "show", run).Raw

	for name, server := range map[string]func(testing.TB) string{"embedded": func(testing.TB) string { return "" }, "cluster": newCluster} {
		t.Run(name, func(t *testing.T) {
			u := on(t, server(t))
			expect(t, u.run("restore", file), map[string]any{"skills.#": 1, "skills.0.versions": 2, "skills.0.traces": 640})
			if diff := cmp.Diff(tree(t, filepath.Join(old.home, "skills")), tree(t, filepath.Join(u.home, "skills"))); diff != "" {
				t.Errorf("the plain files differ:\n%.2000s", diff)
			}
			if got := u.run("versions", "upkeep").Raw; got != versions {
				t.Errorf("the versions are %s, want %s", got, versions)
			}
			if got := u.run("runs", "show", run).Raw; got != journal {
				t.Errorf("the run is %s, want %s", got, journal)
			}
			u.visit(func(f *fleet) {
				for info := range f.bus.JetStream().ListStreams(f.ctx).Info() {
					if c := info.Config; name == "cluster" && (c.Replicas != 3 || c.AllowDirect) || c.Name == "SKILLWRIGHT_REQUESTS" && info.State.Msgs > 0 {
						t.Errorf("%s has %d replicas and %d messages; direct reads: %v", c.Name, c.Replicas, info.State.Msgs, c.AllowDirect)
					}
				}
			})
			// The three that were queued have come along.
			expect(t, u.publish("upkeep", traces), map[string]any{"new": 0, "archived": 643})
			if stderr := u.refused("restore", file); !strings.Contains(stderr, "not empty") {
				t.Errorf("a second restore said: %s", stderr)
			}
		})
	}
}

func TestABackupUnderLoadHasAllThatWasAcknowledged(t *testing.T) {
	live, file := on(t, newServer(t)), filepath.Join(t.TempDir(), "backup.zip")
	const before = 300
	sent := before
	withFleet(t, live.url, func(f *fleet) {
		f.build(skillText, nil)
		f.sendTraces("upkeep", restarts(0, before))
		var backup conc.WaitGroup
		done := make(chan struct{})
		backup.Go(func() { defer close(done); live.run("backup", file) })
		for running := true; running; sent++ {
			select {
			case <-done:
				running = false
			default:
			}
			f.sendTraces("upkeep", restarts(sent, 1))
		}
		backup.Wait()
		if stderr := live.refused("restore", file); !strings.Contains(stderr, "in use") {
			t.Errorf("a restore under the services said: %s", stderr)
		}
	})

	u := on(t, newServer(t))
	u.run("restore", file)
	withFleet(t, u.url, func(f *fleet) {
		f.await(func(d bus.Depth) bool { return d.Queue == "replayer-trace-recorded" })
		if result := f.publish(restarts(0, before)); result.New != 0 {
			t.Errorf("%d traces from before the backup are missing", result.New)
		}
		if result := f.publish(restarts(0, sent)); result.Archived != sent {
			t.Errorf("the archive counts %d traces, want each of %d once", result.Archived, sent)
		}
	})
}

func TestADamagedBackupRestoresNothing(t *testing.T) {
	old, u, file := newUser(t), newUser(t), filepath.Join(t.TempDir(), "backup.zip")
	old.build(newSkill(t, skillText), traceFile(t, bulky(0, 5)))
	old.run("backup", file)
	whole, err := os.ReadFile(file)
	must(t, err)
	flipped := []byte(string(whole))
	flipped[len(whole)/2] ^= 1
	for name, data := range map[string][]byte{"cut": whole[:len(whole)-100], "flipped": flipped, "empty": nil} {
		if stderr := u.refused("restore", writeFile(t, file+"."+name, data)); !strings.Contains(stderr, "is damaged") {
			t.Errorf("%s: %s", name, stderr)
		}
	}

	// A restore that runs out of room can be made again.
	dir := t.TempDir()
	small := startServer(t, &server.Options{StoreDir: dir, JetStreamMaxStore: 50_000})
	if stderr := on(t, small.ClientURL()).refused("restore", file); !strings.Contains(stderr, "the store is full") {
		t.Errorf("on a small server: %s", stderr)
	}
	small.Shutdown()
	expect(t, on(t, startServer(t, &server.Options{StoreDir: dir}).ClientURL()).run("restore", file), map[string]any{"skills.0.traces": 5})
}
