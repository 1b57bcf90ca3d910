package mine

import (
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// mineTurns finds the writes that wait for the user, and the look-ups after which the user must be heard again.
func (l *learner) mineTurns() {
	share, clause := tolerance, l.Clause("user before", "confirm")
	if clause != "" {
		share = backedTolerance
	}
	class := slices.DeleteFunc(l.doers(), func(op string) bool { return !l.mayNeedConsent(op) })
	lookups := slices.DeleteFunc(slices.Clone(l.names), func(read string) bool { return !l.voidsConsent(read, class) })
	for _, voidedBy := range [][]string{lookups, nil} {
		on, e := pool(class, minDataRuns, share, func(op string) evidence {
			e := against(l.tally(called, op), l.tally(answered, op))
			var late tally
			for _, read := range voidedBy {
				late = late.plus(l.tally(stale, op, read))
			}
			// One run can be late in several look-ups.
			late.Runs = min(late.Runs, l.runs(stale, op), e.held.Runs)
			return except(e.held, late).plus(evidence{broken: e.broken, slipped: e.slipped})
		})
		if len(on) > 0 {
			l.mined(contracts.Rule{Kind: contracts.RuleUserTurn, VoidedBy: operation.Patterns(voidedBy...), SparesConsent: len(voidedBy) > 0, Clause: clause}, on, e)
			class = slices.DeleteFunc(class, func(op string) bool { return slices.Contains(on, op) })
		}
	}
}

// mayNeedConsent reports whether a write could be one that waits for the user: its description
// says so, it acts on some record, or no run has ever failed to wait.
func (l *learner) mayNeedConsent(op string) bool {
	if l.describedWith(op, "confirm") {
		return true
	}
	unfailing := l.runs(called, op) >= minHabitRuns && l.runs(answered, op) == l.runs(called, op) && l.runs(stale, op) == 0
	return l.isKeyed(op) || len(l.rulesOn(op, contracts.RuleSeen)) > 0 || unfailing && l.Ops[op].Effect == contracts.EffectWrite
}

// musings are the verbs of reads that bring in nothing new.
var musings = []string{"think", "calculate", "compute"}

// voidsConsent reports whether a read fetches something, and runs seldom make it between the user's answer and a write.
func (l *learner) voidsConsent(read string, writes []string) bool {
	if l.Ops[read].Effect != contracts.EffectRead && !l.isLookup(read) || slices.Contains(writes, read) || operation.IsIncidental(read) || slices.Contains(musings, verbOf(read)) {
		return false
	}
	var e evidence
	for _, op := range writes {
		late := l.runs(stale, op, read)
		e = e.plus(evidence{held: tally{Runs: max(0, l.runs(after, op, read)-late)}, broken: late})
	}
	return e.within(backedTolerance)
}
