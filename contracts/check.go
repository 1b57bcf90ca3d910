package contracts

// A Severity says how much a finding matters. Only errors fail a check.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityNote    Severity = "note"
)

// A Finding is something that a check has to say about a skill or a machine.
type Finding struct {
	Severity Severity `json:"severity"`
	// Code is stable, in kebab case, and listed in the manual.
	Code    string `json:"code"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitzero"`
	// State is the state of a machine that the finding is about.
	State string `json:"state,omitzero"`
	// Path is a counterexample: the states from the initial one on.
	Path []string `json:"path,omitempty"`
}

// A Check is the validator's account of a machine.
type Check struct {
	Findings []Finding `json:"findings"`
	// LongestRun counts the states on the longest run, the end state too. It is 0 where no bound was found.
	LongestRun int `json:"longest_run"`
	// Proved lists the rules that hold on every path. The stepper enforces the others.
	Proved []string `json:"proved"`
	// Unobservable lists the directive clauses that a state carries but no tool call can show.
	Unobservable []string `json:"unobservable"`
	// Uncovered lists the directive clauses that no state and no rule cites.
	Uncovered []string `json:"uncovered"`
}

// FirstError returns the first finding that fails a check, or nil.
func FirstError(findings []Finding) *Finding {
	for i := range findings {
		if findings[i].Severity == SeverityError {
			return &findings[i]
		}
	}
	return nil
}
