package validate

import "github.com/skillwright/skillwright/contracts"

// counterexample returns a shortest path that breaks the rule even if all that is unknown goes well, or nil.
func (p *prover) counterexample() []int {
	switch {
	case p.rule.Kind == contracts.RuleSeen, len(p.rule.Once) > 0, p.rule.Kind == contracts.RuleAtMost && p.rule.Key != nil:
		return nil
	case p.rule.Kind == contracts.RuleAtMost:
		return p.space.search(p.counting(certain))
	}
	return p.space.search(monitor{
		phases: 2,
		faulty: func(state, phase int) bool { return p.breaks(state, phase, certain, p.hope) },
		next: func(state int, by choice, phase int) int {
			if p.isTurn(state) {
				return established
			}
			for _, ro := range p.roles[state] {
				switch {
				case !by.failed:
					phase = p.hope(ro, phase)
				case p.isScript(state):
					phase = max(phase, p.hope(ro, phase))
				case ro.needs == certain && ro.revokes == certain && p.wantsSuccess():
					phase = lacking
				}
			}
			return phase
		},
	})
}

// hope returns the best phase that can follow an operation which succeeds.
func (p *prover) hope(ro role, phase int) int {
	switch {
	case ro.needs >= plausible && p.rule.Kind != contracts.RuleUserTurn:
		return established
	case ro.voids == certain:
		return lacking
	}
	return phase
}

// isTurn reports whether a state gives the rule the user's turn that it needs.
func (p *prover) isTurn(state int) bool {
	return p.rule.Kind == contracts.RuleUserTurn && p.m.States[state].Kind == contracts.StateUser
}

// wantsSuccess reports whether a success of what the rule needs is all that it asks for.
func (p *prover) wantsSuccess() bool {
	return p.rule.Kind != contracts.RuleUserTurn && p.rule.Kind != contracts.RuleCondition
}
