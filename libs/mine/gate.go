package mine

import (
	"cmp"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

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
		if e := against(l.tally(called, theEnd), l.reached(theEnd, gate)); l.isGate(gate[0], e) {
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

// isGate reports whether so many runs pass an operation that all are meant to.
func (l *learner) isGate(op string, e evidence) bool {
	if l.Ops[op].Tool == operation.Shell && len(l.Required) > 0 && !l.Named(op) {
		// The text has said what must be run, and a few runs' habits do not add to that.
		return e.held.Runs >= minCertainRuns && e.within(gateTolerance)
	}
	return e.within(l.gateShare(op)) || e.broken == 1 && e.held.Runs >= minHabitRuns
}

// gateShare returns the share of runs that may miss a gate. It is higher for one that the text sets up to establish who the user is.
func (l *learner) gateShare(op string) float64 {
	if l.Ops[op].Effect != contracts.EffectWrite && l.Clause(op, "authenticate") != "" && l.opens(op) {
		return tolerance
	}
	return gateTolerance
}

// opens reports whether an operation is, in most runs, the first.
func (l *learner) opens(op string) bool {
	return !slices.ContainsFunc(l.facts(after, op), func(f fact) bool { return 2*l.counts[f].Runs > l.runs(called, op) })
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
