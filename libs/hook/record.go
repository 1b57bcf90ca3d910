package hook

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/redact"
	"github.com/skillwright/skillwright/libs/trace"
)

// maxResult is how much of a result is kept. A command's summary is at its end, so a longer one loses its middle.
const maxResult = 256 << 10

// record returns an event as a trace has it, redacted, or nil if a trace has no such event.
func (s *session) record(e *event) *contracts.Event {
	t := contracts.Trace{Events: make([]contracts.Event, 1)}
	switch e.kind {
	case prompted:
		t.Events[0] = contracts.Event{Kind: contracts.EventUser, Text: e.text}
	case stopping:
		t.Events[0] = contracts.Event{Kind: contracts.EventAssistant, Text: e.text}
	case proposed, finished:
		result := e.result
		if len(result) > maxResult {
			result = strings.ToValidUTF8(result[:maxResult/2]+"\n…\n"+result[len(result)-maxResult/2:], "")
		}
		t.Events[0] = contracts.Event{Kind: contracts.EventTool, Name: e.tool, Args: []byte(e.args), Result: result, Error: e.failed}
	default:
		return nil
	}
	trace.Redact(&t)
	conceal(&s.Secrets, &t.Events[0])
	return &t.Events[0]
}

// conceal replaces in a redacted event the secrets that other events have named.
func conceal(secrets *redact.Memory, e *contracts.Event) {
	if args := secrets.Apply(string(e.Args)); gjson.Valid(args) {
		e.Args = []byte(args)
	}
	e.Text, e.Result = secrets.Apply(e.Text), secrets.Apply(e.Result)
}
