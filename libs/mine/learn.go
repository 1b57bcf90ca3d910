package mine

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// Lessons are what some runs teach. But for the samples, they hold no value that is particular to one task.
type Lessons struct {
	// Runs counts the good runs; Talks says that the user answered the agent in one.
	Runs  int
	Talks bool
	// Longest is the most calls and user turns in one run.
	Longest int
	// Ops holds the operations that were declared or that enough runs used, by name.
	Ops map[string]*Op
	// Glances counts, for each free inspection that has a glance, the runs that made it in each slot.
	Glances map[string]map[int]int
	// Loose says that runs did other things too, each too seldom to learn.
	Loose bool
	// Gates lists what nearly every run does, in order. Any one operation of a gate will do.
	Gates [][]string
	// Rules are mined, and have no ids yet.
	Rules   []contracts.Rule
	Samples []Sample
}

// An Op is what is known of one operation.
type Op struct {
	contracts.Operation
	Tool string
	// Free marks a tool for reading or searching that any agent has.
	Free   bool
	Params []Param
	// Support is nil for a tool that was declared and never used.
	Support *contracts.Support
	// Slots lists after how many of the text's required actions runs used it unasked.
	Slots []int
	// After counts, for each operation, the runs in which it came before this one's first call.
	After map[string]int
	// Repeats counts the runs that used it more than once.
	Repeats int
	// Branches say what follows it, where its result decides that.
	Branches []Branch
}

// A Param is an argument, and where its values come from.
type Param struct {
	contracts.Param
	// Constant is its value, if that is always one that the skill's text gives.
	Constant string
	// Copies lists the places in a gate's results that it always copies, one for each operation of the gate.
	Copies []contracts.Field
	// Among lists the places in which its values were found, and Closed says that they were always found.
	Among  []contracts.Field
	Closed bool
	// Told says that in some run only the user had given its value.
	Told bool
}

// A Branch is a guard on a result, and the operation that follows when it holds.
type Branch struct {
	// If reads the variable Field, which stands for that field of the result.
	If, Field string
	// Next is "" for the end of the run.
	Next string
}

// A learner reads a summary.
type learner struct {
	*Setting
	*Summary
	Lessons
	// names lists the Ops that are not free, in order; about indexes the facts by kind and operation.
	names []string
	about map[fact][]fact
}

// Learn returns what the summarised runs teach.
func (s *Summary) Learn(setting *Setting) *Lessons {
	s.settle()
	l := &learner{Setting: setting, Summary: s, about: map[fact][]fact{}}
	for _, f := range slices.Concat(slices.Collect(maps.Keys(s.counts)), slices.Collect(maps.Keys(s.values))) {
		key := fact{Kind: f.Kind, Op: f.Op}
		l.about[key] = append(l.about[key], f)
	}
	for _, facts := range l.about {
		slices.SortFunc(facts, fact.compare)
	}
	l.Lessons = Lessons{Runs: l.runs(called, theEnd), Talks: l.runs(talks, "") > 0, Longest: s.longest, Samples: s.samples, Ops: map[string]*Op{}, Glances: map[string]map[int]int{}}
	l.operations()
	l.mineKeys()
	l.mineGates()
	l.mineOrder()
	l.mineConditions()
	l.mineSeen()
	l.mineTurns()
	l.mineLimits()
	l.extendToNewWrites()
	l.dataFlow()
	return &l.Lessons
}

// tally returns the count of the fact of some kind about an operation, with the given A, B, C and D.
func (l *learner) tally(k kind, op string, details ...string) tally {
	var d [4]string
	copy(d[:], details)
	return l.counts[fact{k, op, d[0], d[1], d[2], d[3]}]
}

func (l *learner) runs(k kind, op string, details ...string) int {
	return l.tally(k, op, details...).Runs
}

func (l *learner) facts(k kind, op string) []fact { return l.about[fact{Kind: k, Op: op}] }

// An operation that was not declared needs one successful run, or two whose outcome is unknown.
const (
	successWeight = 2
	minWeight     = 2
)

func (l *learner) operations() {
	for key := range l.about {
		switch key.Kind {
		case used:
			l.admit(key.Op)
		case glances:
			l.Glances[key.Op] = l.bySlot(glances, key.Op)
		}
	}
	for _, name := range l.Catalog.Declared() {
		l.admit(name)
	}
	l.names = slices.DeleteFunc(slices.Sorted(maps.Keys(l.Ops)), func(name string) bool { return l.Ops[name].Free })
}

func (l *learner) admit(name string) {
	op := &Op{After: map[string]int{}, Repeats: l.runs(repeated, name), Free: l.Catalog.IsFree(name) && !l.Named(name)}
	var uses tally
	weight := 0
	for _, f := range l.facts(used, name) {
		t := l.counts[f]
		if weight += t.Runs; f.B == string(contracts.OutcomeSuccess) {
			weight += (successWeight - 1) * t.Runs
		}
		uses, op.Tool = uses.plus(t), cmp.Or(op.Tool, f.A)
	}
	declared := l.Catalog.Tool(name)
	switch {
	case declared != nil:
		op.Tool = declared.Name
	case l.Named(name):
	case weight < minWeight, name == operation.Shell, op.Tool == operation.Shell && l.mayBeOneTasks(name, uses.Runs):
		l.Loose = l.Loose || uses.Runs > 0 && !op.Free
		return
	}
	if uses.Runs > 0 {
		op.Support = uses.support(0)
	}
	op.Operation = l.effectOf(operation.Op{Name: name, Shell: op.Tool == operation.Shell})
	op.Params = l.params(name, declared)
	op.Slots = slices.Sorted(maps.Keys(l.bySlot(slot, name)))
	for _, f := range l.facts(after, name) {
		op.After[f.A] = l.runs(after, name, f.A)
	}
	l.Ops[name] = op
}

// bySlot counts the runs that show facts of some kind about an operation, where there are any.
func (l *learner) bySlot(k kind, op string) map[int]int {
	runs := map[int]int{}
	for _, f := range l.facts(k, op) {
		if n, _ := strconv.Atoi(f.A); l.counts[f].Runs > 0 {
			runs[n] = l.counts[f].Runs
		}
	}
	return runs
}

// mayBeOneTasks reports whether a command's very name may belong to one task.
func (l *learner) mayBeOneTasks(name string, runs int) bool {
	return !l.Mentions(name) && (runs < 2 && !operation.IsKnown(name) || digits(name) > 1 && len(l.tally(serves, name).Witnesses) < 2)
}

// minEffectRuns is how many runs must show an effect that nothing else tells.
const minEffectRuns = 2

func (l *learner) effectOf(op operation.Op) contracts.Operation {
	known := l.Catalog.Classify(op)
	switch {
	case known.Effect != contracts.EffectUnknown || op.Shell:
	case l.runs(changes, op.Name) >= minEffectRuns && 2*l.runs(changes, op.Name) >= l.runs(called, op.Name):
		known.Effect, known.Reason = contracts.EffectWrite, "in the traces, its result shows a record changed"
	case l.runs(supplies, op.Name) >= minEffectRuns && 4*l.runs(supplies, op.Name) >= l.runs(called, op.Name):
		known.Effect, known.Reason = contracts.EffectRead, "in the traces, its results supply later calls and show no change"
	case l.runs(changes, op.Name) == 0 && len(l.facts(gives, op.Name)) >= 3 && l.precedesOnKey(op.Name):
		known.Effect, known.Reason = contracts.EffectRead, "in the traces, it shows a record that later calls act on"
	}
	return known
}

// precedesOnKey reports whether, in most of an operation's runs, another is later called on the same record.
func (l *learner) precedesOnKey(op string) bool {
	runs := 0
	for f, t := range l.counts {
		if f.Kind == keyed && f.A == op {
			runs += t.Runs
		}
	}
	return runs >= minEffectRuns && 2*runs >= l.runs(called, op)
}

// params returns an operation's arguments: as declared, or else as the runs used them.
func (l *learner) params(op string, declared *contracts.Tool) []Param {
	var params []Param
	if declared != nil {
		for _, p := range declared.Params {
			params = append(params, Param{Param: p})
		}
		return params
	}
	for _, f := range l.facts(takes, op) {
		switch last, t := len(params)-1, contracts.Type(f.B); {
		case l.counts[f].Runs == 0:
		case last < 0 || params[last].Name != f.A:
			required := l.runs(has, op, f.A) == max(1, l.runs(called, op)) && t != contracts.TypeAny
			params = append(params, Param{Param: contracts.Param{Name: f.A, Type: t, Required: required}})
		default:
			params[last].Type = contracts.TypeAny
		}
	}
	for i := range params {
		// Whole numbers so far are no promise of whole numbers.
		if params[i].Type == contracts.TypeInteger {
			params[i].Type = contracts.TypeNumber
		}
	}
	return params
}

// doers lists the operations that rules can be mined on: all that are not reads.
func (l *learner) doers() []string {
	return slices.DeleteFunc(slices.Clone(l.names), func(name string) bool {
		return l.Ops[name].Effect == contracts.EffectRead || operation.IsIncidental(name)
	})
}

func (op *Op) param(name string) *Param {
	if i := slices.IndexFunc(op.Params, func(p Param) bool { return p.Name == name }); i >= 0 {
		return &op.Params[i]
	}
	return nil
}
