package contracts

import "github.com/go-json-experiment/json/jsontext"

// Limits bound one run. A run that reaches one ends as failed.
type Limits struct {
	// Steps counts the states that the run enters, and each call and reply of an agent.
	Steps int `json:"steps"`
	// Millis is working time. The time for which a run is parked does not count.
	Millis int64 `json:"millis"`
	Tokens int64 `json:"tokens"`
}

// DefaultLimits returns the limits of a run whose user has set none.
func DefaultLimits() Limits { return Limits{Steps: 1000, Millis: 30 * 60 * 1000, Tokens: 2_000_000} }

// A StepOutcome is what came of one task of a run. Its values are real, and not redacted.
type StepOutcome struct {
	// Text is a tool's result, a model's reply or the user's answer.
	Text string `json:"text,omitzero"`
	// Failed says that a tool reported failure.
	Failed bool `json:"failed,omitzero"`
	// Error says why the task could not be done at all.
	Error string `json:"error,omitzero"`
	// Calls are those that an agent asks for.
	Calls  []AgentCall `json:"calls,omitempty"`
	Usage  Usage       `json:"usage,omitzero"`
	Millis int64       `json:"millis,omitzero"`
}

// An AgentCall is a tool call that a model has asked for.
type AgentCall struct {
	ID   string         `json:"id"`
	Name string         `json:"name"`
	Args jsontext.Value `json:"args"`
}
