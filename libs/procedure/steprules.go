package procedure

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// codeEdits matches the edits that void a passed check: not those of documents, logs or scratch files.
var codeEdits = []contracts.Pattern{{Operation: operation.Edit, Unless: `^(?:(?:\S*(?:\.(?:md|mdx|rst|txt|log)|CHANGELOG|_EDITMSG)|/tmp/[^/ ]+)(?: |$))+$`}}

func (p *Procedure) state(r contracts.Rule) {
	r.Origin = contracts.OriginStated
	p.Rules = append(p.Rules, r)
}

// stateSteps states the rules that the order of the steps implies.
func (p *Procedure) stateSteps() {
	if len(p.Required()) > maxActions {
		return
	}
	lastWord := p.lastWord()
	// earlier holds the operations named so far: a later step cannot forbid what an earlier one asks for.
	earlier := map[string]bool{}
	var latest []contracts.Pattern
	for i, step := range p.Steps {
		// guard states a rule on the writes that are first named at or after the action j.
		guard := func(kind contracts.RuleKind, j int, voidedBy ...contracts.Pattern) {
			if on := p.writesFrom(i, j, earlier); len(on) > 0 {
				p.state(contracts.Rule{Kind: kind, On: on, Needs: latest, VoidedBy: voidedBy, Step: step.ID, Clause: step.Clause})
			}
		}
		for j := range len(step.Actions) + 1 {
			if step.When == "" && step.needsConsent && step.AsksBefore == j {
				guard(contracts.RuleUserTurn, j)
			}
			if j == len(step.Actions) {
				break
			}
			a := &step.Actions[j]
			for _, c := range a.Options {
				earlier[c.Name] = true
			}
			if step.When != "" || a.Optional {
				continue
			}
			latest = a.Needs
			if a == lastWord {
				guard(contracts.RuleBefore, j+1, codeEdits...)
			} else {
				guard(contracts.RuleBefore, j+1)
			}
			must := contracts.Rule{Kind: contracts.RuleMust, Needs: a.Needs, Step: step.ID, Clause: step.Clause}
			if a == lastWord {
				must = asEvidence(must)
			}
			if once, certain := p.afterExit(i, a); certain || len(once) > 0 {
				must.Once = once
				p.state(must)
			}
		}
		for _, name := range deedsIn(strings.ToLower(step.Title)) {
			earlier[name] = true
		}
	}
}

// afterExit says when the action a of step i is owed. It is certain to be, unless an earlier step lets a run stop short
// and it is no check. It is then owed only by a run that has gone on, which one of the other actions past that step shows.
func (p *Procedure) afterExit(i int, a *Action) (once []contracts.Pattern, certain bool) {
	exit := -1
	for k, step := range p.Steps[:i] {
		if step.Exit != "" || step.restricts && a.isTool() && p.CallsOnlyTools() {
			exit = k
		}
	}
	if exit < 0 || a.isCheck() {
		return nil, true
	}
	for _, step := range p.Steps[exit+1:] {
		for k := range step.Actions {
			if other := &step.Actions[k]; other != a && !other.Optional {
				once = append(once, other.Needs...)
			}
		}
	}
	return once, false
}

// lastWord returns the check that must have passed on the code as it ends up: the last
// to run tests or, if none does, the last check. Earlier checks need not be repeated after
// mending what it finds. There is none if a later step may change the code.
func (p *Procedure) lastWord() *Action {
	for _, is := range []func(Action) bool{Action.runsTests, Action.isCheck} {
		final := true
		for _, step := range slices.Backward(p.Steps) {
			final = final && !step.precedesChanges
			for j, a := range slices.Backward(step.Actions) {
				switch {
				case step.When != "" || a.Optional || !is(a):
				case final:
					return &step.Actions[j]
				default:
					return nil
				}
			}
			final = final && !step.mayChangeCode()
		}
	}
	return nil
}

func (s *Step) mayChangeCode() bool {
	return s.mends || s.Work == Studying && s.deeds == nil || s.Work == Changing && !slices.ContainsFunc(s.Actions, Action.isEdit)
}

// asEvidence strengthens a rule that a check must pass, so that it must have passed on the code as it ends up.
func asEvidence(r contracts.Rule) contracts.Rule {
	r.Kind, r.Terminal, r.VoidedBy = contracts.RuleEvidence, contracts.TerminalDone, codeEdits
	return r
}

// writesFrom returns the patterns of the writes that are first named at or after the action j of step i.
func (p *Procedure) writesFrom(i, j int, earlier map[string]bool) []contracts.Pattern {
	var names []string
	add := func(name string) {
		if !earlier[name] && !operation.IsIncidental(name) && !slices.Contains(names, name) && len(names) < maxActions {
			names = append(names, name)
		}
	}
	for k, step := range p.Steps[i:] {
		for _, a := range step.Actions[j:] {
			for _, c := range a.Options {
				// What is merely suggested, such as a remedy, may be needed at any time.
				if !a.Optional && p.catalog.Classify(c.Op).Effect == contracts.EffectWrite {
					add(c.Name)
				}
			}
		}
		if j = 0; k > 0 {
			for _, name := range step.deeds {
				add(name)
			}
		}
	}
	return operation.Patterns(names...)
}
