package trace

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
)

// fold returns the steps of a thread with the calls of its subagents among them: after
// the call that waited for the subagent or, if it ran in the background, in order of time.
func (s *claudeSession) fold(t *thread) []step {
	t.folded = true
	r := readThread(t)
	var steps, background []step
	for i, own := range r.steps {
		// Timestamps are RFC 3339 in UTC, so they sort as text.
		for len(background) > 0 && background[0].time <= own.time {
			steps, background = append(steps, background[0]), background[1:]
		}
		steps = append(steps, own)
		subagent := s.startedBy(own.event, r.launches[i].agent)
		if subagent == nil {
			continue
		}
		calls := callsOf(s.fold(subagent), &steps[len(steps)-1].usage)
		if r.launches[i].background {
			background = append(background, calls...)
			slices.SortStableFunc(background, func(a, b step) int { return strings.Compare(a.time, b.time) })
		} else {
			steps = append(steps, calls...)
		}
	}
	return append(steps, background...)
}

// startedBy returns the subagent that a call started, unless it has its place already.
// A call that was cut short has no result to name the agent, which is then known by its task.
func (s *claudeSession) startedBy(e contracts.Event, agent string) *thread {
	if t := s.threads[agent]; t != nil {
		if t.folded {
			return nil
		}
		return t
	}
	if e.Name != "Agent" && e.Name != "Task" || e.Denied {
		return nil
	}
	task := gjson.GetBytes(e.Args, "prompt").Str
	for _, t := range s.subagents {
		if !t.folded && (agent == "" || t.agent == "") && t.task() == task {
			return t
		}
	}
	return nil
}

// callsOf keeps only the calls of a subagent, whose messages are not to or from the user. All its usage is added to spent.
func callsOf(steps []step, spent *contracts.Usage) []step {
	for i := range steps {
		*spent, steps[i].usage = sum(*spent, steps[i].usage), contracts.Usage{}
	}
	return slices.DeleteFunc(steps, func(s step) bool { return s.event.Kind != contracts.EventTool })
}
