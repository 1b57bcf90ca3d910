package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/synopsis"
)

// These limits keep the page small whatever the size of the archive.
const (
	maxDeviations = 6 // of one trace
	maxMisfits    = 20
	openTraces    = 3 // shown unfolded
)

// runs is the account of the replay.
type runs struct {
	Total               int
	Conforming, Fitting share
	Deviating           capped[trace]
	// Misfits holds the commonest, and OtherMisfits counts the runs that have none of them.
	Misfits      []*misfit
	OtherMisfits int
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
	r := runs{Total: s.replay.Runs.Total(), Conforming: s.share(s.replay.Conforming), Fitting: s.share(s.replay.Fitting)}
	telling := first(synopsis.Deviating, mostTelling(s.examples)).of(r.Total - s.replay.Conforming)
	r.Deviating.More = telling.More
	for i, v := range telling.Shown {
		r.Deviating.Shown = append(r.Deviating.Shown, trace{v.ID, v.Outcome, v.BreaksStated(), i < openTraces, s.deviations(v)})
	}
	r.Misfits, r.OtherMisfits = first(maxMisfits, s.misfits()).Shown, r.Total-s.replay.Fitting
	for _, group := range r.Misfits {
		r.OtherMisfits -= group.Runs
	}
	return r
}

func (s *source) share(runs int) share { return share{runs, s.replay.Runs.Total()} }

func byID(examples map[contracts.Digest]contracts.Verdict) (verdicts []contracts.Verdict) {
	for _, digest := range slices.Sorted(maps.Keys(examples)) {
		verdicts = append(verdicts, examples[digest])
	}
	slices.SortStableFunc(verdicts, func(a, b contracts.Verdict) int { return cmp.Compare(a.ID, b.ID) })
	return verdicts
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
func (s *source) misfits() []*misfit {
	var groups []*misfit
	byMessage := map[string]*misfit{}
	for _, v := range s.examples {
		d := v.Misfit
		if d == nil || s.replay.Misfits[d.Message] == 0 {
			continue
		}
		group := byMessage[d.Message]
		if group == nil {
			group = &misfit{Message: d.Message, Runs: s.replay.Misfits[d.Message]}
			byMessage[d.Message] = group
			groups = append(groups, group)
		}
		if len(group.Examples) < synopsis.PerMisfit {
			group.Examples = append(group.Examples, example{v.ID, d.Event})
		}
	}
	slices.SortStableFunc(groups, func(a, b *misfit) int { return cmp.Compare(b.Runs, a.Runs) })
	return groups
}
