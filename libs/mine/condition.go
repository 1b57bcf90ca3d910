package mine

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

const none = "None"

// maxAllowed is the most values that a condition allows.
const maxAllowed = 3

// mineConditions finds what an earlier result must show. It looks only at results that a mined rule already asks for.
func (l *learner) mineConditions() {
	for _, before := range slices.Clone(l.Rules) {
		if before.Kind != contracts.RuleBefore || len(before.Needs) != 1 {
			continue
		}
		at := fact{Kind: finds, A: before.Needs[0].Operation}
		if before.Key != nil {
			if at.C, at.D = before.Key.Arg, before.Key.Earlier(); before.Key.Listed {
				at.D = listed + at.C
			}
		}
		for _, at.B = range l.fieldsOf(before, at) {
			l.mineField(before, at)
		}
	}
}

// fieldsOf lists the fields of an operation's results, and those that only a write has shown, since their absence is a value too.
func (l *learner) fieldsOf(before contracts.Rule, at fact) []string {
	var fields []string
	for _, p := range before.On {
		for _, f := range l.facts(finds, p.Operation) {
			if f.A == at.A && f.D == at.D {
				fields = append(fields, f.B)
			}
		}
	}
	for _, write := range l.doers() {
		for _, f := range l.facts(changes, write) {
			if f.A != "" && slices.ContainsFunc(l.facts(keyed, write), func(k fact) bool { return k.A == at.A }) {
				fields = append(fields, f.A)
			}
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// mineField mines the conditions on one field, one rule for each set of allowed values.
func (l *learner) mineField(before contracts.Rule, at fact) {
	expr, _, ok := fieldExpr(at.B)
	if !ok {
		return
	}
	type group struct {
		on     []string
		e      evidence
		clause string
	}
	groups := map[string]*group{}
	var rare []string
	matters := l.isLifecycle(at.B) || l.mattersToAll(before.On, at)
	for _, p := range before.On {
		at.Op = p.Operation
		allowed, e := l.allowed(at, matters)
		if len(allowed) == 0 {
			if e.held.Runs+e.broken < minDataRuns && e.broken == 0 {
				rare = append(rare, at.Op)
			}
			continue
		}
		condition := expr + " == " + allowed[0]
		if len(allowed) > 1 {
			condition = expr + " in [" + strings.Join(allowed, ", ") + "]"
		}
		if groups[condition] == nil {
			groups[condition] = &group{clause: l.Clause(at.Op, at.B, unquote(allowed[0]))}
		}
		g := groups[condition]
		g.on, g.e = append(g.on, at.Op), g.e.plus(e)
	}
	for _, condition := range slices.Sorted(maps.Keys(groups)) {
		g := groups[condition]
		// A rare operation is held to the condition that all the others share, if it has not gone against it.
		for _, at.Op = range rare {
			if len(groups) == 1 && matters && !slices.ContainsFunc(l.observed(at), func(v string) bool { return !strings.Contains(condition, v) }) {
				g.on = append(g.on, at.Op)
			}
		}
		slices.Sort(g.on)
		l.mined(contracts.Rule{Kind: contracts.RuleCondition, Needs: before.Needs, Key: before.Key, If: condition, Clause: g.clause}, g.on, g.e)
	}
}

// found returns the values that a field had when an operation was called, with None for its absence, and false if they are many.
func (l *learner) found(at fact) (map[string]tally, bool) {
	values := map[string]tally{}
	if s := l.values[at]; s != nil {
		if s.Open {
			return nil, false
		}
		maps.Copy(values, s.Values)
	}
	absent := l.tally(after, at.Op, at.A)
	if at.C != "" {
		absent = l.tally(keyed, at.Op, at.A, at.C, at.D)
	}
	for _, t := range values {
		absent.Runs, absent.Attempts = max(0, absent.Runs-t.Runs), max(0, absent.Attempts-t.Attempts)
	}
	if absent.Runs > 0 {
		values[none] = values[none].plus(absent)
	}
	return values, true
}

func (l *learner) observed(at fact) []string {
	values, _ := l.found(at)
	return slices.DeleteFunc(slices.Collect(maps.Keys(values)), func(v string) bool { return values[v].Runs == 0 })
}

// minRunsForNoise is how many runs there must be before a value that only one had is taken for noise.
const minRunsForNoise = 8

// namedValue returns the value of a lifecycle that an operation has in its name, after its verb, or "". It needs no run to show it.
func (l *learner) namedValue(at fact) string {
	if given := l.values[fact{Kind: gives, Op: at.A, A: at.B}]; given != nil && l.isLifecycle(at.B) {
		for _, v := range slices.Sorted(maps.Keys(given.Values)) {
			if slices.Index(operation.Words(at.Op), strings.ToLower(unquote(v))) > 0 {
				return v
			}
		}
	}
	return ""
}

// allowed returns the values that a field must have for an operation, or none if it is not shown to matter.
func (l *learner) allowed(at fact, matters bool) (allowed []string, e evidence) {
	values, few := l.found(at)
	if !few {
		return nil, evidence{broken: 1}
	}
	total := 0
	for _, t := range values {
		total += t.Runs
	}
	named := l.namedValue(at)
	if _, shown := values[named]; named != "" && !shown {
		values[named] = tally{}
	}
	for _, v := range slices.Sorted(maps.Keys(values)) {
		if t := values[v]; v == named || t.Runs > 0 && l.isGeneral(v, t) && (t.Runs > 1 || total < minRunsForNoise) {
			allowed, e.held = append(allowed, v), e.held.plus(t)
		} else {
			e.broken, e.slipped = e.broken+t.Runs, e.slipped+t.Attempts
		}
	}
	switch {
	case len(allowed) == 0 || len(allowed) > maxAllowed || !e.within(tolerance) && (named == "" || e.broken > 1):
	case named != "", matters && total >= minDataRuns && !slices.ContainsFunc(allowed, isAbbreviation):
		return allowed, e
	case len(allowed) == 1 && e.broken == 0 && total >= minDataRuns && (l.isBacked(at, allowed[0]) || l.chance(at, allowed[0], e.held) < coincidence):
		return allowed, e
	}
	return nil, e
}

func unquote(value string) string {
	if text, err := strconv.Unquote(value); err == nil {
		return text
	}
	return value
}
