//go:build unix

package bus_test

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestGuestTakesOverFromAKilledHost(t *testing.T) {
	skill, traces := newSkill(t, skillText), traceFile(t, updates(0, 4000))
	_, want := newUser(t).build(skill, traces)

	for _, topic := range []string{"trace.recorded", "candidate.proposed", "candidate.replayed"} {
		t.Run("after "+topic, func(t *testing.T) {
			u := newUser(t)
			u.build(skill)

			// The host waits for traces from a pipe that never brings any, and serves its guest meanwhile.
			pipe := filepath.Join(t.TempDir(), "pipe")
			must(t, syscall.Mkfifo(pipe, 0o600))
			host := u.command("traces", "publish", "--skill", "upkeep", pipe)
			host.Env, host.Stderr = append(host.Env, "SKILLWRIGHT_LOG=debug"), nil
			log, err := host.StderrPipe()
			must(t, err)
			must(t, host.Start())
			writer, err := os.OpenFile(pipe, os.O_WRONLY, 0) // This returns once the host reads.
			must(t, err)
			defer writer.Close()

			guest := u.start("traces", "publish", "--skill", "upkeep", traces)
			for lines := bufio.NewScanner(log); !strings.Contains(lines.Text(), topic); {
				if !lines.Scan() {
					t.Fatal("the host ended by itself")
				}
			}
			must(t, host.Process.Kill())
			_ = host.Wait()

			result := u.finish(guest)
			expect(t, result, map[string]any{"status": "published", "new": 4000, "archived": 4000})
			if diff := cmp.Diff(open(t, u.home, want), open(t, u.home, "upkeep")); diff != "" {
				t.Error(diff)
			}
		})
	}
}
