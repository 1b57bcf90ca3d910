package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/creack/pty"
)

func TestStatusLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		line := &statusLine{terminal: &terminal}
		line.set("quick")
		time.Sleep(redraw / 2)
		line.clear()

		line.set("unseen")
		line.set("slow\x1b\nwork")
		time.Sleep(redraw * 3 / 2)
		if _, err := io.WriteString(line, "a notice\n"); err != nil {
			t.Fatal(err)
		}
		time.Sleep(redraw)
		line.clear()
		time.Sleep(time.Minute)

		drawn := eraseLine + wrapOff + "[0s] slow work" + wrapOn
		if want := drawn + eraseLine + "a notice\n" + drawn + eraseLine; terminal.String() != want {
			t.Errorf("the terminal got %q, want %q", &terminal, want)
		}
	})
}

func TestProgressIsForATerminalAlone(t *testing.T) {
	slow := filepath.Join(t.TempDir(), "slow.json")
	if err := os.WriteFile(slow, []byte(`{
		"format": "skillwright.machine/1", "name": "slow", "initial": "wait", "fallback": "fallback",
		"states": [
			{"id": "wait", "kind": "tool", "edges": [{"to": "done"}], "call": {"tool": "shell", "operation": "sleep", "args": {"command": {"const": "sleep 1"}}}},
			{"id": "done", "kind": "end", "terminal": "done"}, {"id": "fallback", "kind": "end", "terminal": "fallback"}
		],
		"terminals": [{"id": "done", "kind": "done"}, {"id": "fallback", "kind": "fallback"}], "variables": [], "rules": []
	}`), 0o666); err != nil {
		t.Fatal(err)
	}
	erasedBeforeTheResult := regexp.MustCompile(`s\] at step 1` + regexp.QuoteMeta(wrapOn+eraseLine) + `run \w+ of slow: done[^\x1b]*$`)
	for name, c := range map[string]struct {
		flag            string
		terminal, shown bool
	}{
		"terminal": {"--json=false", true, true},
		"json":     {"--json", true, false},
		"pipe":     {"--json=false", false, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cmd := exec.CommandContext(t.Context(), "skillwright", "run", slow, "--no-sandbox", c.flag)
			cmd.Env = append(os.Environ(), "SKILLWRIGHT_HOME="+t.TempDir(), "SKILLWRIGHT_NATS_URL=", "TERM=xterm")
			output := (*exec.Cmd).CombinedOutput
			if c.terminal {
				output = outputAtTerminal
			}
			out, err := output(cmd)
			if errors.Is(err, pty.ErrUnsupported) {
				t.Skip("this system has no pseudo-terminals")
			}
			if err != nil || c.shown && !erasedBeforeTheResult.Match(out) || !c.shown && bytes.Contains(out, []byte("\x1b")) {
				t.Errorf("it printed %q, and ended with %v", out, err)
			}
		})
	}
}

func outputAtTerminal(cmd *exec.Cmd) ([]byte, error) {
	terminal, err := pty.Start(cmd)
	if err != nil {
		return nil, err
	}
	defer terminal.Close()
	out, _ := io.ReadAll(terminal) // Linux ends the output with an error.
	return out, cmd.Wait()
}
