package report

import "github.com/skillwright/skillwright/contracts"

// maxClauses limits each list of clauses that nothing enforces.
const maxClauses = 200

// A page is everything that the template shows.
type page struct {
	Name, Description string
	LongestRun        int
	Graph             graph
	Steps             []*step
	Rules             rules
	Programs          programs
	Operations        []contracts.Operation
	Findings          findings
	Runs              runs
	Tokens            *tokenSection
	Guardrails        guardrails

	Uncovered, Unobservable capped[*quote]
}

func newPage(s *source) *page {
	return &page{
		Name:         s.machine.Name,
		Description:  s.machine.Description,
		LongestRun:   s.check.LongestRun,
		Graph:        s.graph(),
		Steps:        s.listSteps(),
		Rules:        s.listRules(),
		Programs:     s.listPrograms(),
		Operations:   s.machine.Operations,
		Findings:     s.listFindings(),
		Runs:         s.runs(),
		Guardrails:   s.listGuardrails(),
		Uncovered:    first(maxClauses, s.quotes(s.check.Uncovered)),
		Unobservable: first(maxClauses, s.quotes(s.check.Unobservable)),
	}
}

// A capped list is the beginning of a longer one, and the number of items left out.
type capped[T any] struct {
	Shown []T
	More  int
}

func first[T any](n int, items []T) capped[T] {
	n = min(n, len(items))
	return capped[T]{items[:n], len(items) - n}
}

// of returns the same items as the start of a list of another length.
func (c capped[T]) of(total int) capped[T] { return capped[T]{c.Shown, total - len(c.Shown)} }

// Total is the length of the whole list.
func (c capped[T]) Total() int { return len(c.Shown) + c.More }

// A share is a number of runs out of all those replayed.
type share struct{ Part, Whole int }

// Percent is rounded so that it is 0 only for none of the runs and 100 only for all.
func (s share) Percent() int {
	switch s.Part {
	case 0:
		return 0
	case s.Whole:
		return 100
	}
	return min(max((100*s.Part+s.Whole/2)/max(s.Whole, 1), 1), 99)
}
