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
	// scoped holds the clauses whose children apply only to some uses of the skill.
	scoped := map[*skill.Clause]bool{}
	for c := range p.skill.Clauses() {
		if len(c.Children) > 0 {
			scoped[c] = scoped[c.Parent] || c.Level != 1 && isConditional(plain(c.Text)) || isAside(c)
		}
		if c.Kind != skill.Paragraph && c.Kind != skill.Item || scoped[c.Parent] {
			continue
		}
		for _, s := range sentences(withLead(c)) {
			s = withBareTools(p.catalog, s)
			for _, r := range slices.Concat(p.prohibitions(s), p.orderings(s), p.obligations(s)) {
				// A step's own rules already say all that it asks about order.
				if stepOf[c.ID] == "" || r.Kind == contracts.RuleNever || r.Kind == contracts.RuleAtMost || !p.orders(r.Needs) {
					r.Clause, r.Step = c.ID, stepOf[c.ID]
					p.state(r)
				}
			}
		}
	}
}

// orders reports whether the steps have stated that something comes before their writes.
func (p *Procedure) orders(needs []contracts.Pattern) bool {
	return slices.ContainsFunc(p.Rules, func(r contracts.Rule) bool {
		return r.Step != "" && len(r.On) > 0 && (len(needs) == 0 && r.Kind == contracts.RuleUserTurn || len(needs) > 0 && len(r.Needs) > 0 && r.Needs[0].Operation == needs[0].Operation)
	})
}

// withLead returns the text of a clause, and for an item under a heading such as "Before you commit", that too.
func withLead(c *skill.Clause) string {
	if c.Kind == skill.Item && c.Parent != nil && strings.HasPrefix(plain(c.Parent.Text), "before ") {
		return strings.TrimRight(c.Parent.Text, ":*") + ", " + c.Text
	}
	return c.Text
}

// prohibitions reads "Never run X", where nothing else in the sentence narrows it.
func (p *Procedure) prohibitions(s sentence) []contracts.Rule {
	at := forbidding().FindStringSubmatchIndex(s.text)
	if at == nil || isConditional(s.text[:at[0]]) || !outright.in(s.text[at[1]:]) {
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

// orderings reads "Run A before B", "Before B, run A" and "Never B until A", where A may be the user's go-ahead.
func (p *Procedure) orderings(s sentence) []contracts.Rule {
	first, then, ok := splitOrder(s)
	if !ok {
		return nil
	}
	on := p.deedsIn(then)
	if len(on) > 0 && len(first.spans) == 0 && (asking.in(first.text) || approval.in(first.text)) {
		return []contracts.Rule{{Kind: contracts.RuleUserTurn, On: on}}
	}
	var rules []contracts.Rule
	for _, a := range actionsIn(p.catalog, first, false) {
		r := contracts.Rule{Kind: contracts.RuleBefore, On: on, Needs: a.Needs}
		switch {
		case a.Optional, slices.ContainsFunc(on, func(q contracts.Pattern) bool { return q.Operation == a.Options[0].Name }):
			continue
		case len(on) > 0:
		case finishing.in(then.text) && operation.IsCheck(a.Options[0].Op):
			r = asEvidence(r)
		default:
			continue
		}
		p.remember(a.Options)
		rules = append(rules, r)
	}
	return rules
}

// splitOrder splits a sentence into what must come first and what must wait for it.
func splitOrder(s sentence) (first, then sentence, ok bool) {
	at := ordering().FindStringIndex(s.text)
	if at == nil {
		return first, then, false
	}
	word, left, right := s.text[at[0]:at[1]], s.slice(0, at[0]), s.slice(at[1], len(s.text))
	isBefore := word == "before" || word == "prior to"
	switch {
	case isConditional(left.text):
		return first, then, false
	case prohibiting.in(left.text), strings.HasPrefix(word, "only"):
		return right, left, true
	case isBefore && strings.Trim(left.text, "- ") == "":
		// The comma that ends the phrase is the first outside parentheses.
		comma := strings.IndexAny(asides().ReplaceAllStringFunc(right.text, func(aside string) string { return strings.Repeat(" ", len(aside)) }), ",:")
		return right.slice(comma+1, len(right.text)), right.slice(0, max(comma, 0)), comma >= 0
	}
	return left, right, isBefore
}

// deedsIn returns the patterns of the calls that a phrase speaks of.
func (p *Procedure) deedsIn(s sentence) []contracts.Pattern {
	var patterns []contracts.Pattern
	for _, code := range s.spans {
		for _, c := range commandsOf(p.catalog, code, "") {
			flags := slices.DeleteFunc(c.Qualifiers(), func(word string) bool { return !strings.HasPrefix(word, "-") })
			patterns = append(patterns, contracts.Pattern{Operation: c.Name, With: slices.DeleteFunc(flags, isOrdinaryFlag)})
		}
	}
	if len(s.spans) == 0 && !strings.Contains(s.text, "force") && !narrowing.in(s.text) {
		for _, deed := range deeds {
			if deed.in(s.text) {
				patterns = append(patterns, contracts.Pattern{Operation: deed.operation})
			}
		}
	}
	if len(patterns) > 0 || !anyWrite.in(s.text) {
		return patterns
	}
	// "Any action that changes …" means the declared writes, or those of them that the phrase goes on to name.
	var writes, named []string
	for _, name := range p.catalog.Declared() {
		if p.catalog.Classify(operation.Op{Name: name}).Effect == contracts.EffectWrite {
			writes = append(writes, name)
			if stems(s.text)[stem(operation.Words(name)[0])] {
				named = append(named, name)
			}
		}
	}
	if len(named) > 0 && strings.Contains(s.text, "(") {
		writes = named
	}
	return operation.Patterns(writes...)
}

// isOrdinaryFlag reports whether a flag says how to write a command, as opposed to singling out a dangerous form of it.
func isOrdinaryFlag(flag string) bool {
	return !slices.Contains([]string{"--force", "-f", "--hard", "-D", "-rf", "--prod", "--delete", "--amend"}, flag)
}

// obligations reads "Always run X", "Run X after every change" and "Run X at most N times".
func (p *Procedure) obligations(s sentence) []contracts.Rule {
	if len(s.spans) == 0 || ordering.in(s.text) && !bound.in(s.text) {
		return nil
	}
	if match := bound().FindStringSubmatch(s.text); match != nil {
		commands := commandsOf(p.catalog, s.spans[0], "")
		counted := match[1] == "once" || match[1] == "twice" || strings.HasPrefix(match[2], "time")
		if n := number(match[1]); counted && n > 0 && len(s.spans) == 1 && len(commands) == 1 && !fixing.in(s.text) && !narrowing.in(s.text) &&
			(prohibiting.in(s.text) || !strings.HasPrefix(match[0], "more than") && !strings.HasPrefix(match[0], "after")) {
			return []contracts.Rule{{Kind: contracts.RuleAtMost, On: operation.Patterns(commands[0].Name), Max: n}}
		}
		return nil
	}
	var rules []contracts.Rule
	for _, a := range actionsIn(p.catalog, s, false) {
		r := contracts.Rule{Kind: contracts.RuleMust, Needs: a.Needs}
		switch {
		case a.Optional || !operation.IsCheck(a.Options[0].Op):
			continue
		case everyEdit.in(s.text):
			r = asEvidence(r)
		case !insisting.in(s.text):
			continue
		}
		p.remember(a.Options)
		rules = append(rules, r)
	}
	return rules
}
