// Package hook_test drives the hook as a client does: one process for each event.
package hook_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/tests/internal/command"
)

var binary string

func TestMain(m *testing.M) { command.Main(m, &binary) }

const shipText = `---
name: ship
description: Test and push.
---
1. Run the tests with ` + "`go test ./...`" + `.
2. Push with ` + "`git push`" + `.
`

type object = map[string]any

// An agent is one session of Claude Code, in a project that has the skill ship installed and built.
type agent struct {
	testing.TB
	root, entry string
	flags       []string
	// extra is added to every event.
	extra object
	calls *atomic.Int64
}

func newAgent(tb testing.TB, text string, flags ...string) *agent {
	tb.Helper()
	a := &agent{TB: tb, root: tb.TempDir(), flags: append([]string{"--client", "claude-code"}, flags...), calls: new(atomic.Int64)}
	a.entry = filepath.Join(a.root, ".claude", "skills", "ship", "SKILL.md")
	a.write(a.entry, text)
	a.run("", "build", filepath.Dir(a.entry), "-o", "out")
	return a
}

func (a *agent) write(name, text string) {
	a.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
		a.Fatal(err)
	}
}

// with returns the same session, with something added to every event.
func (a *agent) with(extra object) *agent {
	b := *a
	b.extra = extra
	return &b
}

// run runs a command that must exit with 0.
func (a *agent) run(stdin string, args ...string) gjson.Result {
	a.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(a.Context(), binary, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = a.root, strings.NewReader(stdin), &stderr
	cmd.Env = []string{"HOME=" + filepath.Join(a.root, "user"), "SKILLWRIGHT_HOME=" + filepath.Join(a.root, "state")}
	out, err := cmd.Output()
	if err != nil {
		a.Errorf("%v: %v\n%s", args, err, &stderr)
	}
	return gjson.ParseBytes(out)
}

func (a *agent) send(name string, fields object) gjson.Result {
	a.Helper()
	payload := object{"hook_event_name": name, "session_id": "../one", "cwd": a.root}
	maps.Copy(payload, fields)
	maps.Copy(payload, a.extra)
	data, err := contracts.Marshal(payload)
	if err != nil {
		a.Fatal(err)
	}
	out := a.run(string(data), append([]string{"hook"}, a.flags...)...)
	if strings.Contains(out.Raw, `"allow"`) {
		a.Errorf("the hook allowed a call: %s", out.Raw)
	}
	return out
}

func (a *agent) prompt(text string) gjson.Result {
	return a.send("UserPromptSubmit", object{"prompt": text})
}

func (a *agent) stop(said string) gjson.Result {
	fields := object{"last_assistant_message": said}
	if slices.Contains(a.flags, "claude-code") {
		fields["background_tasks"] = []object{}
	}
	return a.send("Stop", fields)
}

func (a *agent) propose(command string) gjson.Result {
	return a.send("PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": command}})
}

func (a *agent) did(tool string, input object, response any) gjson.Result {
	return a.send("PostToolUse", object{"tool_name": tool, "tool_input": input, "tool_response": response, "tool_use_id": fmt.Sprint(a.calls.Add(1))})
}

func (a *agent) ran(command, stdout string) gjson.Result {
	return a.did("Bash", object{"command": command}, object{"stdout": stdout, "stderr": "", "interrupted": false})
}

func (a *agent) failed(command string) gjson.Result {
	return a.send("PostToolUseFailure", object{"tool_name": "Bash", "tool_input": object{"command": command}, "error": "Exit code 1"})
}

func (a *agent) silent(outs ...gjson.Result) {
	a.Helper()
	for i, out := range outs {
		if out.Raw != "" {
			a.Errorf("event %d: the hook said %s, want nothing", i, out.Raw)
		}
	}
}

// says fails unless the answer has some text at a path.
func (a *agent) says(out gjson.Result, path, want string) {
	a.Helper()
	if got := out.Get(path).Str; !strings.Contains(got, want) || got == "" {
		a.Errorf("the hook said %q, want %q in %s", out.Raw, want, path)
	}
}

func (a *agent) denied(out gjson.Result, why string) {
	a.Helper()
	a.says(out, "hookSpecificOutput.permissionDecision", "deny")
	a.says(out, "hookSpecificOutput.permissionDecisionReason", why)
}

func (a *agent) sentBack(out gjson.Result, why string) {
	a.Helper()
	a.says(out, "decision", "block")
	a.says(out, "reason", why)
}

func (a *agent) letStop(out gjson.Result) {
	a.Helper()
	if out.Get("decision").Exists() {
		a.Errorf("the stop was refused: %s", out.Raw)
	}
}
