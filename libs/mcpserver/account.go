package mcpserver

import "github.com/skillwright/skillwright/contracts"

// An account tells a client where a run of either kind stands.
type account struct {
	Run   contracts.RunID `json:"run"`
	Phase contracts.Phase `json:"phase" jsonschema:"done, failed and cancelled are ends. In any other phase, next says what to do."`
	State string          `json:"state,omitempty"`
	Step  int             `json:"step" jsonschema:"Give this back with an answer or a report, so that it cannot reach a later step."`
	Next  string          `json:"next,omitempty"`
	// Said is a question only in a whole run. A stepped run has its questions in its tasks.
	Said     string         `json:"said,omitempty" jsonschema:"A message or a question for the user."`
	Terminal string         `json:"terminal,omitempty"`
	Reason   string         `json:"reason,omitempty" jsonschema:"Why the run is parked, left its usual course, or stopped short."`
	Output   map[string]any `json:"output,omitempty"`

	// Usage is set for a whole run, and the rest for a stepped one.
	Usage       *contracts.Usage `json:"usage,omitempty"`
	Preamble    string           `json:"preamble,omitempty" jsonschema:"What holds for the whole run. It is given once."`
	Corrections []string         `json:"corrections,omitempty" jsonschema:"What the skill's rules have just refused."`
	Task        *task            `json:"task,omitempty"`
}
