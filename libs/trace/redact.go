package trace

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/redact"
)

// Redact replaces the secrets in a trace's texts, arguments and results by
// placeholders. It is idempotent. [Read], [Uses] and [Decode] have already applied it.
func Redact(t *contracts.Trace) {
	events := make([]*contracts.Event, len(t.Events))
	for i := range t.Events {
		events[i] = &t.Events[i]
	}
	redactEvents(new(redact.Redactor), events)
}

func redactEvents(r *redact.Redactor, events []*contracts.Event) {
	args := make([]string, len(events))
	texts := make([]*string, 0, 3*len(events))
	for i, e := range events {
		args[i] = string(e.Args)
		texts = append(texts, &e.Text, &args[i], &e.Result)
	}
	if !r.Together(texts...) {
		return
	}
	for i, e := range events {
		if args[i] != string(e.Args) {
			e.Args = jsontext.Value(args[i])
		}
	}
}
