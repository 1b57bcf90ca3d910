package trace

import (
	"slices"
	"strconv"

	"github.com/skillwright/skillwright/contracts"
)

// A draft is a session that is being built, in the order of its events.
type draft struct {
	conversation
	// Each event gets a step as soon as there is something to note about it. The event is filled in by done.
	session
	// early is what was spent before the first event.
	early contracts.Usage
}

// latest returns the step of the last event, or nil.
func (d *draft) latest() *step {
	if len(d.events) == 0 {
		return nil
	}
	d.steps = append(d.steps, make([]step, len(d.events)-len(d.steps))...)
	return &d.steps[len(d.steps)-1]
}

// prompt begins a turn.
func (d *draft) prompt(text, origin string) {
	d.user(text)
	s := d.latest()
	s.prompt, s.origin = true, origin
}

func (d *draft) spend(u contracts.Usage) {
	if s := d.latest(); s != nil {
		s.usage = s.usage.Plus(u)
	} else {
		d.early = d.early.Plus(u)
	}
}

// answer is finish for a client, in which a result may be a refusal or hold the words of the user.
func (d *draft) answer(a answer) (index int, ok bool) {
	if index, ok = d.finish(a); !ok {
		return 0, false
	}
	switch e := &d.events[index]; {
	case a.denied || e.Error && isRefusal(e.Result):
		e.Denied, e.Error = true, true
		if reason := reasonGiven(e.Result); reason != "" {
			d.user(reason)
		}
	case Answers(e):
		d.user(e.Result)
	}
	return index, true
}

// say adds what the agent said, unless that is nothing.
func (d *draft) say(text string) { d.assistant(text, nil) }

// nextID returns an id for the next call, where the recording pairs it with its result by other means.
func (d *draft) nextID() string { return "#" + strconv.Itoa(len(d.events)) }

// call adds a call, unless it lacks a name, and reports whether it did.
func (d *draft) call(c call) bool {
	if c.name != "" {
		d.assistant("", []call{c})
	}
	return c.name != ""
}

// done returns the session, once all results are known.
func (d *draft) done() session {
	if d.latest() != nil {
		d.steps[0].usage = d.steps[0].usage.Plus(d.early)
	}
	for i, e := range d.events {
		if d.steps[i].event = e; e.Kind == contracts.EventTool && !e.Error {
			d.steps[i].noteSkills()
		}
	}
	return d.session
}

// A series is the part of a transcript that holds sessions which follow one another.
type series struct{ drafts []*draft }

func (s *series) begin(id string) *draft {
	s.drafts = append(s.drafts, &draft{session: session{id: id}})
	return s.current()
}

// current returns the last session, which it begins if there is none.
func (s *series) current() *draft {
	if len(s.drafts) == 0 {
		return s.begin("")
	}
	return s.drafts[len(s.drafts)-1]
}

func (s *series) take(end bool) []session {
	n := len(s.drafts)
	if !end && n > 0 {
		n--
	}
	sessions := make([]session, n)
	for i := range n {
		sessions[i] = s.drafts[i].done()
	}
	s.drafts = slices.Delete(s.drafts, 0, n)
	return sessions
}
