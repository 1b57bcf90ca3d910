package trace

import (
	"errors"
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// anthropicFormat is the bodies of requests to the Messages API and of their responses, in the order in which they were sent.
var anthropicFormat = format{
	name: "Anthropic messages",
	recognises: func(rec record) bool {
		isRun := rec.has("id") || rec.has("reward") || rec.has("usage")
		return isResponse(rec) || rec.has("messages") && rec.has("model") && rec.has("max_tokens") && !isRun
	},
	open: func() transcript { return new(bodies) },
}

// A request and its response may also be two files whose names end so.
const (
	requestSuffix  = ".request.json"
	responseSuffix = ".response.json"
)

func isResponse(rec record) bool {
	return rec.str("type") == "message" && rec.str("role") == "assistant" && rec.has("content")
}

// bodies gathers conversations. Each request repeats its conversation so far, and only the responses have usage.
type bodies struct {
	series
	// answered says that the last request has had its response.
	answered bool
}

func (x *bodies) add(rec record) error {
	if isResponse(rec) {
		return x.addResponse(rec)
	}
	var messages []message
	if err := rec.unmarshal(&messages, "messages"); err != nil {
		return err
	}
	if len(messages) == 0 {
		return errors.New("the request has no messages")
	}
	var c conversation
	spent, err := c.addChat(messages)
	if err != nil {
		return err
	}
	if !x.answered || !extends(c.events, x.current().events) {
		x.begin("")
	}
	d := x.current()
	d.conversation, x.answered = c, false
	d.spend(spent)
	for i, e := range d.events {
		d.steps[i].prompt = e.Kind == contracts.EventUser
	}
	return nil
}

func (x *bodies) addResponse(rec record) error {
	var m message
	if err := rec.unmarshal(&m); err != nil {
		return err
	}
	d := x.current()
	spent, err := d.addChat([]message{m})
	d.spend(spent)
	x.answered = true
	return err
}

// extends reports whether some events go on from earlier ones, whose last calls may have had no results yet.
func extends(events, earlier []contracts.Event) bool {
	return len(events) >= len(earlier) && slices.EqualFunc(events[:len(earlier)], earlier, func(a, b contracts.Event) bool {
		return a.Kind == b.Kind && a.Text == b.Text && a.Name == b.Name
	})
}
