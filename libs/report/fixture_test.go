package report_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/report"
	"github.com/skillwright/skillwright/libs/synopsis"
)

func skeleton(name, initial string) *contracts.Machine {
	return &contracts.Machine{
		Name: name, Initial: initial, Fallback: "fallback",
		States: []contracts.State{
			{ID: "done", Kind: contracts.StateEnd, Terminal: "done"},
			{ID: "fallback", Kind: contracts.StateEnd, Terminal: "fallback"},
		},
		Terminals: []contracts.Terminal{{ID: "done", Kind: contracts.TerminalDone}, {ID: "fallback", Kind: contracts.TerminalFallback}},
	}
}

// chain returns a procedure of numbered steps, each with two states, a retry loop and a rule.
func chain(steps int) *contracts.Machine {
	m := skeleton("ship", "prepare1")
	for n := 1; n <= steps; n++ {
		id := func(prefix string) string { return fmt.Sprint(prefix, n) }
		next := fmt.Sprint("prepare", n+1)
		if n == steps {
			next = "done"
		}
		op := id("make part")
		m.Clauses = append(m.Clauses, contracts.Clause{ID: id("S"), File: "SKILL.md", Line: 10 + n, Text: "Run `" + op + "` and **fix** what it reports."})
		m.Steps = append(m.Steps, contracts.Step{ID: id("step"), Number: n, Title: id("Build part "), Clause: id("S")})
		m.Operations = append(m.Operations, contracts.Operation{Name: op, Effect: contracts.EffectWrite, Reason: "it builds"})
		m.Rules = append(m.Rules, contracts.Rule{
			ID: id("must-"), Kind: contracts.RuleMust, Origin: contracts.OriginStated,
			Needs: []contracts.Pattern{{Operation: op}}, Step: id("step"), Clause: id("S"),
		})
		m.States = append(m.States, contracts.State{
			ID: id("prepare"), Kind: contracts.StateAgent, Step: id("step"), Clauses: []string{id("S")},
			Prompt: "Make the part ready.", Edges: []contracts.Edge{{To: id("build")}},
		}, contracts.State{
			ID: id("build"), Kind: contracts.StateTool, Step: id("step"), Clauses: []string{id("S")},
			Call:  &contracts.Call{Tool: "shell", Operation: op, Args: map[string]contracts.Arg{"command": {Var: "command"}, "cwd": {Const: []byte(`"."`)}}, Binds: map[string]string{"ok": "ok", "log": "output"}},
			Edges: []contracts.Edge{{If: "ok", To: next}, {If: id("tries") + " < 3", To: id("prepare"), Inc: id("tries")}, {To: "fallback"}},
		})
	}
	return m
}

// hub returns a conversation whose judge leads to pipelines that all come back to it.
func hub(branches int) *contracts.Machine {
	m := skeleton("desk", "route")
	route := contracts.State{ID: "route", Kind: contracts.StateJudge, Writes: []string{"next"}}
	kinds := []contracts.StateKind{contracts.StateModel, contracts.StateProgram, contracts.StateUser, contracts.StateJudge}
	for b := range branches {
		id := func(i int) string { return fmt.Sprintf("job%d_%d", b, i) }
		route.Edges = append(route.Edges, contracts.Edge{If: fmt.Sprintf(`next == "job%d"`, b), To: id(0)})
		length := 2 + b%5
		for i := range length {
			st := contracts.State{ID: id(i), Kind: kinds[i%len(kinds)], Edges: []contracts.Edge{{To: "route", Inc: "turns"}}}
			if i < length-1 {
				st.Edges = append([]contracts.Edge{{If: "ok", To: id(i + 1)}}, st.Edges...)
			}
			m.States = append(m.States, st)
		}
	}
	route.Edges = append(route.Edges, contracts.Edge{If: `next == "done"`, To: "done"}, contracts.Edge{To: "fallback"})
	m.States = append(m.States, route)
	return m
}

// archive returns the verdicts of runs of a chain, in which every fourth run skips step 1 and every fifth leaves the graph.
func archive(runs int) (verdicts []contracts.Verdict) {
	for i := range runs {
		v := contracts.Verdict{ID: fmt.Sprint("run-", i), Outcome: contracts.OutcomeSuccess, Conforms: i%4 != 0, Fits: i%5 != 0}
		if !v.Conforms {
			v.Findings = []contracts.Deviation{{
				Event: 12, Message: "`make part1` never ran", Rule: "must-1", Step: "step1", Origin: contracts.OriginStated,
				File: "SKILL.md", Line: 11, Quote: "Build the first part.",
			}}
		}
		if !v.Fits {
			v.Misfit = &contracts.Deviation{Event: 3, Message: fmt.Sprintf("no state calls tool %d", i)}
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

func review(c *contracts.Check, verdicts []contracts.Verdict) *contracts.Review {
	runs := synopsis.NewBuilder()
	for i := range verdicts {
		runs.Add(contracts.DigestOf([]byte(verdicts[i].ID)), &verdicts[i])
	}
	return &contracts.Review{Check: *c, Synopsis: runs.Synopsis()}
}

func render(t *testing.T, m *contracts.Machine, c *contracts.Check, r []contracts.Verdict) string {
	t.Helper()
	var page bytes.Buffer
	if err := report.Render(&page, m, review(c, r), nil); err != nil {
		t.Fatal(err)
	}
	return page.String()
}
