package efsm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/efsm"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
	"github.com/skillwright/skillwright/libs/validate"
)

func file(members string) []byte {
	return []byte(`{"format": "efsm-v1", "skill_id": "notes", "initial": "z", ` + members + `}`)
}

func mustImport(t *testing.T, members string) *contracts.Machine {
	t.Helper()
	m, err := efsm.Import(file(members))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func wantJSON(t *testing.T, v any, want string) {
	t.Helper()
	got, err := contracts.Marshal(v)
	compact := jsontext.Value(want)
	if err != nil || compact.Compact() != nil || string(got) != string(compact) {
		t.Errorf("\n got %s, %v\nwant %s", got, err, compact)
	}
}

func TestDefaults(t *testing.T) {
	wantJSON(t, mustImport(t, `"max_steps": 0, "states": null, "thresholds": {}, "variables": [{"name": "a", "init": null, "init_from": "task.input.request"}]`), `{
		"format": "skillwright.machine/1", "name": "notes", "initial": "z", "fallback": "FALLBACK", "max_steps": 24,
		"variables": [{"name": "a", "type": "string", "input": "request"}],
		"states": [{"id": "FALLBACK", "kind": "end", "terminal": "FALLBACK"}],
		"terminals": [{"id": "FALLBACK", "kind": "fallback"}], "rules": []}`)
}

func TestStates(t *testing.T) {
	m := mustImport(t, `"fallback": "a", "states": {
		"z": {"action": {"kind": "tool", "name": "skill2fsm_begin", "writes": ["x"]},
			"transitions": [{"to": "a", "inc": null}, {"if": "0 < n < 3", "to": "y", "inc": "n"}, {"if": "n", "to": "x"}]},
		"y": {"action": {"kind": "tool", "name": "bash", "input": {"command": "ls ${dir}", "shell": "${SHELL:-sh}"},
			"writes": ["returncode", "listing", "size"], "binds": {"stdout": "listing", "stderr": "unkept"}}},
		"x": {"action": {"kind": "judge", "question": "Done?", "writes": ["v", "w"], "labels": ["yes", "弃权"], "examples": [{"label":"yes"}]}},
		"w": {"action": {"kind": "model", "prompt": "Answer.", "writes": ["w"], "observable": true}},
		"a": {"action": {"kind": "end", "terminal": "over"}, "transitions": [{"to": "z"}]}}`)
	wantJSON(t, m.States, `[
		{"id": "z", "kind": "program", "edges": [{"if": "(0 < n and n < 3)", "to": "y", "inc": "n"}, {"if": "n", "to": "x"}, {"to": "a"}]},
		{"id": "y", "kind": "tool", "call": {"tool": "bash", "operation": "shell",
			"args": {"command": {"template": "ls ${dir}"}, "shell": {"const": "${SHELL:-sh}"}},
			"binds": {"listing": "output", "returncode": "exit_code", "size": "result.size"}}},
		{"id": "x", "kind": "judge", "prompt": "Done?\n\nExample: {\"label\":\"yes\"}", "writes": ["v"], "labels": ["yes", "弃权"], "abstain": "弃权"},
		{"id": "w", "kind": "model", "prompt": "Answer.", "writes": ["w"], "speaks": true},
		{"id": "a", "kind": "end", "terminal": "over"}]`)
}

func TestLooselyDeclaredMachinePassesItsCheck(t *testing.T) {
	m := mustImport(t, `"variables": [{"name": "n", "init": 0}, {"name": "found", "init": []}, {"name": "verdict", "type": "boolean"}], "states": {
		"z": {"action": {"kind": "tool", "name": "read", "input": {"filePath": "${path}"}, "writes": ["stdout"]}, "transitions": [{"to": "y"}]},
		"y": {"action": {"kind": "judge", "prompt": "Enough?", "reads": ["stdout", "request"], "writes": ["verdict"], "labels": ["no", "abstain"]},
			"transitions": [{"if": "thorough and verdict == 'no' and n < 2", "to": "z", "inc": "n"}, {"to": "x"}]},
		"x": {"action": {"kind": "end", "terminal": "done"}}}`)
	wantJSON(t, m.Variables, `[
		{"name": "n", "type": "integer", "init": 0}, {"name": "found", "type": "any", "init": []},
		{"name": "verdict", "type": "any"}, {"name": "stdout", "type": "any"},
		{"name": "path", "type": "any", "input": "path"}, {"name": "request", "type": "any", "input": "request"},
		{"name": "thorough", "type": "any", "input": "thorough"}]`)
	if check := validate.Machine(m); len(check.Findings) > 0 || check.LongestRun != 7 {
		t.Errorf("check = %+v, want no findings and a longest run of 7", check)
	}
}

func prohibiting(check, pattern string) string {
	return fmt.Sprintf(`"terminals": [{"id": "sure", "kind": "verified"}], "prohibitions": [{"id": "P", "check": %q, "pattern": %s}]`, check, pattern)
}

func TestProhibitions(t *testing.T) {
	const verified = `{"action": "end", "requires": ["read", "grep"], "only_when": {"terminal_kind": "verified"}}`
	for _, tc := range []struct{ check, pattern, commands, broken string }{
		{"absent", `"rm -rf"`, "rm a.txt", ""},
		{"absent", `"rm -rf"`, "rm -rf build", "P"},
		{"absent", `"a.txt"`, "cat a-txt", ""},
		{"absent", `"a.txt"`, "cat a.txt", "P"},
		{"regex", `"\\.pem$"`, "cat key.pem", "P"},
		{"present", `"go test"`, "go test ./...", ""},
		{"present", `"go test"`, "go vet ./...", "P"},
		{"forbid_action", `{"name": "bash"}`, "ls", "P"},
		{"require_before", `{"action": "rm", "requires": ["ls", "cat"]}`, "ls; rm a; cat a", "P.2"},
		{"require_before", verified, "grep a b", "P"},
	} {
		m := mustImport(t, prohibiting(tc.check, tc.pattern))
		rules, err := rule.NewSet(m.Rules, nil)
		if err != nil {
			t.Fatal(err)
		}
		ledger, call := rules.NewLedger(), operation.Parse("bash", fmt.Sprintf(`{"command": %q}`, tc.commands))
		breaches := rules.Finish(&ledger, &call, operation.Result{})
		var broken string
		for _, b := range append(breaches, rules.End(&ledger, m.Terminals[0])...) {
			broken += b.Rule.ID
		}
		if broken != tc.broken {
			t.Errorf("%s %s: `%s` breaks %q, want %q", tc.check, tc.pattern, tc.commands, broken, tc.broken)
		}
	}
}

func TestRefusals(t *testing.T) {
	const unsayable = "prohibition P: no rule can say it"
	for data, want := range map[string]string{
		`{"format": "efsm-v1"}`:          "needs skill_id and initial",
		string(file("\n\"states\": []")): "line 2: /states has the wrong type",
		string(file(prohibiting("forbid_action", `{"name": "edit", "equal": ["a", "b"]}`))): unsayable,
		string(file(prohibiting("require_before", `{"action": "edit"}`))):                   unsayable,
		string(file(prohibiting("absent", `{}`))):                                           unsayable,
		string(file(prohibiting("unheard_of", `"x"`))):                                      unsayable,
	} {
		if _, err := efsm.Import([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %s", data, err, want)
		}
	}
}
