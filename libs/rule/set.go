// Package rule judges a run, event by event, against a machine's rules.
//
// A [Set] is the prepared rules and never changes. A [Ledger] is what one run
// has shown so far: it is incremental and serialisable. The stepper, replay
// and anything that watches a live agent keep one through the same calls, so
// they cannot disagree.
package rule

import (
	"errors"
	"fmt"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
)

// A Set is some rules, prepared for judging. It is safe for concurrent use.
type Set struct {
	rules   []rule
	watches []watch
	// byFamily finds the rules and watches that a call can concern; those of everyFamily concern any call.
	byFamily    map[string]*interest
	everyFamily interest
	// onNewWrites lists the rules that are also on the writes among the tools that are not listed.
	onNewWrites []int
	listed      map[string]bool
	// remembers says that some rule asks what has been seen.
	remembers bool
}

type rule struct {
	*contracts.Rule
	on        operation.Matcher
	condition *guard.Expr
	// needs, voidedBy, once and count are indexes of watches, or none.
	needs, voidedBy, once, count int
}

const none = -1

// A watch is a kind of call whose history some rules need. Rules share watches.
type watch struct {
	patterns []contracts.Pattern
	match    operation.Matcher
	// key is the argument, or the field of listed records, by which calls are told apart, if any.
	key contracts.Key
	// keepsRecords and keepsResults say how much of History.Records some rule reads.
	keepsRecords, keepsResults bool
}

// An interest lists rules and watches by index, in order and once each.
type interest struct{ rules, watches []int }

// MaxRules is the most rules that a Set may have.
const MaxRules = 5000

// NewSet prepares the rules of a machine that lists some operations, and refuses one that is malformed. It keeps the slice.
func NewSet(rules []contracts.Rule, listed []contracts.Operation) (*Set, error) {
	if len(rules) > MaxRules {
		return nil, fmt.Errorf("there are more than %d rules", MaxRules)
	}
	s := &Set{byFamily: map[string]*interest{}, listed: map[string]bool{}}
	for _, op := range listed {
		s.listed[op.Name] = true
	}
	for i := range rules {
		if err := s.add(&rules[i]); err != nil {
			return nil, fmt.Errorf("rule %s: %w", rules[i].ID, err)
		}
	}
	s.everyFamily.rules, s.everyFamily.watches = slices.Compact(s.everyFamily.rules), slices.Compact(s.everyFamily.watches)
	for _, in := range s.byFamily {
		in.rules = union(in.rules, s.everyFamily.rules)
		in.watches = union(in.watches, s.everyFamily.watches)
	}
	return s, nil
}

func (s *Set) add(spec *contracts.Rule) (err error) {
	if err := wellFormed(spec); err != nil {
		return err
	}
	r := rule{Rule: spec, count: none}
	if r.on, err = operation.NewMatcher(spec.On); err != nil {
		return err
	}
	var key contracts.Key
	if spec.Key != nil {
		key = *spec.Key
	}
	if r.needs, err = s.watch(spec.Needs, contracts.Key{Arg: key.Earlier(), Listed: key.Listed}); err != nil {
		return err
	}
	if r.voidedBy, err = s.watch(spec.VoidedBy, contracts.Key{}); err != nil {
		return err
	}
	if r.once, err = s.watch(spec.Once, contracts.Key{}); err != nil {
		return err
	}
	switch spec.Kind {
	case contracts.RuleCondition:
		if r.condition, err = guard.Parse(spec.If); err != nil {
			return err
		}
		s.watches[r.needs].keepsRecords, s.watches[r.needs].keepsResults = true, true
	case contracts.RuleAtMost:
		if r.count, err = s.watch(spec.On, contracts.Key{Arg: key.Arg}); err != nil {
			return err
		}
		s.watches[r.count].keepsRecords = true
	case contracts.RuleUserTurn:
		if r.count, err = s.watch(spec.On, contracts.Key{}); err != nil {
			return err
		}
	case contracts.RuleSeen:
		s.remembers = true
	}
	for _, p := range spec.On {
		in := s.interestOf(p)
		in.rules = append(in.rules, len(s.rules))
	}
	if spec.OnNewWrites {
		s.onNewWrites = append(s.onNewWrites, len(s.rules))
	}
	s.rules = append(s.rules, r)
	return nil
}

func wellFormed(r *contracts.Rule) error {
	on, needs := len(r.On) > 0, len(r.Needs) > 0
	var complete bool
	var wants string
	switch r.Kind {
	case contracts.RuleBefore:
		complete, wants = on && needs, "on and needs"
	case contracts.RuleCondition:
		complete, wants = on && needs && r.If != "", "on, needs and if"
	case contracts.RuleUserTurn, contracts.RuleNever:
		complete, wants = on, "on"
	case contracts.RuleSeen:
		complete, wants = on && r.Arg != "", "on and arg"
	case contracts.RuleAtMost:
		complete, wants = on && r.Max > 0, "on, and a max of 1 or more"
	case contracts.RuleMust:
		complete, wants = needs && !on, "needs, and no on"
	case contracts.RuleEvidence:
		complete, wants = needs && !on && r.Terminal != "", "needs and terminal, and no on"
	default:
		return fmt.Errorf("unknown kind %q: use before, condition, user_turn, seen, must, never, at_most or evidence", r.Kind)
	}
	switch {
	case !complete:
		return fmt.Errorf("a rule of kind %s takes %s", r.Kind, wants)
	case r.Key != nil && (r.Key.Arg == "" || !slices.Contains(keyedKinds, r.Kind)):
		return errors.New("a key names an argument, in a rule of kind before, condition or at_most")
	case len(r.VoidedBy) > 0 && len(r.On) > 0 && r.Kind != contracts.RuleBefore && r.Kind != contracts.RuleUserTurn:
		return errors.New("voided_by belongs in a rule of kind before, user_turn, must or evidence")
	case r.Origin != contracts.OriginStated && r.Origin != contracts.OriginMined:
		return errors.New("the origin is neither stated nor mined")
	}
	return nil
}

var keyedKinds = []contracts.RuleKind{contracts.RuleBefore, contracts.RuleCondition, contracts.RuleAtMost}

// watch returns the index of the watch on some patterns and a key, adding it if need be.
func (s *Set) watch(patterns []contracts.Pattern, key contracts.Key) (int, error) {
	if len(patterns) == 0 {
		return none, nil
	}
	same := func(w watch) bool { return w.key == key && slices.EqualFunc(w.patterns, patterns, samePattern) }
	if i := slices.IndexFunc(s.watches, same); i >= 0 {
		return i, nil
	}
	match, err := operation.NewMatcher(patterns)
	if err != nil {
		return none, err
	}
	for _, p := range patterns {
		in := s.interestOf(p)
		in.watches = append(in.watches, len(s.watches))
	}
	s.watches = append(s.watches, watch{patterns: patterns, match: match, key: key, keepsRecords: key.Arg != ""})
	return len(s.watches) - 1, nil
}

func samePattern(a, b contracts.Pattern) bool {
	return a.Operation == b.Operation && a.Matches == b.Matches && a.Unless == b.Unless && slices.Equal(a.With, b.With)
}

// interestOf returns the place where a pattern's rule or watch is listed.
func (s *Set) interestOf(p contracts.Pattern) *interest {
	if operation.IsWildcard(p.Operation) {
		return &s.everyFamily
	}
	family := operation.Family(p.Operation)
	if s.byFamily[family] == nil {
		s.byFamily[family] = new(interest)
	}
	return s.byFamily[family]
}

func (s *Set) interestIn(op *operation.Op) *interest {
	if in, ok := s.byFamily[operation.Family(op.Name)]; ok {
		return in
	}
	return &s.everyFamily
}

func union(a, b []int) []int {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}
