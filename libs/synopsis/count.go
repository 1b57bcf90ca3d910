package synopsis

import (
	"github.com/skillwright/skillwright/contracts"
)

// Count returns a synopsis without misfits or examples, for a caller that has all the verdicts.
func Count(verdicts []contracts.Verdict) contracts.Synopsis {
	s := contracts.Synopsis{Steps: map[string]int{}, Rules: map[string]int{}, Misfits: map[string]int{}, Guardrails: map[string]contracts.Activity{}}
	for i := range verdicts {
		count(&s, &verdicts[i])
	}
	return s
}

func count(s *contracts.Synopsis, v *contracts.Verdict) {
	s.Runs.Add(v.Outcome)
	if v.Good() {
		s.Good++
	}
	if v.Conforms {
		s.Conforming++
	}
	if v.Fits {
		s.Fitting++
	}
	if v.Outcome == contracts.OutcomeSuccess && v.BreaksStated() {
		s.Contrary++
	}
	steps, rules := map[string]bool{"": true}, map[string]bool{}
	for _, d := range v.Findings {
		if !steps[d.Step] {
			s.Steps[d.Step]++
		}
		if !rules[d.Rule] {
			s.Rules[d.Rule]++
		}
		steps[d.Step], rules[d.Rule] = true, true
	}
	for _, name := range v.Guardrails {
		a := s.Guardrails[name]
		a.Runs.Add(v.Outcome)
		s.Guardrails[name] = a
	}
	for f := range v.Fired() {
		a := s.Guardrails[f.Guardrail]
		a.Firings++
		s.Guardrails[f.Guardrail] = a
	}
}
