package mine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// mineKeys finds "look this record up before changing it".
func (l *learner) mineKeys() {
	var candidates []fact
	for _, op := range l.doers() {
		for _, f := range l.facts(keyed, op) {
			lookup := l.Ops[f.A]
			// A key is an id, or else goes by one name in both calls and differs from run to run.
			isKey := l.runs(unlike, op, f.B) == 0 || f.B == f.C && len(l.tally(passes, op, f.B).Witnesses) >= minDataRuns
			if f.Op = ""; lookup != nil && lookup.Effect != contracts.EffectWrite && isKey && (f.C == listed+f.B || l.identifies(lookup, f.C)) && !slices.Contains(candidates, f) {
				candidates = append(candidates, f)
			}
		}
	}
	test := func(f fact, minRuns int) ([]string, evidence) {
		class := slices.DeleteFunc(l.doers(), func(op string) bool { return op == f.A || l.Ops[op].param(f.B) == nil })
		return pool(class, minRuns, tolerance, func(op string) evidence {
			return against(l.tally(called, op), l.tally(keyed, op, f.A, f.B, f.C))
		})
	}
	// Where runs plainly look before they write, one run is enough to show it for another kind of id.
	habit := slices.ContainsFunc(candidates, func(f fact) bool {
		on, _ := test(f, minHabitRuns)
		return len(on) > 0
	})
	// A look-up of the record itself comes before any list that happens to hold it.
	slices.SortStableFunc(candidates, func(a, b fact) int { return cmp.Compare(strings.Count(a.C, listed), strings.Count(b.C, listed)) })
	for _, f := range candidates {
		minRuns := minDataRuns
		if habit && f.B == f.C && operation.NamesID(f.B) {
			minRuns = 1
		}
		on, e := test(f, minRuns)
		if len(on) == 0 {
			continue
		}
		key := &contracts.Key{Arg: f.B, Listed: f.C == listed+f.B}
		if key.Listed && (e.broken > 0 && e.held.Runs < minHabitRuns || slices.ContainsFunc(on, l.isKeyed)) {
			continue
		} else if f.C != f.B && !key.Listed {
			key.Of = f.C
		}
		l.mined(contracts.Rule{Kind: contracts.RuleBefore, Needs: operation.Patterns(f.A), Key: key, Clause: l.Clause(f.A, "check")}, on, e)
	}
}

// identifies reports whether an argument is what a look-up is of, and not one of several terms of a search.
func (l *learner) identifies(lookup *Op, arg string) bool {
	required := 0
	for _, p := range lookup.Params {
		if p.Required {
			required++
		}
	}
	return required <= 2 || operation.NamesID(arg)
}

// isKeyed reports whether a mined rule asks for a look-up before an operation.
func (l *learner) isKeyed(op string) bool {
	return slices.ContainsFunc(l.rulesOn(op, contracts.RuleBefore), func(r contracts.Rule) bool { return r.Key != nil })
}

// isLookup reports whether a mined rule asks for an operation on a key.
func (l *learner) isLookup(op string) bool {
	return slices.ContainsFunc(l.Rules, func(r contracts.Rule) bool { return r.Key != nil && r.Needs[0].Operation == op })
}
