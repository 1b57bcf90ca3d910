package report

import (
	"cmp"
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// These limits keep the page small whatever the size of the archive.
const (
	maxTraces     = 40
	maxDeviations = 6 // of one trace
	maxMisfits    = 20
	maxExamples   = 3 // of one misfit
	openTraces    = 3 // shown unfolded
)

// runs is the account of the replay.
type runs struct {
	Total               int
	Conforming, Fitting share
	Deviating           capped[trace]
	Misfits             capped[*misfit]
}

// A trace is a run that broke a rule.
type trace struct {
	ID         string
	Outcome    contracts.Outcome
	Stated     bool
	Open       bool
	Deviations capped[deviation]
}

type deviation struct {
	Event   int
	Message string
	Origin  contracts.Origin
	Rule    link
	Clause  *quote
}

// A misfit is one way in which runs left the graph.
type misfit struct {
	Message  string
	Runs     int
	Examples []example
}

type example struct {
	Trace string
	Event int
}

func (s *source) runs() runs {
	verdicts := s.replay.Traces
	r := runs{Total: len(verdicts), Conforming: share{Whole: len(verdicts)}, Fitting: share{Whole: len(verdicts)}}
	for i := range verdicts {
		if verdicts[i].Conforms {
			r.Conforming.Part++
		}
		if verdicts[i].Fits {
			r.Fitting.Part++
		}
	}
	telling := first(maxTraces, mostTelling(verdicts))
	r.Deviating.More = telling.More
	for i, v := range telling.Shown {
		r.Deviating.Shown = append(r.Deviating.Shown, trace{v.ID, v.Outcome, v.BreaksStated(), i < openTraces, s.deviations(v)})
	}
	r.Misfits = first(maxMisfits, misfits(verdicts))
	return r
}

// mostTelling returns the verdicts that have findings. Those that are the first
// to break some rule lead, so that a common fault does not crowd out a rare
// one; after that, stated rules go before mined ones.
func mostTelling(verdicts []contracts.Verdict) []*contracts.Verdict {
	var novelStated, novelMined, stated, mined []*contracts.Verdict
	seen := map[string]bool{}
	for i := range verdicts {
		v, novel := &verdicts[i], false
		for _, d := range v.Findings {
			novel = novel || !seen[d.Rule]
			seen[d.Rule] = true
		}
		switch grave := v.BreaksStated(); {
		case novel && grave:
			novelStated = append(novelStated, v)
		case novel:
			novelMined = append(novelMined, v)
		case grave:
			stated = append(stated, v)
		case len(v.Findings) > 0:
			mined = append(mined, v)
		}
	}
	return slices.Concat(novelStated, novelMined, stated, mined)
}

func (s *source) deviations(v *contracts.Verdict) capped[deviation] {
	earliest := first(maxDeviations, v.Findings)
	list := capped[deviation]{More: earliest.More}
	for _, d := range earliest.Shown {
		shown := deviation{Event: d.Event, Message: d.Message, Origin: d.Origin, Rule: s.ruleLink(d.Rule)}
		if d.Quote != "" {
			shown.Clause = &quote{Place: place(d.File, d.Line), Text: d.Quote}
		}
		list.Shown = append(list.Shown, shown)
	}
	return list
}

// misfits groups the runs that left the graph by what was said of them, the largest group first.
func misfits(verdicts []contracts.Verdict) []*misfit {
	var groups []*misfit
	byMessage := map[string]*misfit{}
	for i := range verdicts {
		d := verdicts[i].Misfit
		if d == nil {
			continue
		}
		group := byMessage[d.Message]
		if group == nil {
			group = &misfit{Message: d.Message}
			byMessage[d.Message] = group
			groups = append(groups, group)
		}
		if group.Runs++; group.Runs <= maxExamples {
			group.Examples = append(group.Examples, example{verdicts[i].ID, d.Event})
		}
	}
	slices.SortStableFunc(groups, func(a, b *misfit) int { return cmp.Compare(b.Runs, a.Runs) })
	return groups
}
