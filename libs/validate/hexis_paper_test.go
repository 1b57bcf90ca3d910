package validate_test

// This file tests the static checks of HEXIS (arXiv 2609.30123) one by one, and
// then the places where they fall short. The sections are those of a fact sheet on its
// reference implementation: 4 lists the checks, and 10 the weaknesses.

import (
	"slices"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/operation"
)

// Section 4, S1: the initial state and every edge's target exist. A failure stops the other checks.
func TestS1TargetsExist(t *testing.T) {
	spec := newMachine(model("a", "", "nowhere"), model("stranded", ""))
	spec.Initial = "start"
	expect(t, spec, "error unknown-state", "error unknown-state at a")
}

// Section 4, S2: every state is reachable, the fallback excepted.
func TestS2StatesAreReachable(t *testing.T) {
	expect(t, newMachine(model("a", "", "done"), model("b", "", "done")), "error unreachable-state at b")
}

// Section 4, S3: every reachable state can reach an end state.
func TestS3AnEndIsReachable(t *testing.T) {
	expect(t, newMachine(judge("a", "done if label == 'yes'", "trap"), model("trap", "", "trap")),
		"error no-way-to-end at trap", "error unbounded-loop at trap via a trap trap")
}

// Section 4, S4: every state but an end has a default edge. Its lack is an error only if a run can miss it.
func TestS4DefaultEdge(t *testing.T) {
	expect(t, newMachine(judge("a", "a+n if label == 'no' and n < 2", "done if n < 2")), "error no-default-edge at a via a a a")
	expect(t, newMachine(tool("a", "", "done if ok", "stopped if not ok")), "warning no-default-edge at a")
}

// Section 4, S5: no two guards of a state hold at once. Edges are ordered, so the fault is one that never gets its turn.
func TestS5GuardsAreExclusive(t *testing.T) {
	expect(t, newMachine(judge("a", "done if label != 'no'", "stopped if label == 'yes'", "fallback")), "warning shadowed-edge at a")
	expect(t, newMachine(judge("a", "done if label == 'maybe'", "stopped")), "warning dead-edge at a")
}

// Section 4, S6: each loop has a counter that a guard reads.
func TestS6LoopsAreCounted(t *testing.T) {
	loop := func(back string) *contracts.Machine {
		return newMachine(model("a", "", "b"), tool("b", "", "done if ok", back, "stopped"))
	}
	expect(t, loop("a if n < 2"), "error unbounded-loop at a via a b a")
	if got := expect(t, loop("a+n if n < 2")).LongestRun; got != 7 {
		t.Errorf("longest run = %d, want 7", got)
	}
}

// Section 4, S7: what a state reads is written on every path before it, and what its guards read by its end.
func TestS7VariablesAreWritten(t *testing.T) {
	skipping := func(last contracts.State) *contracts.Machine {
		return newMachine(judge("a", "write if label == 'yes'", "b"), model("write", "text", "b"), last)
	}
	reader := model("b", "text", "done")
	reader.Reads = []string{"request", "text"}
	for _, last := range []contracts.State{reader, tool("b", "text", "done"), shell("b", "ls ${text}", "done"), model("b", "", "done if text", "stopped")} {
		expect(t, skipping(last), "error read-before-write at b via a b")
	}
	expect(t, skipping(model("b", "text", "done if text", "stopped")))
}

// Section 4, S8: each output of a terminal is written. Here it must be so on every path.
func TestS8OutputsAreWritten(t *testing.T) {
	spec := newMachine(judge("a", "write if label == 'yes'", "done"), model("write", "text", "done"))
	spec.Terminals[0].Output = []string{"text"}
	expect(t, spec, "error read-before-write at done via a done")
	spec.Terminals[0].Output = []string{"nothing"}
	expect(t, spec, "error unknown-variable at done")
}

// Section 4, C1: an empty initial value is no write, and a tool writes only what it guarantees.
func TestC1WritesAreReal(t *testing.T) {
	spec := newMachine(tool("use", "text", "done"))
	variable(spec, "text").Init = []byte(`""`)
	expect(t, spec, "warning read-before-write at use via use")

	expect(t, newMachine(tool("get", "", "use"), tool("use", "field", "done")), "error read-before-write at use via get use")
	expect(t, newMachine(tool("get", "", "use if ok", "stopped"), tool("use", "field", "done")))
}

var verified = contracts.Rule{Kind: contracts.RuleEvidence, Terminal: "done", Needs: ops("verify"), VoidedBy: ops("change")}

// Section 4, C2: every path into a terminal holds its evidence, which a success grants and a failure or a change removes.
func TestC2Evidence(t *testing.T) {
	expectProved(t, withRules(newMachine(tool("change", "", "verify"), tool("verify", "", "done if ok", "stopped")), verified), "r1")
	expect(t, withRules(newMachine(tool("verify", "", "done")), verified), "error missing-evidence at done via verify done")
	expect(t, withRules(newMachine(tool("verify", "", "change if ok", "stopped"), tool("change", "", "done")), verified),
		"error missing-evidence at done via verify change done")
	expect(t, withRules(newMachine(tool("verify", "", "verify+n if ok and n < 1", "done if n == 1", "stopped")), verified),
		"error missing-evidence at done via verify verify done")
}

// Section 4, C3: the fallback's terminal needs no evidence.
func TestC3FallbackNeedsNoEvidence(t *testing.T) {
	r := verified
	r.Terminal = "fallback"
	expect(t, withRules(newMachine(model("a", "", "done")), r), "error fallback-needs-evidence at fallback")
}

// Section 4, C4: no path avoids what must occur, comes to B without A, or does what is forbidden.
func TestC4Requirements(t *testing.T) {
	for want, r := range map[string]contracts.Rule{
		"error rule-broken at done via a send done": {Kind: contracts.RuleMust, Needs: ops("verify")},
		"error rule-broken at send via a send":      {Kind: contracts.RuleBefore, Needs: ops("verify"), On: ops("send")},
		"error rule-broken at verify via a verify":  {Kind: contracts.RuleNever, On: ops("verify")},
	} {
		expect(t, withRules(newMachine(judge("a", "verify if label == 'yes'", "send"), tool("verify", "", "send if ok", "stopped"), tool("send", "", "done")), r), want)
	}
}

// Section 4, drafts: guards parse, and the clauses, tools, inputs, terminals and fallback that a draft names exist.
func TestDrafts(t *testing.T) {
	for _, tc := range []struct {
		want  string
		spoil func(*contracts.Machine)
	}{
		{"error bad-guard at a", func(m *contracts.Machine) { m.States[0].Edges[0].If = "ok and" }},
		{"error unknown-clause at a", func(m *contracts.Machine) { m.States[0].Clauses = []string{"S9"} }},
		{"error unknown-operation at a", func(m *contracts.Machine) { m.Operations = []contracts.Operation{{Name: "b"}} }},
		{"error unknown-variable at a", func(m *contracts.Machine) { m.Variables = m.Variables[1:] }},
		{"error unknown-terminal", func(m *contracts.Machine) {
			withRules(m, contracts.Rule{Kind: contracts.RuleEvidence, Terminal: "sure", Needs: ops("a")})
		}},
		{"error unknown-terminal at fallback", func(m *contracts.Machine) { m.Terminals = m.Terminals[:2] }},
		{"error unknown-state", func(m *contracts.Machine) { m.Fallback = "elsewhere" }},
	} {
		spec := newMachine(tool("a", "request", "done if ok", "stopped"))
		expect(t, spec)
		tc.spoil(spec)
		expect(t, spec, tc.want)
	}
}

// Section 10, weakness 6: mentioning a counter does not bound a loop, and a bounded run can outlast the step limit.
func TestWeakness6TerminationIsProved(t *testing.T) {
	expect(t, newMachine(tool("a", "", "done if ok", "stopped if n < 0", "a+n")), "warning dead-edge at a", "error unbounded-loop at a via a a a")

	spec := newMachine(tool("a", "", "a+n if not ok and n < 2", "b"), judge("b", "a+m if label == 'no' and m < 3", "done"))
	spec.MaxSteps = 11
	if got := expect(t, spec).LongestRun; got != 11 {
		t.Errorf("longest run = %d, want 11", got)
	}
	spec.MaxSteps--
	expect(t, spec, "warning outruns-limit")
}

// Section 10, weakness 7: values between constants count, and guards that merely overlap are fine.
func TestWeakness7GapsAreSampled(t *testing.T) {
	expect(t, newMachine(model("a", "level", "done if level > 1", "stopped if level < 5", "fallback")), "warning dead-edge at a")
	expect(t, newMachine(model("a", "level", "done if level <= 1", "stopped if level >= 2")), "error no-default-edge at a via a")
	expect(t, newMachine(model("a", "level", "done if level > 1 and level < 2", "stopped")))
}

// Section 10, weakness 8: a run cannot end as verified by using up its retries, by a model's word, or by falling back.
func TestWeakness8VerifiedNeedsEvidence(t *testing.T) {
	spec := withRules(newMachine(tool("verify", "", "done if ok or n >= 1", "verify+n")), verified)
	expect(t, spec, "error missing-evidence at done via verify verify done")
	expect(t, withRules(newMachine(judge("a", "done if label == 'yes'", "stopped")), verified), "error missing-evidence at done via a done")

	if _, effect := failTwice(t, spec); effect.ID != "fallback" || len(effect.Refused) != 1 {
		t.Errorf("the stepper ended at %s, having refused %+v", effect.ID, effect.Refused)
	}

	spec = newMachine(model("a", "", "done"))
	spec.Terminals[2].Kind = "verified"
	expect(t, spec, "error bad-fallback at fallback")
}

func failTwice(t *testing.T, spec *contracts.Machine) (guard.Value, machine.Effect) {
	t.Helper()
	m, err := machine.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	c, effect, err := m.Start(map[string]guard.Value{"request": ""})
	for i := 0; i < 2 && err == nil; i++ {
		c, effect, err = m.Step(c, machine.Event{Result: operation.Result{Text: "rejected", Failed: true}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return m.Value(c, "text"), effect
}

// Section 10, weakness 12: a prompt that speaks of an input is shown it. A complaint
// cannot go to the stream that nobody reads, since a failure's whole text is its error.
func TestWeakness12PromptsAndWiringAgree(t *testing.T) {
	spec := newMachine(model("a", "", "done"))
	spec.Variables = append(spec.Variables, contracts.Variable{Name: "output_path", Type: contracts.TypeString, Input: "output_path"})
	spec.States[0].Prompt = "Request: does `output_path` meet the request?"
	expect(t, spec, "note input-not-read at a", "note input-not-read at a")
	spec.States[0].Reads = []string{"request", "output_path"}
	expect(t, spec)

	spec = newMachine(shell("a", "echo rejected; false", "b"), model("b", "", "done"))
	spec.States[0].Call.Binds["text"] = machine.BindError
	if text, _ := failTwice(t, spec); text != "rejected" {
		t.Errorf("the error is %q", text)
	}
}

// Section 10, weakness 15: the clauses that nothing covers are listed, apart from those that no call can show.
func TestWeakness15CoverageIsChecked(t *testing.T) {
	spec := withRules(newMachine(tool("a", "", "b"), model("b", "", "done")), contracts.Rule{Kind: contracts.RuleNever, On: ops("c"), Clause: "S3"})
	spec.States[0].Clauses, spec.States[1].Clauses = []string{"S1"}, []string{"S1", "S2"}
	for _, id := range []string{"S1", "S2", "S3", "S4", "S5"} {
		spec.Clauses = append(spec.Clauses, contracts.Clause{ID: id, Directive: id != "S5"})
	}
	if check := expect(t, spec); !slices.Equal(check.Unobservable, []string{"S2"}) || !slices.Equal(check.Uncovered, []string{"S4"}) {
		t.Errorf("unobservable %q and uncovered %q, want S2 and S4", check.Unobservable, check.Uncovered)
	}
}
