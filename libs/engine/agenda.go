package engine

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/rule"
)

// A verdict is the outcome of a judge's task: a label, what is written ahead for it, and the rest of a plan.
type verdict struct {
	Answer string                 `json:"answer"`
	Values map[string]guard.Value `json:"values,omitempty"`
	Then   []verdict              `json:"then,omitempty"`

	// hasGap says that a value is missing, and hasMenu that one is yet to be chosen. Two such verdicts may be alike, and mean different calls.
	hasGap, hasMenu bool
}

func readVerdict(reply gjson.Result) verdict {
	v := verdict{Answer: reply.Get(answerKey).Str}
	v.Values, _ = guard.FromJSON(reply.Get("values")).(map[string]guard.Value)
	for _, next := range reply.Get("then").Array() {
		v.Then = append(v.Then, readVerdict(next))
	}
	return v
}

func (v verdict) event() machine.Event { return machine.Event{Text: v.Answer, Values: v.Values} }

func (v verdict) same(other verdict) bool {
	return v.Answer == other.Answer && (len(v.Values)+len(other.Values) == 0 || guard.Equal(v.Values, other.Values))
}

// An agenda is what a judge has planned. A small model can list what a user
// has asked for, but loses count when it is asked after each action what is left.
type agenda struct {
	judge string
	left  []verdict
	// tried holds what has been taken from plans since the user last had a say in them, and failed says that some of it was not done.
	tried  []verdict
	failed bool
	// added says that the user has said more than yes since the judge was last asked, and acted that some plan's call has been made.
	added, acted bool
	// current is the label that was taken last, after so many events.
	current string
	events  int
}

func (r *Run) isPlanned(label string) bool {
	return r.effect.Plan != nil && slices.Contains(r.effect.Plan.Labels, label)
}

// take notes the verdict of the current judge, which has a plan.
func (r *Run) take(v verdict) {
	a := &r.agenda
	a.judge, a.left, a.current, a.events = r.effect.ID, v.Then, v.Answer, len(r.events)
	if r.isPlanned(v.Answer) {
		a.tried = append(a.tried, v)
	}
}

// planned returns the next verdict for the judge that the run has come to, if its plan
// has one. Whatever the user has said, but for the yes to a call, makes the plan void.
func (r *Run) planned() (verdict, bool) {
	a := &r.agenda
	if a.judge != r.effect.ID {
		return verdict{}, false
	}
	since := r.events[a.events:]
	switch {
	case slices.ContainsFunc(since, func(e contracts.Event) bool { return e.Name == a.current && !e.Error }):
		a.acted = a.acted || r.isPlanned(a.current)
		a.added = a.added || slices.ContainsFunc(since, func(e contracts.Event) bool { return e.Kind == contracts.EventUser && !rule.IsPlainYes(e.Text) })
	case slices.ContainsFunc(since, func(e contracts.Event) bool { return e.Kind == contracts.EventUser }):
		*a = agenda{acted: a.acted}
	default:
		a.failed = a.failed || r.isPlanned(a.current)
	}
	if len(a.left) == 0 {
		return verdict{}, false
	}
	next := a.left[0]
	next.Then = a.left[1:]
	return next, true
}

// admit makes one verdict of those that a model has listed. Only a plan's labels can follow one
// another, and none is tried twice unless the user may have asked for more. To abstain comes after them.
func (a *agenda) admit(judge *contracts.State, listed []verdict) verdict {
	if judge.Plan == nil {
		return listed[0]
	}
	var fresh []verdict
	last := verdict{Answer: judge.Plan.Done}
	for _, v := range listed {
		switch {
		case v.Answer == judge.Abstain, v.Answer == judge.Plan.Done && last.Answer != judge.Abstain:
			last = v
		case v.Answer == judge.Plan.Done, slices.ContainsFunc(fresh, v.same) && !v.hasGap:
		case slices.ContainsFunc(a.tried, v.same) && (!a.added || !v.hasGap && !v.hasMenu):
			if a.failed {
				last = verdict{Answer: judge.Abstain}
			}
		case slices.Contains(judge.Plan.Labels, v.Answer):
			fresh = append(fresh, v)
		case len(fresh) == 0:
			return v
		}
	}
	waits := func(v verdict) bool { return slices.Contains(judge.Plan.Last, v.Answer) }
	fresh = append(slices.DeleteFunc(slices.Clone(fresh), waits), slices.DeleteFunc(fresh, func(v verdict) bool { return !waits(v) })...)
	if len(fresh) == 0 || last.Answer == judge.Abstain {
		fresh = append(fresh, last)
	}
	fresh[0].Then = fresh[1:]
	return fresh[0]
}

// task says what a judge is to list, given the form of a list.
func (a *agenda) task(plan *contracts.Plan, form string) string {
	switch {
	case plan == nil:
		return "Give the one action that is to be taken next.\n" + form
	case len(a.tried) > 0 && !a.failed:
		return fmt.Sprintf("The actions that you listed are done. List any other that the user has asked for.\n%s\nIf there is none, reply {%q: [{%q: %q}]}.", form, actionsKey, actionKey, plan.Done)
	case a.acted:
		form = "Leave out those that are done already.\n" + form
	}
	return "List the actions that the user has asked for, in their order, and no others. One action covers all its items. " +
		"The look-ups and the confirmation that it needs will be made for you.\n" + form
}
