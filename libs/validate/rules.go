package validate

import (
	"reflect"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// maxCounted is the highest count that the search keeps. A rule that allows more is left to the stepper.
const maxCounted = 64

// rules proves each rule, refutes it, or leaves it to the stepper.
//
// Some things are known only at run time: what an agent does, what command a
// model writes, whether two arguments are equal. A rule is refuted by a path that
// breaks it even if all those go well, and proved if no path breaks it even if
// they all go badly. A proof covers the calls of tool states; the stepper judges
// an agent's own calls as they are made.
func (c *checker) rules() {
	for i := range c.m.Spec.Rules {
		r := &c.m.Spec.Rules[i]
		if r.Max > maxCounted {
			continue
		}
		p := prover{checker: c, rule: r, on: c.matches(r.On), needs: c.matches(r.Needs), voids: c.matches(r.VoidedBy)}
		if path := p.counterexample(); path != nil {
			c.refuted(r, path)
		} else if p.proved() {
			c.Proved = append(c.Proved, r.ID)
		}
	}
}

func (c *checker) refuted(r *contracts.Rule, path []int) {
	severity, code := contracts.SeverityError, "rule-broken"
	if r.Origin == contracts.OriginMined || r.Kind == contracts.RuleAtMost {
		// A mined rule may be noise, and a count is a budget that the stepper keeps.
		severity = contracts.SeverityWarning
	}
	if r.Kind == contracts.RuleEvidence {
		code = "missing-evidence"
	}
	c.at(path[len(path)-1], severity, code, path, "a run can get here against rule "+r.ID+": "+rule.Describe(r), "change the edges so that no such path exists, or turn the rule off")
}

// A prover works on one rule. Its slices say, for each state, whether it matches one of the rule's patterns.
type prover struct {
	*checker
	rule             *contracts.Rule
	on, needs, voids []guard.Truth
}

// The phases of a rule that something must have been established for.
const (
	lacking = iota
	established
)

func (p *prover) counterexample() []int {
	switch {
	case p.rule.Kind == contracts.RuleSeen, p.rule.Kind == contracts.RuleAtMost && p.rule.Key != nil:
		return nil
	case p.rule.Kind == contracts.RuleAtMost:
		return p.space.search(p.counting(guard.True))
	}
	return p.space.search(monitor{
		phases: 2,
		faulty: func(state, phase int) bool { return phase == lacking && p.demands(state) == guard.True },
		next: func(state int, by choice, phase int) int {
			s := &p.m.States[state]
			switch {
			case p.rule.Kind == contracts.RuleUserTurn && s.Kind == contracts.StateUser:
				return established
			case p.voids[state] == guard.True && !by.failed:
				return lacking
			case p.rule.Kind == contracts.RuleUserTurn, p.needs[state] == guard.False:
				return phase
			case s.Kind == contracts.StateAgent && len(s.Allow) == 0 && (s.Step == "" || s.Step != p.rule.Step):
				// Open-ended work elsewhere could do anything, which is no reason to think that it will.
				return phase
			case !by.failed:
				return established
			case p.needs[state] == guard.True && p.revokes(state):
				return lacking
			}
			return phase
		},
	})
}

func (p *prover) proved() bool {
	if p.rule.Kind == contracts.RuleAtMost {
		return p.space.search(p.counting(guard.Maybe)) == nil
	}
	// Each distinct key argument needs its own search.
	var keys []contracts.Arg
	for i, s := range p.m.States {
		switch {
		case p.demands(i) == guard.False:
		case p.rule.Kind == contracts.RuleSeen:
			if v := p.m.Variable(s.Call.Args[argOf(p.rule.Arg)].Var); v == nil || !v.Closed {
				return false
			}
		case !slices.ContainsFunc(keys, func(k contracts.Arg) bool { return reflect.DeepEqual(k, p.keyOf(i)) }):
			keys = append(keys, p.keyOf(i))
		}
	}
	return !slices.ContainsFunc(keys, func(key contracts.Arg) bool { return p.space.search(p.doubting(key)) != nil })
}

// doubting returns the monitor that takes everything unknown to go badly, for the calls on one key.
func (p *prover) doubting(key contracts.Arg) monitor {
	demands, rekeys := make([]bool, len(p.m.States)), make([]bool, len(p.m.States))
	for i := range p.m.States {
		demands[i] = p.demands(i) != guard.False && reflect.DeepEqual(key, p.keyOf(i))
		writes := writesOf(&p.m.States[i])
		rekeys[i] = slices.Contains(writes, key.Var) || len(key.Template) > 0 && len(writes) > 0
	}
	grants := p.grants(key)
	return monitor{
		phases: 2,
		faulty: func(state, phase int) bool { return phase == lacking && demands[state] },
		next: func(state int, by choice, phase int) int {
			switch {
			case p.rule.Kind == contracts.RuleUserTurn && p.m.States[state].Kind == contracts.StateUser:
				return established
			case rekeys[state], p.voids[state] != guard.False:
				return lacking
			case p.needs[state] == guard.False:
				return phase
			case !by.failed && by.edge >= 0 && grants[state][by.edge]:
				return established
			case p.rule.Kind == contracts.RuleUserTurn, p.rule.Kind == contracts.RuleCondition, p.revokes(state):
				return lacking
			}
			return phase
		},
	}
}

// grants marks, by state and edge, where a successful call surely gives the rule what it needs.
func (p *prover) grants(key contracts.Arg) [][]bool {
	grants := make([][]bool, len(p.m.States))
	for i := range p.m.States {
		s := &p.m.States[i]
		grants[i] = make([]bool, len(s.Edges))
		if p.needs[i] != guard.True || p.rule.Kind == contracts.RuleUserTurn ||
			p.rule.Key != nil && !reflect.DeepEqual(s.Call.Args[p.rule.Key.Earlier()], key) {
			continue
		}
		for j, e := range s.Edges {
			grants[i][j] = p.rule.Kind != contracts.RuleCondition || implies(s.Call, e, p.rule.If)
		}
	}
	return grants
}

// counting returns the monitor that counts the successful calls which match at least so surely.
func (p *prover) counting(surely guard.Truth) monitor {
	counts := func(state int) bool { return p.on[state] >= surely && p.m.States[state].Kind == contracts.StateTool }
	return monitor{
		phases: p.rule.Max + 1,
		faulty: func(state, phase int) bool { return counts(state) && phase == p.rule.Max },
		next: func(state int, by choice, phase int) int {
			if counts(state) && !by.failed {
				return phase + 1
			}
			return phase
		},
	}
}

// demands says whether entering a state needs the rule to be met.
func (p *prover) demands(state int) guard.Truth {
	switch s := &p.m.States[state]; {
	case s.Kind == contracts.StateEnd && state != p.m.Fallback && rule.Binds(p.rule, s.Terminal):
		return guard.True
	case s.Kind == contracts.StateTool:
		return p.on[state]
	}
	return guard.False
}

// revokes reports whether a failure at a state that matches Needs can undo an earlier success.
func (p *prover) revokes(state int) bool {
	s := &p.m.States[state]
	return p.rule.Kind == contracts.RuleEvidence || s.Call != nil && operation.IsCheck(s.Op())
}

func (p *prover) keyOf(state int) contracts.Arg {
	if p.rule.Key == nil {
		return contracts.Arg{}
	}
	return p.m.States[state].Call.Args[p.rule.Key.Arg]
}
