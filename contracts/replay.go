package contracts

import "iter"

// A Replay is the account of some traces against one machine.
type Replay struct {
	Traces []Verdict `json:"traces"`
	// Steps has an entry for each step of the machine, in order.
	Steps []Tally `json:"steps"`
	// Rules has an entry for each rule that was broken, the most broken first.
	Rules []Tally `json:"rules"`
}

// A Verdict is the account of one trace.
type Verdict struct {
	ID      string  `json:"id"`
	Outcome Outcome `json:"outcome"`
	// Conforms says that the trace breaks no rule.
	Conforms bool `json:"conforms"`
	// Fits says that the graph can follow it; Misfit says where it could not.
	Fits     bool        `json:"fits"`
	Misfit   *Deviation  `json:"misfit,omitzero"`
	Findings []Deviation `json:"findings"`
	// Reproduced says that driving the graph with the trace's answers made the trace's writes, and
	// Unreproduced why it did not. Both are set only where that was tried.
	Reproduced   *bool  `json:"reproduced,omitzero"`
	Unreproduced string `json:"unreproduced,omitzero"`
	// Guardrails names the guardrails that would have stepped in, and Firings says where and how.
	Guardrails []string `json:"guardrails"`
	Firings    []Firing `json:"firings,omitempty"`
}

// MisfitNoState begins the message of a misfit that names an operation which the machine lacks.
const MisfitNoState = "the graph has no state for "

// BreaksStated reports whether the trace breaks a stated rule.
func (v *Verdict) BreaksStated() bool {
	for i := range v.Findings {
		if v.Findings[i].Origin == OriginStated {
			return true
		}
	}
	return false
}

// Good reports whether the trace is one to learn from: it did not fail and breaks no stated rule.
func (v *Verdict) Good() bool { return v.Outcome != OutcomeFailure && !v.BreaksStated() }

// Fired yields the firings, but for those in which a guardrail abstained.
func (v *Verdict) Fired() iter.Seq[*Firing] {
	return func(yield func(*Firing) bool) {
		for i := range v.Firings {
			if f := &v.Firings[i]; f.Kind != FiringAbstained && !yield(f) {
				return
			}
		}
	}
}

// A Deviation is a place where a trace breaks a rule or leaves the graph.
type Deviation struct {
	// Event is an index into the trace's events, from 0.
	Event   int    `json:"event"`
	Message string `json:"message"`
	Rule    string `json:"rule,omitzero"`
	Origin  Origin `json:"origin,omitzero"`
	Step    string `json:"step,omitzero"`
	// File, Line and Quote give the clause behind the rule.
	File  string `json:"file,omitzero"`
	Line  int    `json:"line,omitzero"`
	Quote string `json:"quote,omitzero"`
}

// A Tally counts the traces that deviate at one step, or from one rule.
type Tally struct {
	// ID is the id of the step or the rule, and Title says it in words.
	ID    string `json:"id"`
	Title string `json:"title"`
	File  string `json:"file,omitzero"`
	Line  int    `json:"line,omitzero"`
	// Observable is false for a step that no rule watches.
	Observable bool `json:"observable"`
	Deviating  int  `json:"deviating"`
}
