package procedure

import (
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// stateSharedChecks requires the checks that all of a skill's procedures have in common.
func (p *Procedure) stateSharedChecks(peers []*list) {
	if len(peers) == 0 {
		return
	}
	shared := p.checksIn(peers[0].entries)
	for _, l := range peers[1:] {
		own := p.checksIn(l.entries)
		shared = slices.DeleteFunc(shared, func(a Action) bool { return !slices.ContainsFunc(own, a.isSame) })
	}
	p.stateMusts(shared)
}

// stateLooseChecks requires the checks that a skill orders apart from its steps, unless it has some rule about tests already.
func (p *Procedure) stateLooseChecks(chosen choice) {
	isTest := func(n contracts.Pattern) bool {
		return operation.RunsTests(operation.Op{Name: n.Operation, Shell: true})
	}
	if slices.ContainsFunc(p.Rules, func(r contracts.Rule) bool { return slices.ContainsFunc(r.Needs, isTest) }) {
		return
	}
	isStep := func(e entry) bool {
		return slices.ContainsFunc(chosen.entries, func(step entry) bool { return step.head == e.head || slices.Contains(step.body, e.head) })
	}
	entries := p.checkSections()
	if chosen.binding {
		entries = append(entries, p.paragraphs()...)
	}
	p.stateMusts(p.checksIn(slices.DeleteFunc(entries, isStep)))
}

// checksIn returns the checks that some entries always require.
func (p *Procedure) checksIn(entries []entry) []Action {
	always := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return p.readStep(e).When != "" })
	return slices.DeleteFunc(p.requiredIn(always), func(a Action) bool { return !a.isCheck() })
}

func (p *Procedure) stateMusts(actions []Action) {
	for _, a := range actions {
		p.remember(a.Options)
		p.state(contracts.Rule{Kind: contracts.RuleMust, Needs: a.Needs, Clause: a.Clause})
	}
}
