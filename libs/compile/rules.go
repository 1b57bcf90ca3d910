package compile

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/mine"
	"github.com/skillwright/skillwright/libs/rule"
)

// rules returns the stated rules and then the mined ones that add to them, less those turned off.
func (d *Draft) rules(lessons *mine.Lessons) []contracts.Rule {
	var rules []contracts.Rule
	for _, r := range slices.Concat(d.procedure.Rules, lessons.Rules) {
		r.ID = rule.ID(r)
		if r.Origin == contracts.OriginStated {
			r.Support = statedSupport(&r, lessons)
		}
		// What the author has turned off does not come back as a mined rule.
		restated := r.Origin == contracts.OriginMined && slices.ContainsFunc(d.procedure.Rules, func(stated contracts.Rule) bool { return implies(&stated, &r) })
		if !restated && !d.isOff(&r) && !slices.ContainsFunc(rules, func(kept contracts.Rule) bool { return kept.ID == r.ID || misreads(&r, &kept) }) {
			rules = append(rules, r)
		}
	}
	return rules
}

func (d *Draft) isOff(r *contracts.Rule) bool {
	return slices.ContainsFunc(d.config.Rules.Off, func(id string) bool {
		return id == r.ID || id == r.Step || id == r.Clause || id == offMined && r.Origin == contracts.OriginMined
	})
}

// misreads reports whether a rule from the text wants the opposite order of one that is kept, so that no run could keep both.
func misreads(r, kept *contracts.Rule) bool {
	return r.Kind == contracts.RuleBefore && kept.Kind == contracts.RuleBefore && r.Key == nil && !strings.HasPrefix(r.Clause, configClause) &&
		includes(kept.On, r.Needs) && includes(r.On, kept.Needs)
}

// implies reports whether a stated rule already says what a mined one says about order.
func implies(stated, mined *contracts.Rule) bool {
	if mined.Kind == contracts.RuleUserTurn {
		// A step says exactly where the user is asked.
		return stated.Kind == mined.Kind && stated.Step != "" && includes(stated.On, mined.On)
	}
	sameKind := stated.Kind == mined.Kind && mined.Kind == contracts.RuleBefore && mined.Key == nil ||
		mined.Kind == contracts.RuleMust && (stated.Kind == contracts.RuleMust || stated.Kind == contracts.RuleEvidence)
	return sameKind && includes(stated.Needs, mined.Needs) && includes(stated.On, mined.On)
}

func includes(all, some []contracts.Pattern) bool {
	return !slices.ContainsFunc(some, func(p contracts.Pattern) bool {
		return !slices.ContainsFunc(all, func(q contracts.Pattern) bool { return q.Operation == p.Operation })
	})
}

// statedSupport returns the runs that put a stated rule to the test. Every good run keeps it.
func statedSupport(r *contracts.Rule, lessons *mine.Lessons) *contracts.Support {
	patterns := r.On
	if len(patterns) == 0 {
		patterns = r.Needs
	}
	var best *contracts.Support
	for _, p := range patterns {
		if op := lessons.Ops[p.Operation]; op != nil && op.Support != nil && r.Kind != contracts.RuleNever && (best == nil || op.Support.Runs > best.Runs) {
			best = op.Support
		}
	}
	return best
}
