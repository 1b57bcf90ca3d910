package trace

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/redact"
)

// Redact replaces the secrets in a trace's texts, arguments and results by
// placeholders. It is idempotent. [Read] and [Decode] have already applied it.
func Redact(t *contracts.Trace) {
	args := make([]string, len(t.Events))
	texts := make([]*string, 0, 3*len(t.Events))
	for i := range t.Events {
		e := &t.Events[i]
		args[i] = string(e.Args)
		texts = append(texts, &e.Text, &args[i], &e.Result)
	}
	if !redact.Together(texts...) {
		return
	}
	for i := range t.Events {
		if args[i] != "" {
			t.Events[i].Args = jsontext.Value(args[i])
		}
	}
}
