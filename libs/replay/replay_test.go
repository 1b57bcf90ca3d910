package replay_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/replay"
)

// ship tests and then pushes.
func ship(t *testing.T) *machine.Machine {
	t.Helper()
	spec, err := machine.Decode([]byte(`{
	"format": "skillwright.machine/1", "name": "ship", "initial": "test", "fallback": "fallback",
	"variables": [{"name": "ok", "type": "boolean"}],
	"states": [
		{"id": "test", "kind": "tool", "step": "step1", "edges": [{"if": "ok", "to": "push"}, {"to": "fallback"}],
		 "call": {"tool": "shell", "operation": "go test", "args": {"command": {"const": "go test"}}, "binds": {"ok": "ok"}}},
		{"id": "push", "kind": "tool", "step": "step2", "edges": [{"to": "done"}],
		 "call": {"tool": "shell", "operation": "git push", "args": {"command": {"const": "git push"}}}},
		{"id": "done", "kind": "end", "terminal": "done"},
		{"id": "fallback", "kind": "end", "terminal": "fallback"}],
	"terminals": [{"id": "done", "kind": "done"}, {"id": "fallback", "kind": "fallback"}],
	"rules": [
		{"id": "first", "kind": "before", "origin": "stated", "on": [{"operation": "git push"}], "needs": [{"operation": "go test"}], "step": "step1", "clause": "S1"},
		{"id": "tested", "kind": "must", "origin": "stated", "needs": [{"operation": "go test"}], "step": "step1", "clause": "S1"},
		{"id": "gentle", "kind": "never", "origin": "mined", "on": [{"operation": "git push", "with": ["--force"]}]}],
	"steps": [{"id": "step1", "number": 1, "title": "Test", "clause": "S1"}, {"id": "step2", "number": 2, "title": "Push", "clause": "S2"}],
	"clauses": [
		{"id": "S1", "file": "SKILL.md", "line": 7, "end_line": 7, "text": "Run the tests."},
		{"id": "S2", "file": "SKILL.md", "line": 8, "end_line": 8, "text": "Push."}]}`))
	if err != nil {
		t.Fatal(err)
	}
	m, err := machine.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// commands returns a run of shell commands. A prefix says that one failed (!), was denied (-) or never finished (?).
func commands(lines ...string) *contracts.Trace {
	t := &contracts.Trace{ID: "run", Outcome: contracts.OutcomeUnknown, Events: []contracts.Event{{Kind: contracts.EventUser, Text: "Ship it."}}}
	for _, line := range lines {
		t.Events = append(t.Events, contracts.Event{
			Kind: contracts.EventTool, Name: "Bash", Args: jsontext.Value(fmt.Sprintf(`{"command":%q}`, strings.TrimLeft(line, "!-?"))),
			Error: line[0] == '!' || line[0] == '-', Denied: line[0] == '-', Unfinished: line[0] == '?',
		})
	}
	return t
}

func TestASkippedStepIsReportedOnceWithItsClause(t *testing.T) {
	got := replay.Trace(ship(t), commands("ls", "git push", "git push")).Findings
	want := []contracts.Deviation{{
		Event: 2, Message: "`git push` came before any successful `go test`",
		Rule: "first", Origin: "stated", Step: "step1", File: "SKILL.md", Line: 7, Quote: "Run the tests.",
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestConformingAndFitting(t *testing.T) {
	m := ship(t)
	for _, c := range []struct {
		lines          []string
		conforms, fits bool
	}{
		{[]string{"go test", "git push"}, true, true},
		{[]string{"cat a", "!go test", "grep b", "go test", "git log", "!git push", "git push"}, true, true},
		{[]string{"-git push", "go test", "git push"}, true, true},
		{[]string{"go test", "git tag v1", "git push"}, true, false},
		{[]string{"go test"}, true, false},
		{[]string{"go test", "git push --force"}, false, true},
		{[]string{"?go test", "git push"}, false, false},
		{nil, false, false},
	} {
		if v := replay.Trace(m, commands(c.lines...)); v.Conforms != c.conforms || v.Fits != c.fits {
			t.Errorf("%q: conforms %v and fits %v, want %v and %v", c.lines, v.Conforms, v.Fits, c.conforms, c.fits)
		}
	}
}

func TestSumCountsRunsNotFindings(t *testing.T) {
	m := ship(t)
	var verdicts []contracts.Verdict
	for _, lines := range [][]string{{"go test", "git push"}, {"git push"}, {"go test", "git push -f", "git push -f"}, {"git push -f"}} {
		verdicts = append(verdicts, replay.Trace(m, commands(lines...)))
	}
	sum := replay.Sum(m, verdicts)
	wantSteps := []contracts.Tally{
		{ID: "step1", Title: "Test", File: "SKILL.md", Line: 7, Observable: true, Deviating: 2},
		{ID: "step2", Title: "Push", File: "SKILL.md", Line: 8},
	}
	if diff := cmp.Diff(wantSteps, sum.Steps); diff != "" {
		t.Error(diff)
	}
	if len(sum.Rules) != 2 || sum.Rules[1].ID != "gentle" || sum.Rules[1].Deviating != 2 {
		t.Errorf("rules = %+v", sum.Rules)
	}
}

func TestDriveDemandsExactlyTheRecordedWrites(t *testing.T) {
	m := ship(t)
	for want, lines := range map[string][]string{
		"<nil>":                       {"go test", "git push"},
		"which the recording did not": {"go test", "git push origin other"},
		"ended without `Bash`":        {"go test", "git push", "git tag v1"},
		"fell back":                   {"git push"},
	} {
		if got := fmt.Sprint(replay.Drive(m, commands(lines...))); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", lines, got, want)
		}
	}
}

func TestGate(t *testing.T) {
	misfit := &contracts.Deviation{Message: "no state"}
	var (
		fits      = contracts.Verdict{Conforms: true, Fits: true}
		strays    = contracts.Verdict{Conforms: true, Misfit: misfit}
		noise     = contracts.Verdict{Misfit: misfit, Findings: []contracts.Deviation{{Origin: contracts.OriginMined}}}
		violates  = contracts.Verdict{Misfit: misfit, Findings: []contracts.Deviation{{Origin: contracts.OriginStated}}}
		failedRun = contracts.Verdict{Conforms: true, Fits: true, Outcome: contracts.OutcomeFailure}
	)
	for name, c := range map[string]struct {
		parent, candidate contracts.Verdict
		others            int
		passes            bool
	}{
		"a run comes to fit":             {strays, fits, 0, true},
		"a run stops fitting":            {fits, strays, 99, false},
		"a failed run stops fitting":     {failedRun, strays, 0, true},
		"a violation is let through":     {violates, fits, 99, false},
		"a violation is only mined":      {violates, noise, 99, false},
		"one run in four turns to noise": {fits, noise, 3, true},
		"one run in three does":          {fits, noise, 2, false},
	} {
		var gate replay.Gate
		gate.Add("", &c.parent, &c.candidate)
		for range c.others {
			gate.Add("", &fits, &fits)
		}
		if err := gate.Err(); (err == nil) != c.passes {
			t.Errorf("%s: %v", name, err)
		}
	}
}
