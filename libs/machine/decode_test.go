package machine_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/validate"
)

const efsmFile = `{"format": "efsm-v1", "skill_id": "echo", "initial": "say", "states": {
  "say": {"action": {"kind": "tool", "name": "bash", "input": {"command": "echo ${text}"}, "writes": ["ok"]},
    "transitions": [{"to": "end"}, {"if": "0 <= tries < 2 and not ok", "to": "say", "inc": "tries"}]},
  "end": {"action": {"kind": "end", "terminal": "done"}}},
  "variables": [{"name": "tries", "init": 0}]}`

func TestDecodeErrorsNameTheirLine(t *testing.T) {
	for want, data := range map[string][]byte{
		"line 2: not a machine that this release can read":     edited(t, deployFile, "machine/1", "machine/2"),
		"line 1: not a machine that this release can read":     []byte("[]"),
		"line 4: invalid JSON":                                 edited(t, deployFile, `"initial":`, `"initial"`),
		"line 9: /variables/2/start is not a known key":        edited(t, deployFile, `"init"`, `"start"`),
		"line 15: /states/1/allow has the wrong type":          edited(t, deployFile, `["edit"]`, `"edit"`),
		"line 2: /states/say/action/writes has the wrong type": edited(t, []byte(efsmFile), `["ok"]`, `"ok"`),
	} {
		if spec, err := machine.Decode(data); spec != nil || err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("error = %v, want %s", err, want)
		}
	}
}

func TestStateLines(t *testing.T) {
	for file, want := range map[string]map[string]int{
		"\ufeff" + strings.ReplaceAll(string(deployFile), "\n", "\r\n"): {"test": 12, "mend": 15, "deploy": 16, "done": 19, "fallback": 20},
		efsmFile: {"say": 2, "end": 4},
	} {
		if got := machine.StateLines([]byte(file)); !maps.Equal(got, want) {
			t.Errorf("lines = %v, want %v", got, want)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, tc := range []struct{ from, to, code, state string }{
		{`"initial"`, `"max_steps": -1, "initial"`, "bad-limit", ""},
		{`"fallback": "fallback"`, `"fallback": "list"`, "bad-fallback", ""},
		{`"id": "count"`, `"id": "list"`, "duplicate-id", ""},
		{`"name": "limit"`, `"name": "queue"`, "duplicate-id", ""},
		{`{"id": "stopped", "kind": "stopped"}`, `{"id": "done", "kind": "stopped"}`, "duplicate-id", ""},
		{`"type": "any"`, `"type": "thing"`, "bad-variable", ""},
		{`"init": []`, `"init": 0`, "bad-variable", ""},
		{`"init": []`, `"init": [], "input": "closed"`, "bad-variable", ""},
		{`"verdict", "type": "string"`, `"verdict", "type": "string", "enum": ["yes"]`, "bad-variable", "agreed"},
		{`{"to": "ask"}`, `{"to": "ask", "inc": "job"}`, "bad-variable", "pick"},
		{`"kind": "model"`, `"kind": "oracle"`, "bad-state", "pick"},
		{`"abstain": "unsure"`, `"abstain": "pass"`, "bad-state", "agreed"},
		{`"answer", "type": "string"`, `"answer", "type": "boolean"`, "bad-state", "ask"},
		{`{"var": "queue"}`, `{"var": "queue", "const": 1}`, "bad-state", "list"},
		{`{"ok": "ok"}`, `{"ok": "ok.really"}`, "bad-state", "list"},
		{`"id": "list",`, `"id": "list", "writes": ["job"],`, "bad-state", "list"},
		{`"id": "pick",`, `"id": "pick", "call": {},`, "bad-state", "pick"},
		{`"terminal": "done"`, `"terminal": "done", "edges": [{"to": "list"}]`, "bad-state", "done"},
		{`"id": "pick",`, `"id": "pick", "looks": [{"tool": "read", "args": {}}],`, "bad-state", "pick"},
		{`"id": "report",`, `"id": "report", "looks": [{"tool": "read"}],`, "bad-state", "report"},
		{`"id": "report",`, `"id": "report", "looks": [{"tool": "give_up", "args": {}}],`, "bad-state", "report"},
		{`"id": "report",`, `"id": "report", "looks": [{"tool": "shell", "args": {"command": "git log; rm a"}}],`, "bad-state", "report"},
		{`"id": "report",`, `"id": "report", "looks": [{"tool": "shell", "args": {"command": "echo x >a.go"}}],`, "bad-state", "report"},
		{`closed + [job]`, `closed * 2`, "bad-guard", "count"},
		{`${reason}`, `\u0024{why}`, "unknown-variable", "close"},
		{`"max": 1`, `"max": 0`, "bad-rule", ""},
	} {
		spec, err := machine.Decode(edited(t, triageFile, tc.from, tc.to))
		if err != nil {
			t.Fatal(err)
		}
		_, err = machine.New(spec)
		if faults, ok := errors.AsType[machine.FaultsError](err); !ok || faults[0].Code != tc.code || faults[0].State != tc.state {
			t.Errorf("%s: error = %v, want %s at %q", tc.to, err, tc.code, tc.state)
		}
	}
}

func TestBehaviourIgnoresOnlySupport(t *testing.T) {
	plain := machine.Behaviour(load(t, deployFile).Spec)
	supported := load(t, deployFile, `"origin"`, `"support": {"runs": 3}, "origin"`, `"step"`, `"support": {"runs": 3}, "step"`).Spec
	if machine.Behaviour(supported) != plain || supported.Rules[0].Support == nil {
		t.Error("support changed the digest, or the digest removed it")
	}
	if machine.Behaviour(load(t, deployFile, "tries < 2", "tries < 3").Spec) == plain {
		t.Error("a loop's bound did not change the digest")
	}
}

// A file is refused, or fails its check, or gives a machine that runs within the bound that the check found.
func FuzzMachineFile(f *testing.F) {
	for _, file := range [][]byte{deployFile, triageFile, []byte(efsmFile)} {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		machine.StateLines(data)
		spec, err := machine.Decode(data)
		if err != nil {
			return
		}
		check := validate.Machine(spec)
		if contracts.FirstError(check.Findings) != nil {
			return
		}
		m, err := machine.New(spec)
		if err != nil {
			t.Fatalf("the machine passed its check, but: %v", err)
		}
		show(m.Follow(), "$ go test")
		c, _, err := m.Start(values{"queue": "", "service": "", "text": ""})
		for ; err == nil; c, _, err = m.Step(c, fails("")) {
			if c.Steps > check.LongestRun {
				t.Fatalf("a run took %d steps, and the longest is %d", c.Steps, check.LongestRun)
			}
		}
	})
}
