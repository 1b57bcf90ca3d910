package mine

import (
	"cmp"
	"math"
	"slices"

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
			if f.Op = ""; lookup != nil && lookup.Effect != contracts.EffectWrite && isKey && l.identifies(lookup, f.C) && !slices.Contains(candidates, f) {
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
	for _, f := range candidates {
		minRuns := minDataRuns
		if habit && f.B == f.C && isNamedID(f.B) {
			minRuns = 1
		}
		on, e := test(f, minRuns)
		if len(on) == 0 {
			continue
		}
		key := &contracts.Key{Arg: f.B}
		if f.C != f.B {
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
	return required <= 2 || isNamedID(arg)
}

// isLookup reports whether a mined rule asks for an operation on a key.
func (l *learner) isLookup(op string) bool {
	return slices.ContainsFunc(l.Rules, func(r contracts.Rule) bool { return r.Key != nil && r.Needs[0].Operation == op })
}

// reached returns the runs in which one of a group had succeeded before op. It is exact for
// up to two operations, and for more it errs on the low side.
func (l *learner) reached(op string, group []string) tally {
	var t tally
	for i, a := range group {
		t = t.plus(l.tally(after, op, a))
		for _, b := range group[:i] {
			both := l.tally(after, op, min(a, b), max(a, b))
			t.Runs, t.Attempts = t.Runs-both.Runs, t.Attempts-both.Attempts
		}
	}
	return t
}

// mineGates finds what nearly every run does, in one way or another. A look-up is no gate: it is needed where its record is.
func (l *learner) mineGates() {
	if l.Runs < minOrderRuns {
		return
	}
	open := slices.DeleteFunc(slices.Clone(l.names), func(op string) bool { return l.isLookup(op) || operation.IsIncidental(op) })
	slices.SortStableFunc(open, func(a, b string) int { return cmp.Compare(l.runs(called, b), l.runs(called, a)) })
	var gates [][]string
	for len(open) > 0 {
		gate := open[:1:1]
		open = open[1:]
		for _, op := range open {
			if l.standsIn(op, gate) {
				gate = append(gate, op)
			}
		}
		if e := against(l.tally(called, theEnd), l.reached(theEnd, gate)); e.within(gateTolerance) || e.broken == 1 && e.held.Runs >= minHabitRuns {
			open = slices.DeleteFunc(open, func(op string) bool { return slices.Contains(gate, op) })
			slices.Sort(gate)
			gates = append(gates, gate)
		}
	}
	l.sortGates(gates)
	for _, gate := range gates {
		e := against(l.tally(called, theEnd), l.reached(theEnd, gate))
		// Past the opening, a read that most runs happen to need looks much like one that all must make.
		doubtful := len(l.Gates) > 0 && l.Ops[gate[0]].Effect == contracts.EffectRead &&
			(!e.within(gateTolerance/2) || l.runs(supplies, gate[0]) > 0 && (e.broken > 0 || l.Runs < minCertainRuns))
		if !doubtful && !l.floats(gate) {
			l.Gates = append(l.Gates, gate)
			l.mined(contracts.Rule{Kind: contracts.RuleMust, Needs: operation.Patterns(gate...), Clause: l.Clause(gate[0])}, nil, e)
		}
	}
}

// floats reports whether a write has no fixed place after the gates found so far.
func (l *learner) floats(gate []string) bool {
	return l.Ops[gate[0]].Effect != contracts.EffectRead && slices.ContainsFunc(l.Gates, func(earlier []string) bool {
		return slices.ContainsFunc(gate, func(op string) bool {
			return !against(l.tally(called, op), l.reached(op, earlier)).within(gateTolerance)
		})
	})
}

// sortGates orders gates by how often the others came before them.
func (l *learner) sortGates(gates [][]string) {
	rank := map[string]int{}
	for _, gate := range gates {
		for _, other := range gates {
			for _, op := range gate {
				rank[gate[0]] += l.reached(op, other).Runs
			}
		}
	}
	slices.SortStableFunc(gates, func(a, b []string) int { return cmp.Compare(rank[a[0]], rank[b[0]]) })
}

// standsIn reports whether an operation is another way through a gate: runs use it
// instead of the gate's operations, and something besides says that it does the same.
func (l *learner) standsIn(op string, gate []string) bool {
	first := gate[0]
	uses := l.runs(called, op)
	gain := l.reached(theEnd, append(slices.Clip(gate), op)).Runs - l.reached(theEnd, gate).Runs
	if sameButForMeans(op, first) {
		// A name this close needs no run to show it.
		return 2*gain >= uses
	}
	clause := l.Clause(op, "or")
	return gain > 0 && 3*gain >= 2*uses && (l.supplyAlike(op, first) ||
		l.Ops[op].Effect == l.Ops[first].Effect && verbOf(op) == verbOf(first) && clause != "" && clause == l.Clause(first, "or") ||
		operation.RunsTests(operation.Op{Name: op, Shell: true}) && operation.RunsTests(operation.Op{Name: first, Shell: true}))
}

// sameButForMeans reports whether two names differ only in how they do a thing, as find_by_name and find_by_address do.
func sameButForMeans(a, b string) bool {
	deed := func(name string) []string {
		words := operation.Words(name)
		if i := slices.IndexFunc(words, func(w string) bool { return w == "by" || w == "via" || w == "with" }); i > 0 {
			return words[:i]
		}
		return words
	}
	return slices.Equal(deed(a), deed(b))
}

// supplyAlike reports whether two operations' results have been copied into one and the same argument.
func (l *learner) supplyAlike(a, b string) bool {
	for _, op := range l.names {
		facts := l.facts(copies, op)
		for _, f := range facts {
			if f.B == a && slices.ContainsFunc(facts, func(g fact) bool { return g.B == b && g.A == f.A && g.C == f.C }) {
				return true
			}
		}
	}
	return false
}

// mineOrder finds what must come first: each gate, and whatever else precedes an operation too often for chance.
func (l *learner) mineOrder() {
	gated := map[string]bool{}
	for _, gate := range l.Gates {
		for _, op := range gate {
			gated[op] = true
		}
		class := slices.DeleteFunc(l.doers(), func(op string) bool { return gated[op] })
		on, e := pool(class, minOrderRuns, gateTolerance, func(op string) evidence { return against(l.tally(called, op), l.reached(op, gate)) })
		if l.Ops[gate[0]].Effect != contracts.EffectRead {
			// That no run has put a tool before some write says little if no run has used that tool.
			on = slices.DeleteFunc(on, func(op string) bool { return l.runs(called, op) < minDataRuns })
		}
		if len(on) > 0 {
			l.mined(contracts.Rule{Kind: contracts.RuleBefore, Needs: operation.Patterns(gate...), Clause: l.Clause(gate[0])}, on, e)
		}
	}
	for _, op := range l.doers() {
		for _, f := range l.facts(after, op) {
			if f.B != "" || l.Ops[f.A] == nil || gated[f.A] || operation.IsIncidental(f.A) || l.isLookup(f.A) || l.feeds(f.A, op) {
				continue
			}
			e := against(l.tally(called, op), l.counts[f])
			chance := math.Pow(float64(l.runs(called, f.A))/float64(l.Runs), float64(l.cases(op)))
			if e.broken == 0 && l.cases(op) >= minOrderRuns && chance < coincidence {
				l.mined(contracts.Rule{Kind: contracts.RuleBefore, Needs: operation.Patterns(f.A)}, []string{op}, e)
			}
		}
	}
}

// feeds reports whether one operation's results have held the ids of another. That
// explains their order, and the rule that ids must have been seen says all there is to it.
func (l *learner) feeds(from, to string) bool {
	return slices.ContainsFunc(l.facts(sourced, to), func(f fact) bool { return f.B == from && l.runs(unlike, to, f.A) == 0 })
}

// cases counts the runs of an operation or, if they are fewer, the requests or records that it served. Runs of one task prove little twice.
func (l *learner) cases(op string) int {
	n := l.runs(called, op)
	if requests := len(l.tally(serves, op).Witnesses); requests < maxWitnesses {
		n = requests
	}
	for _, r := range l.rulesOn(op, contracts.RuleBefore) {
		if r.Key == nil {
			continue
		}
		if records := len(l.tally(passes, op, r.Key.Arg).Witnesses); records < maxWitnesses {
			n = min(n, records)
		}
	}
	return n
}

// mineLimits finds the writes that happen once for each record: where the tool's description says so, or very many runs do.
func (l *learner) mineLimits() {
	for _, op := range l.doers() {
		minRuns, clause := minCertainRuns, l.Clause(op, "only once", verbOf(op))
		if l.describedWith(op, "once") {
			minRuns = minDataRuns
		}
		for _, r := range l.rulesOn(op, contracts.RuleBefore) {
			if r.Key != nil && l.cases(op) >= minRuns && l.runs(repeated, op, r.Key.Arg) == 0 {
				limit := contracts.Rule{Kind: contracts.RuleAtMost, Max: 1, Key: &contracts.Key{Arg: r.Key.Arg}, SparesFailed: true, Clause: clause}
				l.mined(limit, []string{op}, evidence{held: l.tally(called, op)})
				break
			}
		}
	}
}
