package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/excerpt"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
)

// A Breach is a rule that was broken, and how.
type Breach struct {
	Rule    *contracts.Rule
	Message string
}

// judge appends the rules that one operation breaks.
func (s *Set) judge(breaches []Breach, l *Ledger, op *operation.Op, args string, status operation.Status) []Breach {
	rules, isNew := s.interestIn(op).rules, s.IsNewWrite(op)
	if isNew {
		rules = union(rules, s.onNewWrites)
	}
	for _, i := range rules {
		r := &s.rules[i]
		applies := isNew && r.OnNewWrites || r.on.Match(op, args)
		if !applies || r.SparesFailed && status == operation.Failed {
			continue
		}
		if fault := r.fault(l, args); fault != "" {
			breaches = append(breaches, Breach{r.Rule, "`" + op.Name + "` " + fault})
		}
	}
	return breaches
}

// RulesOut reports whether what is known of the record that a call is on forbids the call, whatever else is done first.
func (s *Set) RulesOut(l *Ledger, call *operation.Call) bool {
	return slices.ContainsFunc(s.Propose(l, call), func(b Breach) bool {
		r := &s.rules[slices.IndexFunc(s.rules, func(r rule) bool { return r.Rule == b.Rule })]
		return r.Key != nil && (r.Kind == contracts.RuleAtMost ||
			r.Kind == contracts.RuleCondition && l.record(r.needs, KeyOf(call.Args, r.Key.Arg)).Count > 0)
	})
}

// IsNewWrite reports whether the rules that are on new writes are on op.
func (s *Set) IsNewWrite(op *operation.Op) bool {
	return len(s.onNewWrites) > 0 && !op.Shell && op.Name != operation.Edit && !s.listed[op.Name] &&
		operation.Classify(*op, nil).Effect == contracts.EffectWrite
}

// fault says what is wrong with a call that the rule is on, as the predicate of a sentence, or returns "".
func (r *rule) fault(l *Ledger, args string) string {
	var key string
	if r.Key != nil {
		if key = KeyOf(args, r.Key.Arg); key == "" {
			return ""
		}
	}
	switch r.Kind {
	case contracts.RuleBefore:
		return r.orderFault(l, key)
	case contracts.RuleCondition:
		return r.conditionFault(l, key)
	case contracts.RuleUserTurn:
		return r.turnFault(l)
	case contracts.RuleSeen:
		for v := range operation.At(gjson.Parse(args), r.Arg) {
			if v.Type != gjson.Null && !l.Seen.Has(v.String()) {
				return fmt.Sprintf("used %s = %s, which neither the user nor a tool had given", r.Arg, clip(v.Raw))
			}
		}
	case contracts.RuleAtMost:
		if l.record(r.count, key).Count >= r.Max {
			return "ran more than " + times(r.Max) + r.onKey(key)
		}
	case contracts.RuleNever:
		return "goes against the ban on " + operation.Describe(r.On)
	}
	return ""
}

func (r *rule) orderFault(l *Ledger, key string) string {
	h := &l.Watches[r.needs]
	switch {
	case h.Revoked:
		return "came after " + operation.Describe(r.Needs) + " had failed"
	case h.First == 0, r.Key != nil && l.record(r.needs, key).Count == 0:
		return "came before any successful " + operation.Noun(r.Needs) + r.onKey(key)
	case r.voided(l, h.Last):
		return "came after " + operation.Describe(r.VoidedBy) + ", with no " + operation.Noun(r.Needs) + " since"
	}
	return ""
}

func (r *rule) conditionFault(l *Ledger, key string) string {
	record := l.record(r.needs, key)
	if record.Count == 0 {
		return fmt.Sprintf("needs `%s`, but no %s%s had shown it", r.If, operation.Noun(r.Needs), r.onKey(key))
	}
	result := operation.Record(record.Result)
	env := func(name string) (guard.Value, bool) { return guard.FromJSON(Field(result, name)), true }
	if truth, err := r.condition.Test(env); err == nil && truth == guard.True {
		return ""
	}
	var shown []string
	for _, name := range r.condition.Names() {
		if v := Field(result, name); v.Exists() {
			shown = append(shown, name+" = "+clip(v.Raw))
		} else {
			shown = append(shown, "no "+name)
		}
	}
	return fmt.Sprintf("needs `%s`, but %s%s gave %s", r.If, operation.Describe(r.Needs), r.onKey(key), strings.Join(shown, ", "))
}

// WholeResult is the name under which a condition finds the result itself.
const WholeResult = "result"

// Field returns the part of a result that a name in a condition stands for.
func Field(result gjson.Result, name string) gjson.Result {
	if name == WholeResult {
		return result
	}
	return operation.First(result, name)
}

func (r *rule) turnFault(l *Ledger) string {
	answered := l.Dialogue.Answered
	switch {
	case l.Dialogue.Asking():
		return "came right after a question, with no answer from the user"
	case answered == 0:
		return "came before the user had been asked"
	case r.needs != none && l.Watches[r.needs].First > answered:
		return "came with no turn of the user since " + operation.Describe(r.Needs)
	case r.Origin == contracts.OriginStated && l.Dialogue.Refused():
		return "came after the user had said no"
	case r.voided(l, answered) && !r.consented(l):
		return "came with no turn of the user since the latest look-up"
	}
	return ""
}

// consented reports whether the rule spares a yes, and the user has given one that no call has used up.
func (r *rule) consented(l *Ledger) bool {
	return r.SparesConsent && l.Dialogue.Consented() && l.Watches[r.count].Last < l.Dialogue.Answered
}

// voided reports whether something that voids the rule's evidence succeeded after a time.
func (r *rule) voided(l *Ledger, since int) bool {
	return r.voidedBy != none && l.Watches[r.voidedBy].Last > since
}

func (r *rule) onKey(key string) string {
	if r.Key == nil {
		return ""
	}
	return " with " + r.Key.Arg + " " + clip(key)
}

// End returns the rules that the run would break by ending at a terminal.
func (s *Set) End(l *Ledger, terminal contracts.Terminal) []Breach {
	var breaches []Breach
	for i := range s.rules {
		r := &s.rules[i]
		if !Binds(r.Rule, terminal) || r.once != none && l.Watches[r.once].First == 0 {
			continue
		}
		if fault := r.endFault(l); fault != "" {
			breaches = append(breaches, Breach{r.Rule, fault})
		}
	}
	return breaches
}

func (r *rule) endFault(l *Ledger) string {
	switch h := &l.Watches[r.needs]; {
	case h.First == 0 && h.Failed:
		return operation.Describe(r.Needs) + " failed, and the run ended without it succeeding"
	case h.First == 0:
		return "the run ended without " + operation.Describe(r.Needs)
	case h.Revoked, h.Failed && r.Kind == contracts.RuleEvidence:
		return "the run ended with the latest " + operation.Noun(r.Needs) + " failing"
	case r.voided(l, h.Last):
		return operation.Describe(r.VoidedBy) + " came after the latest " + operation.Noun(r.Needs) + ", which was not run again"
	}
	return ""
}

// Binds reports whether a rule must be met for a run to end at a terminal.
func Binds(r *contracts.Rule, terminal contracts.Terminal) bool {
	return r.Kind == contracts.RuleMust && terminal.ClaimsDone() || r.Kind == contracts.RuleEvidence && r.Terminal == terminal.ID
}

// clip shortens a value for a message.
func clip(text string) string { return excerpt.Start(text, 80) }
