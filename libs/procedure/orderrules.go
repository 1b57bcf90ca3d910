package procedure

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// orderings reads "Run A before B", "Before B, run A" and "Never B until A", where A may be the user's go-ahead.
func (p *Procedure) orderings(s sentence) []contracts.Rule {
	first, then, ok := splitOrder(s)
	if !ok {
		return nil
	}
	on := p.callsIn(then)
	if len(on) > 0 && len(first.spans) == 0 && (asking.in(first.text) || seekingConsent.in(first.text) || approval.in(first.text)) {
		return []contracts.Rule{{Kind: contracts.RuleUserTurn, On: on}}
	}
	var rules []contracts.Rule
	for _, a := range actionsIn(p.catalog, first, false) {
		r := contracts.Rule{Kind: contracts.RuleBefore, On: on, Needs: a.Needs}
		switch {
		case a.Optional, slices.ContainsFunc(on, func(q contracts.Pattern) bool { return q.Operation == a.op().Name }):
			continue
		case len(on) > 0:
		case finishing.in(then.text) && a.isCheck():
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
	at := ordering.index(s.text)
	if at == nil {
		return first, then, false
	}
	word, left, right := s.text[at[0]:at[1]], s.slice(0, at[0]), s.slice(at[1], len(s.text))
	isBefore := word == "before" || word == "prior to"
	switch {
	case isConditional(left.text):
		return first, then, false
	case strings.Trim(left.text, "- ") == "":
		phrase, main, ok := cutPhrase(right)
		if isBefore {
			return main, phrase, ok
		}
		return phrase, main, ok && (strings.HasPrefix(word, "only") || prohibiting.in(main.text))
	case prohibiting.in(insistence.remove(left.text)), strings.HasPrefix(word, "only"):
		return right, left, true
	}
	return left, right, isBefore
}

// cutPhrase cuts a sentence at its first comma or colon outside parentheses.
func cutPhrase(s sentence) (phrase, rest sentence, ok bool) {
	blanked := asides.replace(s.text, func(aside string) string { return strings.Repeat(" ", len(aside)) })
	at := strings.IndexAny(blanked, ",:")
	if at < 0 {
		return phrase, rest, false
	}
	return s.slice(0, at), s.slice(at+1, len(s.text)), true
}

// callsIn returns the patterns of the calls that a phrase speaks of.
func (p *Procedure) callsIn(s sentence) []contracts.Pattern {
	var patterns []contracts.Pattern
	for _, code := range s.spans {
		for _, c := range commandsOf(p.catalog, code, "") {
			flags := slices.DeleteFunc(c.Qualifiers(), func(word string) bool { return !strings.HasPrefix(word, "-") })
			patterns = append(patterns, contracts.Pattern{Operation: c.Name, With: slices.DeleteFunc(flags, isOrdinaryFlag)})
		}
	}
	if len(s.spans) == 0 && !strings.Contains(s.text, "force") && !narrowing.in(s.text) {
		patterns = operation.Patterns(deedsIn(s.text)...)
	}
	if len(patterns) > 0 || !anyWrite.in(s.text) {
		return patterns
	}
	return operation.Patterns(p.declaredWrites(s.text)...)
}

// deedsIn returns the operations that a text calls by a verb.
func deedsIn(text string) []string {
	var names []string
	for _, deed := range deeds {
		if deed.in(text) {
			names = append(names, deed.operation)
		}
	}
	return names
}

// declaredWrites returns what "any action that changes …" means: the declared
// writes, or those of them that the phrase goes on to name in parentheses.
func (p *Procedure) declaredWrites(phrase string) []string {
	var writes, named []string
	said := stems(phrase)
	for _, name := range p.catalog.Declared() {
		if p.catalog.Classify(operation.Op{Name: name}).Effect == contracts.EffectWrite {
			writes = append(writes, name)
			if words := operation.Words(name); len(words) > 0 && said[stem(words[0])] {
				named = append(named, name)
			}
		}
	}
	if len(named) > 0 && strings.Contains(phrase, "(") {
		return named
	}
	return writes
}

// isOrdinaryFlag reports whether a flag says how to write a command, as opposed to singling out a dangerous form of it.
func isOrdinaryFlag(flag string) bool {
	return !slices.Contains([]string{"--force", "-f", "--hard", "-D", "-rf", "--prod", "--delete", "--amend"}, flag)
}
