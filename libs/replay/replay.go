// Package replay follows recorded traces with a machine, and says where they deviate.
//
// A trace conforms when it breaks no rule. Whether the graph can also follow
// it is reported apart: a good trace that does not fit is something to learn.
package replay

import (
	"cmp"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/rule"
	"github.com/skillwright/skillwright/libs/synopsis"
)

// Trace follows one trace.
func Trace(m *machine.Machine, t *contracts.Trace) contracts.Verdict {
	v := contracts.Verdict{ID: t.ID, Outcome: t.Outcome}
	f := m.Follow()
	for i := range t.Events {
		report(&v, m, i, f.Event(&t.Events[i]))
		if f.Misfit != "" && v.Misfit == nil {
			v.Misfit = &contracts.Deviation{Event: i, Message: f.Misfit}
		}
	}
	last := max(0, len(t.Events)-1)
	breaches, misfit := f.End()
	report(&v, m, last, breaches)
	if misfit != "" && v.Misfit == nil {
		v.Misfit = &contracts.Deviation{Event: last, Message: misfit}
	}
	v.Conforms, v.Fits = len(v.Findings) == 0, v.Misfit == nil
	return v
}

// report adds breaches to a verdict. A step that was skipped is reported where
// that first mattered, and not again by each later call and at the end.
func report(v *contracts.Verdict, m *machine.Machine, event int, breaches []rule.Breach) {
	for _, b := range breaches {
		d := contracts.Deviation{Event: event, Message: b.Message, Rule: b.Rule.ID, Origin: b.Rule.Origin, Step: b.Rule.Step}
		if c := m.Clause(b.Rule.Clause); c != nil {
			d.File, d.Line, d.Quote = c.File, c.Line, c.Text
		}
		omission := b.Rule.Kind != contracts.RuleNever && b.Rule.Kind != contracts.RuleAtMost
		if d.Step == "" || !omission || !slices.ContainsFunc(v.Findings, func(f contracts.Deviation) bool { return f.Step == d.Step && f.Origin == d.Origin }) {
			v.Findings = append(v.Findings, d)
		}
	}
}

// Sum counts, for each step and each rule, the traces that deviate from it.
func Sum(m *machine.Machine, verdicts []contracts.Verdict) contracts.Replay {
	counts := synopsis.Count(verdicts)
	tally := func(id, title, clause string, deviating int) contracts.Tally {
		t := contracts.Tally{ID: id, Title: title, Deviating: deviating, Observable: true}
		if c := m.Clause(clause); c != nil {
			t.File, t.Line = c.File, c.Line
		}
		return t
	}
	sum := contracts.Replay{Traces: verdicts}
	for _, step := range m.Spec.Steps {
		t := tally(step.ID, step.Title, step.Clause, counts.Steps[step.ID])
		t.Observable = slices.ContainsFunc(m.Spec.Rules, func(r contracts.Rule) bool { return r.Step == step.ID })
		sum.Steps = append(sum.Steps, t)
	}
	for i := range m.Spec.Rules {
		if r := &m.Spec.Rules[i]; counts.Rules[r.ID] > 0 {
			sum.Rules = append(sum.Rules, tally(r.ID, rule.Describe(r), r.Clause, counts.Rules[r.ID]))
		}
	}
	slices.SortStableFunc(sum.Rules, func(a, b contracts.Tally) int { return cmp.Compare(b.Deviating, a.Deviating) })
	return sum
}
