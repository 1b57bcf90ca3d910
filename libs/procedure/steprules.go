package procedure

import (
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// codeEdits matches the edits that void a passed check: not those of documents, logs or scratch files.
var codeEdits = []contracts.Pattern{{Operation: operation.Edit, Unless: `^(?:(?:\S*(?:\.(?:md|mdx|rst|txt|log)|CHANGELOG|_EDITMSG)|/tmp/[^/ ]+)(?: |$))+$`}}

func (p *Procedure) state(r contracts.Rule) {
	r.Origin = contracts.OriginStated
	p.Rules = append(p.Rules, r)
}

// stateSteps states the rules that the order of the steps implies. Where the
// procedure is only one of several, a use of the skill may have nothing to do
// with it, and so it implies none.
func (p *Procedure) stateSteps(binding bool) {
	if !binding {
		return
	}
	// earlier holds the operations named so far: a later step cannot forbid what an earlier one asks for.
	earlier := map[string]bool{}
	var latest []contracts.Pattern
	for i, step := range p.Steps {
		for j := 0; j <= len(step.Actions); j++ {
			if step.Asks && step.AsksBefore == j && step.When == "" {
				if on := p.writesFrom(i, j, earlier); len(on) > 0 {
					p.state(contracts.Rule{Kind: contracts.RuleUserTurn, On: on, Needs: latest, Step: step.ID, Clause: step.Clause})
				}
			}
			if j == len(step.Actions) {
				break
			}
			a := step.Actions[j]
			for _, c := range a.Options {
				earlier[c.Name] = true
			}
			if step.When == "" && !a.Optional {
				p.require(i, j, earlier)
				latest = a.Needs
			}
		}
	}
}

// require states the rules for the action j of step i.
func (p *Procedure) require(i, j int, earlier map[string]bool) {
	step, a := p.Steps[i], p.Steps[i].Actions[j]
	if on := p.writesFrom(i, j+1, earlier); len(on) > 0 {
		p.state(contracts.Rule{Kind: contracts.RuleBefore, On: on, Needs: a.Needs, Step: step.ID, Clause: step.Clause})
	}
	must := contracts.Rule{Kind: contracts.RuleMust, Needs: a.Needs, Step: step.ID, Clause: step.Clause}
	changes := func(s *Step) bool {
		return s.Work == Studying || s.Work == Changing && !slices.ContainsFunc(s.Actions, isDocumentEdit)
	}
	if p.isLastWord(i, j) && !slices.ContainsFunc(p.Steps[i+1:], changes) {
		must = asEvidence(must)
	}
	p.state(must)
}

// isLastWord reports whether the action j of step i is the last to run tests or, if none
// does, the last check. Earlier checks need not be repeated after mending what it finds.
func (p *Procedure) isLastWord(i, j int) bool {
	for _, is := range []func(operation.Op) bool{operation.RunsTests, operation.IsCheck} {
		for _, a := range slices.Backward(p.Required()) {
			if is(a.Options[0].Op) {
				return a == &p.Steps[i].Actions[j]
			}
		}
	}
	return false
}

// asEvidence strengthens a rule that a check must pass, so that it must have passed on the code as it ends up.
func asEvidence(r contracts.Rule) contracts.Rule {
	r.Kind, r.Terminal, r.VoidedBy = contracts.RuleEvidence, contracts.TerminalDone, codeEdits
	return r
}

func isDocumentEdit(a Action) bool { return a.Options[0].Name == operation.Edit }

// writesFrom returns the patterns of the writes that are first named at or after the action j of step i.
func (p *Procedure) writesFrom(i, j int, earlier map[string]bool) []contracts.Pattern {
	var names []string
	for _, step := range p.Steps[i:] {
		for _, a := range step.Actions[j:] {
			for _, c := range a.Options {
				// What is merely suggested, such as a remedy, may be needed at any time.
				if !a.Optional && !earlier[c.Name] && !operation.IsIncidental(c.Name) && !slices.Contains(names, c.Name) &&
					p.catalog.Classify(c.Op).Effect == contracts.EffectWrite {
					names = append(names, c.Name)
				}
			}
		}
		j = 0
	}
	return operation.Patterns(names...)
}
