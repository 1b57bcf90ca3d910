package contracts

// A Synopsis tells of any number of verdicts, in room that does not grow with them.
type Synopsis struct {
	Runs       Outcomes `json:"runs"`
	Good       int      `json:"good"`
	Conforming int      `json:"conforming"`
	Fitting    int      `json:"fitting"`
	// Contrary counts the runs that succeeded with a stated rule broken.
	Contrary int `json:"contrary"`
	// Steps and Rules count, by id, the runs that deviate from each.
	Steps map[string]int `json:"steps"`
	Rules map[string]int `json:"rules"`
	// Misfits counts the runs that left the graph, by what was said of them. It may leave out those that name an operation with no state.
	Misfits map[string]int `json:"misfits"`
	// Guardrails is keyed by name.
	Guardrails map[string]Activity `json:"guardrails"`
	// Examples holds a few verdicts for each of those counts, by the digest of the trace.
	Examples map[Digest]Verdict `json:"examples"`
}

// An Activity is what one guardrail would have done in some runs.
type Activity struct {
	// Runs counts those in which it stepped in.
	Runs Outcomes `json:"runs"`
	// Firings leaves out the times that it abstained.
	Firings int `json:"firings"`
}

// Outcomes counts runs by their outcome.
type Outcomes struct {
	Success int `json:"success"`
	Failure int `json:"failure"`
	Unknown int `json:"unknown"`
}

// Add counts a run.
func (o *Outcomes) Add(outcome Outcome) {
	switch outcome {
	case OutcomeSuccess:
		o.Success++
	case OutcomeFailure:
		o.Failure++
	default:
		o.Unknown++
	}
}

// Total returns the number of runs.
func (o Outcomes) Total() int { return o.Success + o.Failure + o.Unknown }
