package procedure

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/skill"
)

// stateSentences states the rules that single sentences lay down, wherever in the skill they stand.
func (p *Procedure) stateSentences() {
	stepOf := map[string]string{}
	for _, step := range p.Steps {
		for _, id := range step.Clauses {
			stepOf[id] = step.ID
		}
	}
	stepRules := p.Rules
	eachGeneral(p.skill.Outline, "", func(c *skill.Clause, text string) {
		for _, s := range sentences(text) {
			s = withBareCommands(p.catalog, s)
			for _, r := range slices.Concat(p.prohibitions(s), p.orderings(s), p.limits(s), p.obligations(s)) {
				if r.Clause, r.Step = c.ID, stepOf[c.ID]; r.Step == "" || !isImplied(r, stepRules) {
					p.state(r)
				}
			}
		}
	})
}

// eachGeneral visits the paragraphs and items that apply to every use of the
// skill. The text of an item starts with the lead that it completes, if any.
func eachGeneral(siblings []*skill.Clause, lead string, visit func(c *skill.Clause, text string)) {
	for _, c := range siblings {
		switch c.Kind {
		case skill.Item:
			visit(c, lead+c.Text)
		case skill.Paragraph:
			visit(c, c.Text)
			lead = asLead(c)
		}
		if len(c.Children) > 0 && !isAside(c) && (c.Level == 1 || !isConditional(plain(c.Text))) {
			eachGeneral(c.Children, asLead(c), visit)
		}
	}
}

// isImplied reports whether the rules of the steps already say what a sentence within a step says about order.
func isImplied(r contracts.Rule, stepRules []contracts.Rule) bool {
	return slices.ContainsFunc(stepRules, func(s contracts.Rule) bool {
		if r.Kind == contracts.RuleUserTurn {
			return s.Kind == r.Kind && slices.ContainsFunc(s.On, func(on contracts.Pattern) bool { return on.Operation == r.On[0].Operation })
		}
		sameNeed := len(r.Needs) > 0 && len(s.Needs) > 0 && r.Needs[0].Operation == s.Needs[0].Operation
		return sameNeed && (len(s.On) > 0 || r.Kind == contracts.RuleMust)
	})
}

// asLead returns a clause such as "Before you commit" or "Never:" as the start of a sentence, and any other as "".
func asLead(c *skill.Clause) string {
	if len(c.Text) > maxLead {
		return ""
	}
	switch text, lead := plain(c.Text), strings.TrimRight(c.Text, ":*"); {
	case !listLead.in(text):
		return ""
	case ordering.in(text):
		return lead + ", "
	default:
		return lead + " "
	}
}

// prohibitions reads "Never run X", where nothing else in the sentence narrows it.
func (p *Procedure) prohibitions(s sentence) []contracts.Rule {
	at := forbidding.index(s.text)
	if at == nil || isConditional(s.text[:at[0]]) || !outright.in(s.text[at[1]:]) || exception.in(s.text[at[1]:]) {
		return nil
	}
	spans := s.slice(at[2], at[3]).spans
	if len(spans) == 0 {
		spans = []string{"git push --force"}
	}
	var rules []contracts.Rule
	for _, code := range spans {
		var pattern contracts.Pattern
		if commands := commandsOf(p.catalog, code, s.text[:at[2]]); len(commands) == 1 {
			pattern = contracts.Pattern{Operation: commands[0].Name, With: commands[0].Qualifiers()}
		} else if strings.HasPrefix(code, "--") && !strings.Contains(code, " ") {
			pattern = contracts.Pattern{Operation: operation.Shell, With: []string{code}}
		}
		if pattern.Operation != "" && !p.prescribes(pattern) {
			rules = append(rules, contracts.Rule{Kind: contracts.RuleNever, On: []contracts.Pattern{pattern}})
		}
	}
	return rules
}

// prescribes reports whether some step names a command that a pattern matches, so that a ban on it cannot be general.
func (p *Procedure) prescribes(pattern contracts.Pattern) bool {
	matcher, _ := operation.NewMatcher([]contracts.Pattern{pattern}) // It has an operation and no regular expression.
	for _, step := range p.Steps {
		for _, a := range step.Actions {
			if slices.ContainsFunc(a.Options, func(c Command) bool { return matcher.Match(&c.Op, "") }) {
				return true
			}
		}
	}
	return false
}

// limits reads "Run X at most N times" and "Never run X more than N times".
func (p *Procedure) limits(s sentence) []contracts.Rule {
	if len(s.spans) != 1 {
		return nil
	}
	match := bound.find(s.text)
	if match == nil || fixing.in(s.text) || narrowing.in(s.text) {
		return nil
	}
	// "Only once the tests pass" and "after 3 times" count nothing that is forbidden.
	counts := strings.HasPrefix(match[2], "time") || (match[1] == "once" || match[1] == "twice") && outright.in(bound.afterLast(s.text))
	isCeiling := prohibiting.in(s.text) || !strings.HasPrefix(match[0], "more than") && !strings.HasPrefix(match[0], "after")
	commands, n := commandsOf(p.catalog, s.spans[0], ""), number(match[1])
	if !counts || !isCeiling || n == 0 || len(commands) != 1 {
		return nil
	}
	return []contracts.Rule{{Kind: contracts.RuleAtMost, On: operation.Patterns(commands[0].Name), Max: n}}
}

// obligations reads "Always run X", "X must pass" and "Run X after every change".
func (p *Procedure) obligations(s sentence) []contracts.Rule {
	if len(s.spans) == 0 || !insisting.in(s.text) && !everyEdit.in(s.text) || ordering.in(s.text) {
		return nil
	}
	var rules []contracts.Rule
	for _, a := range actionsIn(p.catalog, s, false) {
		if a.Optional || !a.isCheck() {
			continue
		}
		r := contracts.Rule{Kind: contracts.RuleMust, Needs: a.Needs}
		if everyEdit.in(s.text) {
			r = asEvidence(r)
		}
		p.remember(a.Options)
		rules = append(rules, r)
	}
	return rules
}
