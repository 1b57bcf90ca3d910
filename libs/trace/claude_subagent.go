package trace

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
)

// fold returns the steps of a thread's live lines with the calls of its subagents among them: after
// the call that waited for the subagent or, if it ran in the background, in order of time.
func (s *claudeSession) fold(lines []*claudeLine) []step {
	r := readThread(lines)
	steps := make([]step, 0, len(r.events))
	var background []step
	for i, own := range r.done().steps {
		// Timestamps are RFC 3339 in UTC, so they sort as text.
		for len(background) > 0 && background[0].time <= own.time {
			steps, background = append(steps, background[0]), background[1:]
		}
		steps = append(steps, own)
		subagent := s.startedBy(own.event, r.launches[i].agent)
		if subagent == nil {
			continue
		}
		live := subagent.live()
		subagent.lines, subagent.folded = nil, true
		calls := callsOf(s.fold(live), &steps[len(steps)-1].usage)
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
