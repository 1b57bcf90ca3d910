package trace

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
)

// A call is a request for a tool, as it was recorded. Its id may be empty or used again.
type call struct {
	id, name string
	args     jsontext.Value
}

// An answer is a tool's result. Its id and name may be empty, and failed is nil where nothing was flagged.
type answer struct {
	id, name string
	text     string
	failed   *bool
	// denied says that the recording flags the call as stopped before it ran.
	denied bool
}

// A conversation builds events from messages, and pairs each result with its call.
type conversation struct {
	events []contracts.Event
	// byID holds a stack of indexes into events for each id of a call.
	byID map[string][]int
	// batch holds the latest calls that were made with no result or user's turn between them.
	batch       []int
	batchClosed bool
}

func (c *conversation) user(text string) {
	c.events = append(c.events, contracts.Event{Kind: contracts.EventUser, Text: text})
	c.batchClosed = true
}

func (c *conversation) assistant(text string, calls []call) {
	if strings.TrimSpace(text) != "" {
		c.events = append(c.events, contracts.Event{Kind: contracts.EventAssistant, Text: text})
	}
	if len(calls) == 0 {
		return
	}
	if c.byID == nil {
		c.byID = map[string][]int{}
	}
	if c.batchClosed {
		c.batch, c.batchClosed = nil, false
	}
	first := len(c.events)
	for _, call := range calls {
		c.batch = append(c.batch, len(c.events))
		c.events = append(c.events, contracts.Event{Kind: contracts.EventTool, Name: call.name, Args: argsOf(call.args), Unfinished: true})
	}
	// Pushed backwards, calls of one message that share an id are answered in their order.
	for i, call := range slices.Backward(calls) {
		c.byID[call.id] = append(c.byID[call.id], first+i)
	}
}

// finish gives a call its result and returns its index. A result that answers no open call is dropped.
func (c *conversation) finish(a answer) (index int, ok bool) {
	c.batchClosed = true
	if index, ok = c.openCall(a); ok {
		e := &c.events[index]
		e.Result, e.Unfinished = a.text, false
		if a.failed != nil {
			e.Error = *a.failed
		} else {
			e.Error = LooksFailed(a.text)
		}
	}
	return index, ok
}

// openCall finds the latest open call with the answer's id or, where
// either side has no ids, the first of the batch that the answer can be for.
func (c *conversation) openCall(a answer) (int, bool) {
	if a.id != "" {
		for stack := c.byID[a.id]; len(stack) > 0; {
			index := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if c.byID[a.id] = stack; c.events[index].Unfinished {
				return index, true
			}
		}
		if len(c.byID[""]) == 0 {
			return 0, false
		}
	}
	for len(c.batch) > 0 && !c.events[c.batch[0]].Unfinished {
		c.batch = c.batch[1:]
	}
	if len(c.batch) == 0 {
		return 0, false
	}
	named := slices.IndexFunc(c.batch, func(i int) bool {
		return c.events[i].Unfinished && (a.name == "" || c.events[i].Name == a.name)
	})
	return c.batch[max(named, 0)], true
}
