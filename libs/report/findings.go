package report

import "github.com/skillwright/skillwright/contracts"

const (
	maxFindings = 100
	// A long counterexample keeps its start and its end, where the fault is.
	pathHead, pathTail = 6, 24
)

// findings are what the validator found, the gravest first.
type findings struct {
	capped[finding]
	Errors, Warnings int
}

type finding struct {
	*contracts.Finding
	Place string
	At    link
	// Counterexample is the path. An item without Href may stand for many states.
	Counterexample []link
}

func (s *source) listFindings() findings {
	var errs, warnings, notes []*contracts.Finding
	for i := range s.check.Findings {
		switch f := &s.check.Findings[i]; f.Severity {
		case contracts.SeverityError:
			errs = append(errs, f)
		case contracts.SeverityWarning:
			warnings = append(warnings, f)
		default:
			notes = append(notes, f)
		}
	}
	list := findings{Errors: len(errs), Warnings: len(warnings)}
	gravest := first(maxFindings, append(append(errs, warnings...), notes...))
	list.More = gravest.More
	for _, f := range gravest.Shown {
		list.Shown = append(list.Shown, finding{f, place(f.File, f.Line), s.stateLink(f.State), s.path(f.Path)})
	}
	return list
}

func (s *source) path(ids []string) []link {
	var links []link
	if skipped := len(ids) - pathHead - pathTail; skipped > 1 {
		links = append(s.path(ids[:pathHead]), link{Text: count(skipped, "more state")})
		ids = ids[pathHead+skipped:]
	}
	for _, id := range ids {
		links = append(links, s.stateLink(id))
	}
	return links
}
