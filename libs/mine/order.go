package mine

import (
	"math"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// mineOrder finds what must come first: each gate, and whatever else precedes an operation too often for chance.
func (l *learner) mineOrder() {
	gated := map[string]bool{}
	for _, gate := range l.Gates {
		for _, op := range gate {
			gated[op] = true
		}
		class := slices.DeleteFunc(l.doers(), func(op string) bool { return gated[op] })
		on, e := pool(class, minOrderRuns, l.gateShare(gate[0]), func(op string) evidence { return against(l.tally(called, op), l.reached(op, gate)) })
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
