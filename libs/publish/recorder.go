package publish

import (
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
)

// A Recorder collects one run. Its zero value is ready, and it is safe for concurrent use.
type Recorder struct {
	mu     sync.Mutex
	events []contracts.Event
	usage  contracts.Usage
}

// User records what the user said.
func (r *Recorder) User(text string) { r.add(contracts.Event{Kind: contracts.EventUser, Text: text}) }

// Assistant records what the agent said.
func (r *Recorder) Assistant(text string) {
	r.add(contracts.Event{Kind: contracts.EventAssistant, Text: text})
}

// Tool records a finished call. Its args are JSON as the model wrote it, and are kept
// as text if they are not valid. If err is not nil the call failed, and err ends its result.
func (r *Recorder) Tool(name, args, result string, err error) {
	e := contracts.Event{Kind: contracts.EventTool, Name: name, Args: jsontext.Value(args), Result: result}
	if !e.Args.IsValid() {
		e.Args, _ = jsontext.AppendQuote(nil, args) // The only error is for invalid UTF-8, which has been replaced.
	}
	if err != nil {
		e.Error, e.Result = true, strings.TrimPrefix(result+"\n"+err.Error(), "\n")
	}
	r.add(e)
}

// Tokens adds the cost of a model's reply. The input includes what was read from or written to a prompt cache.
func (r *Recorder) Tokens(input, output int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.usage.InputTokens += input
	r.usage.OutputTokens += output
}

// Trace returns the run so far. Its secrets are not yet redacted.
func (r *Recorder) Trace(id string, outcome contracts.Outcome) *contracts.Trace {
	r.mu.Lock()
	defer r.mu.Unlock()
	return &contracts.Trace{Format: contracts.TraceFormat, ID: id, Outcome: outcome, Events: slices.Clone(r.events), Usage: r.usage}
}

func (r *Recorder) add(e contracts.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, e)
}
