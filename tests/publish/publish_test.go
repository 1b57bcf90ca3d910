// Package publish_test follows a trace from an outside agent, in each language, to the archive.
//
// The Python and TypeScript examples need the packages that install.sh puts in the user's cache.
package publish_test

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/publish"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/services/replayer"
)

const examples = "../../examples/publish"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// archived starts a server that knows the release skill, and lets agent publish to it
// while no service runs. It then runs the replayer, and returns the one trace that is archived.
func archived(t *testing.T, agent func(url string, b *bus.Bus)) (got *contracts.Trace) {
	t.Helper()
	s, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true})
	must(t, err)
	s.Start()
	t.Cleanup(s.Shutdown)
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the NATS server did not start")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	must(t, bus.Run(ctx, bus.Config{URL: s.ClientURL()}, func(ctx context.Context, b *bus.Bus) error {
		st, err := store.Open(ctx, b)
		must(t, err)
		skill := contracts.Skill{Name: "release", Origin: "/skills/release/SKILL.md"}
		must(t, st.Register(ctx, skill))
		agent(s.ClientURL(), b)
		return b.ServeWhile(ctx, replayer.Handlers(st), func(ctx context.Context) (err error) {
			got, err = awaitTrace(ctx, st, skill.Key())
			return err
		})
	}))
	return got
}

func awaitTrace(ctx context.Context, st *store.Store, skill contracts.SkillKey) (got *contracts.Trace, _ error) {
	for ; ; time.Sleep(10 * time.Millisecond) {
		switch end, err := st.End(ctx, skill); {
		case err != nil:
			return nil, fmt.Errorf("waiting for the archive: %w", err)
		case end.Traces > 1:
			return nil, fmt.Errorf("%d traces are archived, want 1", end.Traces)
		case end.Traces == 1:
			batches := archive.Stored(ctx, st, skill, contracts.Position{}, 1)
			err := archive.Each(ctx, batches, func(_ []contracts.Digest, traces []*contracts.Trace) { got = traces[0] })
			return got, err
		}
	}
}

func TestGo(t *testing.T) {
	// Random text keeps the large run over the limit of a message after compression too.
	for name, words := range map[string]int{"inline": 1, "by reference": 100_000} {
		t.Run(name, func(t *testing.T) {
			var log strings.Builder
			for range words {
				fmt.Fprintln(&log, rand.Text())
			}
			var run publish.Recorder
			run.Tool("shell", `{"command": "go test ./..."}`, log.String(), nil)
			got := archived(t, func(_ string, b *bus.Bus) {
				for range 2 {
					must(t, publish.Trace(t.Context(), b.JetStream(), "release", run.Trace("run-1", contracts.OutcomeSuccess)))
				}
			})
			if got.ID != "run-1" || got.Events[0].Result != log.String() {
				t.Errorf("archived %s with a result of %d bytes, want run-1 with the %d that were sent", got.ID, len(got.Events[0].Result), log.Len())
			}
		})
	}
}

func TestPython(t *testing.T) {
	packages := installed(t, "python3", "python", "nats")
	cmd := exec.CommandContext(t.Context(), "python3", filepath.Join(examples, "python", "publish.py"))
	cmd.Env = append(os.Environ(), "PYTHONPATH="+packages)
	expectExampleRun(t, cmd)
}

func TestTypeScript(t *testing.T) {
	packages := installed(t, "npm", "typescript", "node_modules")
	// Node looks for packages beside the script, and they are not to be installed in the repository.
	dir := t.TempDir()
	for _, name := range []string{"package.json", "publish.mts"} {
		data, err := os.ReadFile(filepath.Join(examples, "typescript", name))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	}
	must(t, os.Symlink(filepath.Join(packages, "node_modules"), filepath.Join(dir, "node_modules")))
	cmd := exec.CommandContext(t.Context(), "npm", "start", "--silent", "--no-update-notifier")
	cmd.Dir = dir
	expectExampleRun(t, cmd)
}

// installed returns the folder with a language's packages, and skips the test if it lacks the marker or the program is missing.
func installed(t *testing.T, program, language, marker string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("the example needs %s: %v", program, err)
	}
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	dir := filepath.Join(cache, "skillwright", "publish", language)
	if _, err := os.Stat(filepath.Join(dir, marker)); err != nil {
		t.Skipf("the example needs the packages that tests/publish/install.sh installs: %v", err)
	}
	return dir
}

// expectExampleRun runs an example, which prints the id of its trace, and looks for that trace in the archive.
func expectExampleRun(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	got := archived(t, func(url string, _ *bus.Bus) {
		cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Environ(), "SKILLWRIGHT_NATS_URL="+url), &stdout, &stderr
		if err := cmd.Run(); err != nil {
			t.Fatalf("%v\n%s", err, &stderr)
		}
	})
	if id := strings.TrimSpace(stdout.String()); got.ID != id || got.Outcome != contracts.OutcomeFailure || got.Usage.InputTokens != 1200 || len(got.Events) != 3 {
		t.Fatalf("the example published %s, and the archive has %+v", id, got)
	}
	if call := got.Events[1]; call.Name != "shell" || string(call.Args) != `{"command":"go test ./..."}` || !call.Error {
		t.Errorf("the call was archived as %+v", call)
	}
}
