package guardrail

import (
	"iter"
	"sync"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// A Moment is what a guardrail is called with.
type Moment struct {
	Context *Context
	Action  *Action
}

// A filterRoom is the memory of a context's filters, which is more than most runs take themselves.
type filterRoom struct {
	heard [toldSize]byte
	shown [shownSize]byte
}

var filterRooms sync.Pool

// Moments yields each action of a recorded run, by the index of its event, with the context that it
// was proposed in. The context changes as the loop goes on, and must not be used after it.
func Moments(t *contracts.Trace, effects Effects) iter.Seq2[int, Moment] {
	return func(yield func(int, Moment) bool) {
		room, ok := filterRooms.Get().(*filterRoom)
		if !ok {
			room = new(filterRoom)
		}
		defer filterRooms.Put(room)
		c := newContext()
		c.Heard, c.Shown = room.heard[:0], room.shown[:0]
		for i := range t.Events {
			a := actionAt(t.Events, i, effects)
			if a != nil && !yield(i, Moment{&c, a}) {
				return
			}
			c.observe(&t.Events[i], a, fullMemory())
		}
	}
}

// actionAt returns the action that an event records, or nil. A message is a final answer if it ends the agent's turn.
func actionAt(events []contracts.Event, i int, effects Effects) *Action {
	switch e := &events[i]; {
	case e.Kind == contracts.EventTool:
		return newAction(contracts.Move{Tool: e.Name, Args: e.Args}, effects)
	case e.Kind == contracts.EventAssistant && (i+1 == len(events) || events[i+1].Kind == contracts.EventUser):
		return newAction(contracts.Move{Text: e.Text}, effects)
	}
	return nil
}

// observe takes an event into the context. The action is needed only for a call.
func (c *Context) observe(e *contracts.Event, a *Action, keep memory) {
	switch {
	case e.Kind == contracts.EventUser:
		c.hear(e.Text, keep)
	case e.Kind == contracts.EventAssistant:
		c.say(e.Text)
	case !e.Denied:
		c.finish(a, operation.ResultOf(e), keep)
	}
}
