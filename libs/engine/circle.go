package engine

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// maxCircles is how often a judge may give a label that brings the run back to it with nothing new.
const maxCircles = 2

// A circling is a judge's latest choice. It keeps the judge from making one for ever, as a model at temperature 0 does
// while its prompt stays the same. That changes only what a model is asked, and not which replies a run takes.
type circling struct {
	label string
	// events counts those that came before it.
	events int
	// circles counts, for each label, the times that it has led to nothing since the run last learned something.
	circles map[string]int
}

func (r *Run) chose(label string) {
	if r.chosen == nil {
		r.chosen = map[string]circling{}
	}
	r.chosen[r.effect.ID] = circling{label, len(r.events), r.chosen[r.effect.ID].circles}
}

// noteCircle tells the judge that the run has come to if its last choice led to nothing new.
func (r *Run) noteCircle() {
	last, again := r.chosen[r.effect.ID]
	if !again || r.learnedSince(last.events) || r.unfolded > last.events {
		delete(r.chosen, r.effect.ID)
		return
	}
	if !slices.Contains(r.effect.Steady, last.label) {
		return
	}
	if last.circles == nil {
		last.circles = map[string]int{}
	}
	last.circles[last.label]++
	r.chosen[r.effect.ID] = last
	if _, explained := r.notes[len(r.events)]; !explained {
		r.note(fmt.Sprintf("%s brought nothing new: it is done already, or the results do not allow it. Choose something else.", last.label))
	}
}

// learnedSince reports whether the user has spoken since some event, or a call has had a result that it had not had before.
// Their words do not count if they led to a call that failed as it had before, or each yes would bring on the next try.
func (r *Run) learnedSince(from int) bool {
	isNew := func(e contracts.Event) bool {
		return !slices.ContainsFunc(r.events[:from], func(old contracts.Event) bool { return repeats(&e, &old) })
	}
	since := r.events[from:]
	failedAgain := slices.ContainsFunc(since, func(e contracts.Event) bool { return e.Error && !isNew(e) })
	return slices.ContainsFunc(since, func(e contracts.Event) bool {
		return e.Kind == contracts.EventUser && !failedAgain || e.Kind == contracts.EventTool && isNew(e)
	})
}

// repeats reports whether two events are the same call with the same result.
func repeats(a, b *contracts.Event) bool {
	return a.Name == b.Name && a.Result == b.Result && bytes.Equal(a.Args, b.Args)
}

// labels returns those that the current judge is offered. It can always abstain.
func (r *Run) labels() []string {
	circles := r.chosen[r.effect.ID].circles
	return slices.DeleteFunc(slices.Clone(r.effect.Labels), func(label string) bool { return circles[label] >= maxCircles && label != r.effect.Abstain })
}

// goesRound reports whether the machine's agent has just had a result from a tool that it had had from the same call before.
// It then does without a tool that only reads files, for one reply.
func (r *Run) goesRound(tool string) bool {
	own := r.events[r.agent.known:]
	if len(own) < 2 {
		return false
	}
	last := &own[len(own)-1]
	return last.Name == tool && slices.ContainsFunc(own[:len(own)-1], func(e contracts.Event) bool { return repeats(last, &e) })
}
