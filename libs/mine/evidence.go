package mine

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// How much support a rule needs, in runs. One that ties calls together through
// their data is seldom a coincidence; one about order alone often is.
const (
	minDataRuns  = 3
	minOrderRuns = 5
	// minHabitRuns shows a habit, and minCertainRuns shows, by never breaking it, that it is very nearly a law.
	minHabitRuns   = 12
	minCertainRuns = 60
)

// How many runs may go against a rule, as a share of those that bear on it. Even
// successful runs cut corners, and a rule that the text speaks of is given more room.
const (
	tolerance       = 0.15
	backedTolerance = 0.25
	gateTolerance   = 0.05
	// ownTolerance is the most for one operation of a class that keeps the rule as a whole.
	ownTolerance = 0.34
)

// coincidence is the chance below which a pattern with no other backing is taken to be no accident.
// It is small because many patterns are tried.
const coincidence = 0.001

// Evidence is how some runs bear on a rule.
type evidence struct {
	// held counts the runs that keep it, and broken those that do not.
	held   tally
	broken int
	// slipped counts the runs in which a call that failed did not keep it.
	slipped int
}

// against returns the evidence of the runs that hold, out of all that bear on a rule.
func against(all, held tally) evidence {
	return evidence{held, max(0, all.Runs-held.Runs), max(0, all.Attempts-held.Attempts)}
}

// except returns the evidence of all the runs that bear on a rule, of which some break it.
func except(all, broken tally) evidence {
	all.Runs -= broken.Runs
	all.Witnesses = slices.DeleteFunc(slices.Clone(all.Witnesses), func(w uint64) bool { return slices.Contains(broken.Witnesses, w) })
	return evidence{all, broken.Runs, broken.Attempts}
}

func (e evidence) plus(f evidence) evidence {
	return evidence{e.held.plus(f.held), e.broken + f.broken, e.slipped + f.slipped}
}

// within reports whether the exceptions are at most a share of the runs.
func (e evidence) within(share float64) bool {
	return float64(e.broken) <= share*float64(e.held.Runs+e.broken)
}

// pool tests one rule on a class of operations together, so that a rare one is
// covered by what the common ones show. It leaves out any that plainly goes
// against the rule, and returns no operations if the rest do not support it.
func pool(ops []string, minRuns int, share float64, of func(op string) evidence) (members []string, total evidence) {
	for _, own := range []float64{min(2*share, ownTolerance), share} {
		members, total = nil, evidence{}
		for _, op := range ops {
			if e := of(op); e.within(own) || e.broken == 1 && e.held.Runs >= 2 {
				members, total = append(members, op), total.plus(e)
			}
		}
		if total.held.Runs >= minRuns && total.within(share) {
			return members, total
		}
	}
	return nil, total
}

// mined adds a rule on some operations. Where good runs made failed calls against it, it spares such calls.
func (l *learner) mined(r contracts.Rule, on []string, e evidence) {
	r.Origin, r.On, r.Support = contracts.OriginMined, operation.Patterns(on...), e.held.support(e.broken)
	// A wrong id or state is what tools themselves refuse, and trying one is how an agent finds out.
	r.SparesFailed = r.SparesFailed || e.slipped > 0 || r.Kind == contracts.RuleSeen || r.Kind == contracts.RuleCondition
	l.Rules = append(l.Rules, r)
}

// rulesOn returns the mined rules of a kind on an operation.
func (l *learner) rulesOn(op string, k contracts.RuleKind) []contracts.Rule {
	return slices.DeleteFunc(slices.Clone(l.Rules), func(r contracts.Rule) bool {
		return r.Kind != k || !isOn(&r, op)
	})
}

// describedWith reports whether the description of a declared tool has a word in some form.
func (l *learner) describedWith(op, word string) bool {
	tool := l.Catalog.Tool(op)
	return tool != nil && strings.Contains(strings.ToLower(tool.Description), word)
}

// verbOf returns the first word of an operation's name.
func verbOf(op string) string { return append(operation.Words(op), "")[0] }

// extendToNewWrites carries over to tools that no run has used what holds for the writes
// that runs did use. Where tools are declared, all of them are known and covered already.
func (l *learner) extendToNewWrites() {
	if len(l.Catalog.Declared()) > 0 {
		return
	}
	for i := range l.Rules {
		r := &l.Rules[i]
		arg, _, _ := strings.Cut(r.Arg, ".")
		if r.Key != nil {
			arg = r.Key.Arg
		}
		// The class is the writes that have the rule's argument or, where it has none, that act on a record.
		class := slices.DeleteFunc(l.doers(), func(op string) bool {
			return arg != "" && l.Ops[op].param(arg) == nil || arg == "" && len(l.rulesOn(op, contracts.RuleSeen)) == 0
		})
		r.OnNewWrites = r.Kind != contracts.RuleAtMost && len(class) > 0 && (arg != "" || len(class) > 1) &&
			!slices.ContainsFunc(class, func(op string) bool { return !isOn(r, op) })
	}
}

func isOn(r *contracts.Rule, op string) bool {
	return slices.ContainsFunc(r.On, func(p contracts.Pattern) bool { return p.Operation == op })
}
