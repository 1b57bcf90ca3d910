package mine

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// A Setting is what the skill itself contributes to learning. A summary is valid for one setting.
type Setting struct {
	Catalog *operation.Catalog
	// Required matches the actions that the text requires, in order.
	Required []operation.Matcher
	// Named reports whether the text names an operation in a step.
	Named func(op string) bool
	// Constants holds the code spans of the text, the only strings that can be learned as arguments.
	Constants map[string]bool
	// Mentions reports whether the text or a tool's description has a phrase.
	Mentions func(phrase string) bool
	// Clause returns the clause that speaks of an operation and has some words, or "".
	Clause func(op string, words ...string) string
	// Outdated, if it is set, reports whether the text on an operation has changed since the run was made.
	Outdated func(op string) bool
}

// maxPaired is how many of a run's operations are related to one another, which takes quadratic time and space.
const maxPaired = 20

// Add adds one good run, whose digest is given.
func (s *Summary) Add(setting *Setting, t *contracts.Trace, digest contracts.Digest) {
	o := observer{
		Setting: setting, outcome: t.Outcome,
		shown: map[fact]*showing{}, values: map[valued]*showing{}, firsts: map[try]int{},
		latest: map[string]*record{}, byKey: map[string][]keyedRecord{}, byListed: map[string][]keyedRecord{}, places: map[string][]contracts.Field{},
	}
	o.run, _ = strconv.ParseUint(digest.Short(), 16, 64) // A digest is hexadecimal.
	if _, wanted := s.placeOf(Sample{Run: o.run}); wanted {
		o.room = maxSampleSize
	}
	var call operation.Call
	driven := false
	for i := range t.Events {
		switch e := &t.Events[i]; {
		case e.Kind == contracts.EventUser:
			o.user(e.Text)
		case e.Kind == contracts.EventAssistant:
			o.dialogue.Assistant(e.Text)
		case !e.Denied:
			call.Reset(e.Name, string(e.Args))
			o.call(e.Name, &call, operation.ResultOf(e))
		}
		driven = driven || t.Events[i].Driven
	}
	o.op, o.failed = theEnd, false
	o.show(fact{Kind: called})
	o.order()
	o.lead(theEnd)
	s.longest = max(s.longest, o.clock)
	o.commit(s, driven)
}

// An observer gathers the facts of one run.
type observer struct {
	*Setting
	// run is the hash of the run, and request that of the user's first message.
	run, request uint64
	outcome      contracts.Outcome
	shown        map[fact]*showing
	values       map[valued]*showing
	// firsts holds how much of done was there at the first try of each kind.
	firsts map[try]int

	// op and failed describe the call being looked at.
	op     string
	failed bool

	clock    int
	dialogue rule.Dialogue
	// seen holds the words of the user and of results, and said those of the user alone.
	seen, said rule.Memory
	// done lists the operations that have succeeded, in the order of their first success.
	done   []string
	latest map[string]*record
	// byKey finds the latest results by the value of an argument, byListed the records in them by id, and places finds where results have shown a value.
	byKey, byListed map[string][]keyedRecord
	places          map[string][]contracts.Field
	// progress counts the required actions that are done.
	progress int
	// mending says that the next of them has failed, and that the run is putting that right.
	mending bool
	// previous is the latest result, until something has come after it.
	previous *record
	// sampled holds the calls of the run's sample, and room is how many more bytes that may take.
	sampled []SampledCall
	room    int
	// opening holds the turns of the sample, and awaited says that nothing has come after the last.
	opening []Turn
	awaited bool
}

// A showing counts the calls of one run that show a fact.
type showing struct {
	succeeded, failed int
	witness           uint64
}

type valued struct {
	fact
	value string
}

// A record is a successful call.
type record struct {
	op     string
	at     int
	fields []leaf
	// hash tells records apart, by the result and by what was asked for.
	hash uint64
}

type keyedRecord struct {
	*record
	arg string
}

func (o *observer) show(f fact) { o.witnessed(f, o.run) }

func (o *observer) witnessed(f fact, witness uint64) {
	f.Op = o.op
	count(o.shown, f, o.failed, witness)
}

func (o *observer) showValue(f fact, value string, witness uint64) {
	f.Op = o.op
	count(o.values, valued{f, value}, o.failed, witness)
}

func count[K comparable](into map[K]*showing, key K, failed bool, witness uint64) {
	s := into[key]
	if s == nil {
		s = &showing{witness: witness}
		into[key] = s
	}
	if failed {
		s.failed++
	} else {
		s.succeeded++
	}
}

func (o *observer) commit(s *Summary, driven bool) {
	if !driven {
		s.keep(Sample{o.run, o.sampled, o.opening})
		o.commitOrder(s)
	}
	for f, shown := range o.shown {
		if driven && f.Kind >= called {
			continue
		}
		if calls := o.shown[fact{Kind: called, Op: f.Op}]; f.Kind >= firstUniversal {
			shown.succeeded, shown.failed = shown.succeeded/max(calls.succeeded, 1), shown.failed/max(calls.failed, 1)
		}
		if t := shown.tally(); t.Runs+t.Attempts > 0 {
			s.counts[f] = s.counts[f].plus(t)
		}
	}
	for v, shown := range o.values {
		if !driven {
			s.spreadOf(v.fact).add(v.value, shown.tally())
		}
	}
}

func (s *showing) tally() tally {
	t := tally{Runs: min(s.succeeded, 1), Attempts: min(s.failed, 1)}
	if t.Runs > 0 {
		t.Witnesses = []uint64{s.witness}
	}
	return t
}

func (o *observer) user(text string) {
	o.clock++
	o.dialogue.User(o.clock, text)
	o.seen.Add(text)
	o.said.Add(text)
	o.sampleSaid(text)
	o.lead(nextUser)
	o.request = cmp.Or(o.request, hash(text))
	if o.dialogue.Answered > 0 {
		count(o.shown, fact{Kind: talks}, false, o.run)
	}
}

func (o *observer) call(tool string, call *operation.Call, result operation.Result) {
	for i, status := range call.Ran(result) {
		op := &call.Ops[i]
		o.op, o.failed = op.Name, status == operation.Failed
		if o.Catalog.IsFree(op.Name) && !o.Named(op.Name) {
			o.aid(tool, op, call.Args)
			continue
		}
		o.clock++
		var args []leaf
		if op.Shell {
			tool = operation.Shell
		} else if op.Name != operation.Edit {
			args = o.arguments(gjson.Parse(call.Args))
		}
		o.show(fact{Kind: used, A: tool, B: string(o.outcome)})
		o.show(fact{Kind: called})
		o.witnessed(fact{Kind: serves}, o.request)
		o.place(op, call.Args)
		o.order()
		o.turn()
		o.lookups(args)
		o.lead(op.Name)
		o.sampleThen(op, call.Args)
		if !o.failed {
			// The output of a script belongs to no one of its commands.
			o.succeeded(args, result.Text, len(call.Ops) == 1 && op.Name != operation.Edit)
		}
		if !o.failed && len(call.Ops) == 1 {
			o.sample(op, call.Args, result.Text)
		}
	}
	o.dialogue.Call()
	if !result.Failed {
		o.seen.Add(result.Text)
	}
}

// aid notes a free tool. No rule is mined on it, but a graph that is to do the work may need it.
func (o *observer) aid(tool string, op *operation.Op, args string) {
	if !op.Shell && op.Name != operation.Bookkeeping {
		o.show(fact{Kind: used, A: tool, B: string(o.outcome)})
		o.types(gjson.Parse(args))
	}
	if operation.Glance(op.Name) != "" && !o.mending {
		o.show(fact{Kind: glances, A: strconv.Itoa(o.progress)})
	}
}

// place notes where among the required actions a call came.
func (o *observer) place(op *operation.Op, args string) {
	switch {
	case o.progress == len(o.Required) || !o.Required[o.progress].Match(op, args):
		if !o.mending {
			o.show(fact{Kind: slot, A: strconv.Itoa(o.progress)})
		}
		return
	case o.failed:
		o.mending = operation.IsCheck(*op)
	default:
		o.progress, o.mending = o.progress+1, false
	}
	// A read that was made early is not made again.
	for o.progress < len(o.Required) && slices.ContainsFunc(o.done, func(name string) bool {
		early := operation.Op{Name: name, Shell: op.Shell}
		return o.Required[o.progress].Match(&early, "") && o.Catalog.Classify(early).Effect == contracts.EffectRead
	}) {
		o.progress++
	}
}

func (o *observer) turn() {
	if o.dialogue.Answered == 0 || o.dialogue.Asking() {
		return
	}
	o.show(fact{Kind: answered})
	var lookups []string
	consented := o.dialogue.Consented()
	for _, name := range o.done {
		switch {
		case o.latest[name].at <= o.dialogue.Answered:
		case o.Catalog.Classify(operation.Op{Name: name}).Effect == contracts.EffectWrite:
			consented = false // The yes is used up.
		default:
			lookups = append(lookups, name)
		}
	}
	if consented {
		return
	}
	for _, name := range lookups {
		o.show(fact{Kind: stale, A: name})
		o.show(fact{Kind: stale})
	}
}
