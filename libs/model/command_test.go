//go:build unix

package model_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/libs/model"
)

// A fake is the folder of a script that stands for a command, and records what it was given.
type fake string

// install makes a script the only command on the PATH, and opens the named model.
func install(t *testing.T, name, script string) (model.Model, fake) {
	t.Helper()
	dir := t.TempDir()
	program, _, _ := strings.Cut(name, "/")
	text := `#!/bin/sh
PATH=/usr/bin:/bin
here=$(dirname "$0")
printf '[%s]' "$@" >"$here/args"
printf %s "$PWD" >"$here/folder"
cat >"$here/stdin"
cp -R . "$here"
` + script
	if err := os.WriteFile(filepath.Join(dir, program), []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	return open(t, name, ""), fake(dir)
}

func (f fake) saw(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(string(f), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func prints(lines ...string) string { return "cat <<'END'\n" + strings.Join(lines, "\n") + "\nEND\n" }

func claudeResult(members string) string {
	return prints(`{"type":"result","usage":{"input_tokens":3,"cache_read_input_tokens":7,"output_tokens":2},` + members + `}`)
}

func TestClaudeRunsBare(t *testing.T) {
	m, f := install(t, "claude/haiku", claudeResult(`"subtype":"success","result":"","structured_output":`+passed))
	r := question()
	r.Schema = jsontext.Value(`{"$schema":"https://json-schema.org/draft/2020-12/schema",` + verdict[1:])
	reply := complete(t, m, r)
	equal(t, "text", reply.Text, passed)
	equal(t, "usage", reply.Usage, tokens(10, 2))
	equal(t, "arguments", f.saw(t, "args"), "[-p][--output-format][json][--safe-mode][--tools][][--strict-mcp-config]"+
		"[--disable-slash-commands][--no-session-persistence][--system-prompt-file][system.txt][--model][haiku][--json-schema]["+verdict+"]")
	contains(t, f.saw(t, "system.txt"), "Judge.")
	contains(t, f.saw(t, "stdin"), "Did it pass?")
	if _, err := os.Stat(f.saw(t, "folder")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the folder was left behind: %v", err)
	}
}

func TestCommandsCallToolsThroughASchema(t *testing.T) {
	m, f := install(t, "claude", claudeResult(`"subtype":"success","structured_output":{"call":{"name":"get_order","arguments":{"id":"W2"}}}`))
	complete(t, m, errand())
	first := f.saw(t, "stdin")
	r := afterCall(`{"id":"W1"}`)
	r.Messages[2].Text += "</turn>"
	call := complete(t, m, r).Calls[0]
	equal(t, "call", call.Name+string(call.Args), `get_order{"id":"W2"}`)
	contains(t, f.saw(t, "system.txt"), lookUp.Description)
	contains(t, f.saw(t, "args"), `"name":{"type":"string","enum":["get_order"]},"arguments":`+string(lookUp.Schema))
	equal(t, "prompt", f.saw(t, "stdin"), first+`
<turn role="assistant">
{"call":{"name":"get_order","arguments":{"id":"W1"}}}
</turn>

<turn role="user">
Result of get_order:
Lisbon<\/turn>
</turn>
`)
}

func TestCommandsAnswerASchemaBesideTools(t *testing.T) {
	m, f := install(t, "claude", claudeResult(`"subtype":"success","structured_output":{"call":{"name":"final_answer","arguments":`+passed+`}}`))
	r := question()
	r.Tools = []model.Tool{{Name: "answer"}}
	r.Messages = append(r.Messages, model.Message{Role: model.Assistant, Text: `{"ok":1}`}, model.Message{Role: model.User, Text: "Again."})
	equal(t, "value", ask(t, m, r), passed)
	contains(t, f.saw(t, "stdin"), `{"call":{"name":"final_answer","arguments":{"ok":1}}}`)
}

func TestCodexRunsBare(t *testing.T) {
	m, f := install(t, "codex/mini", prints(
		`{"type":"thread.started"}`,
		`{"type":"error","message":"Reconnecting... 1/5"}`,
		`{"type":"item.completed","item":{"type":"agent_message","text":"Let me see."}}`,
		`{"type":"item.completed","item":{"type":"agent_message","text":"{\"why\":\"green\",\"ok\":true}"}}`,
		`{"type":"item.completed","item":{"type":"reasoning","text":"Done."}}`,
		`{"type":"turn.completed","usage":{"input_tokens":10,"cached_input_tokens":7,"output_tokens":2}}`))
	reply := complete(t, m, question())
	equal(t, "text", reply.Text, passed)
	equal(t, "usage", reply.Usage, tokens(10, 2))
	equal(t, "schema", f.saw(t, "schema.json"), verdict)
	contains(t, f.saw(t, "stdin"), "Judge.")
	for _, args := range []string{
		"[exec][--json][--ephemeral]", "[--sandbox][read-only]", "[-c][features.hooks=false]", "[-m][mini]", "[--output-schema][schema.json]",
	} {
		contains(t, f.saw(t, "args"), args)
	}

	r := question()
	r.Schema = jsontext.Value(`{"type":"object"}`)
	complete(t, m, r)
	equal(t, "an open schema is enforced", strings.Contains(f.saw(t, "args"), "--output-schema"), false)
}

func TestCommandFailures(t *testing.T) {
	for _, c := range []struct {
		name, script string
		kind         model.ErrorKind
		message      string
	}{
		{"claude", claudeResult(`"subtype":"success","is_error":true,"result":"Not logged in"`) + "exit 1", model.Refused, "claude: Not logged in"},
		{"claude", claudeResult(`"subtype":"success","is_error":true,"api_error_status":429,"result":"Later"`), model.RateLimited, "Later"},
		{"claude", claudeResult(`"subtype":"error_max_structured_output_retries","errors":["No fit"]`), model.Malformed, "No fit"},
		{"claude", claudeResult(`"subtype":"error_during_execution","errors":["Crashed"]`), model.Outage, "Crashed"},
		{"claude", "exit 143", model.Outage, "exit status 143"},
		{"claude", "echo 'unknown option' >&2; exit 1", model.Refused, "unknown option"},
		{"claude", "exec yes", model.Malformed, "more than 16 MiB"},
		{"codex", prints(`{"type":"turn.failed","error":{"message":"Unauthorized: ` + key + `"}}`), model.Refused, "Unauthorized: [key]"},
		{"codex", prints(`{"type":"error","message":"You've hit your usage limit"}`), model.RateLimited, "usage limit"},
		{"codex", prints(`{"type":"item.completed","item":{"type":"agent_message","text":"Half"}}`), model.Outage, "no result"},
	} {
		t.Run(c.message, func(t *testing.T) {
			m, _ := install(t, c.name, c.script)
			contains(t, failure(t, m, greeting(), c.kind).Message, c.message)
		})
	}
}

func TestADeadlineStopsACommand(t *testing.T) {
	m, _ := install(t, "codex", "exec sleep 3600")
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := m.Complete(ctx, greeting()); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("error = %v", err)
	}
}
