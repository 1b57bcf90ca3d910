package trace

import (
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// A session is the steps of one conversation or, if that is long, of some of its turns.
type session struct {
	// id is empty if the recording has none, and outcome if it is unknown.
	id      string
	outcome contracts.Outcome
	steps   []step
	// delegated marks a subagent's session. Its work is part of a use, and never one of its own.
	delegated bool
	// partial says that the next session goes on with this one, from the start of a turn.
	partial bool
}

// A step is an event of a session, with what is needed to cut the session into uses.
type step struct {
	event contracts.Event
	usage contracts.Usage
	// time is that of the record that the event began in. Origin identifies the record, if a copy of it can be told.
	time, origin string
	// prompt marks the user's message that begins a turn, unlike an answer within one.
	prompt bool
	// starts names the skills that the step loads, and byReading says that it only opened their files.
	starts    []string
	byReading bool
	// edits names the skills whose text the step changes.
	edits []string
}

// noteSkills records what a call that did not fail does to skills.
func (s *step) noteSkills() {
	if name := skillInvoked(s.event.Name, s.event.Args); name != "" {
		s.starts = []string{name}
	}
	read, edited := entriesTouched(s.event.Name, s.event.Args)
	for _, entry := range read {
		s.starts, s.byReading = append(s.starts, skillAt(entry)), true
	}
	for _, entry := range edited {
		s.edits = append(s.edits, skillAt(entry))
	}
}

// callsOf keeps only the calls of a subagent, whose messages are not to or from the user. All its usage is added to spent.
func callsOf(steps []step, spent *contracts.Usage) []step {
	for i := range steps {
		*spent, steps[i].usage = spent.Plus(steps[i].usage), contracts.Usage{}
	}
	return slices.DeleteFunc(steps, func(s step) bool { return s.event.Kind != contracts.EventTool })
}

// settled returns how many of a long session's first items can be handed over: whole
// turns, up to about half of what is held, so that a rewind still finds what it undoes.
func settled[T any](items []T, isPrompt func(T) bool) int {
	n := len(items) / 2
	for n > 0 && !isPrompt(items[n]) {
		n--
	}
	return n
}
