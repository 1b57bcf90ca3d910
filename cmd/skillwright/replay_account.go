package main

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/synopsis"
)

// shownDeviations is how many deviations are listed under one step or rule without --verbose.
const shownDeviations = 20

// printReplay prints the deviations under their steps, those of no step under their rules, and then the totals.
func printReplay(p printer, m *contracts.Machine, sum *contracts.Replay, verbose bool) {
	if len(sum.Traces) == 0 {
		p.linef("found no runs of %s", m.Name)
		return
	}
	runs := count(len(sum.Traces), "run")
	where := func(t contracts.Tally) string {
		if t.File == "" {
			return m.Name
		}
		return position(path.Join(cmp.Or(m.Folder, m.Name), t.File), t.Line)
	}
	for i, t := range sum.Steps {
		if t.Deviating > 0 {
			p.linef("%s  step %d (%s) was skipped or failed in %d of %s", where(t), m.Steps[i].Number, t.Title, t.Deviating, runs)
			printDeviations(p, sum.Traces, verbose, func(d contracts.Deviation) bool { return d.Step == t.ID })
		}
	}
	for _, t := range sum.Rules {
		if r := m.Rules[slices.IndexFunc(m.Rules, func(r contracts.Rule) bool { return r.ID == t.ID })]; r.Step == "" {
			p.linef("%s  %s rule %s was broken in %d of %s: %s", where(t), r.Origin, t.ID, t.Deviating, runs, t.Title)
			printDeviations(p, sum.Traces, verbose, func(d contracts.Deviation) bool { return d.Rule == t.ID })
		}
	}
	printFirings(p, m, sum.Traces, verbose)
	for i, t := range sum.Steps {
		kept := fmt.Sprintf("%d/%d", len(sum.Traces)-t.Deviating, len(sum.Traces))
		if !t.Observable {
			kept = "-"
		}
		p.linef("%9s  step %d  %s", kept, m.Steps[i].Number, t.Title)
	}
	printTotals(p, sum.Traces, verbose)
}

func printDeviations(p printer, verdicts []contracts.Verdict, all bool, belongs func(contracts.Deviation) bool) {
	n, quoted := 0, ""
	for _, v := range verdicts {
		for _, d := range v.Findings {
			if !belongs(d) {
				continue
			}
			if n++; n > shownDeviations && !all {
				continue
			}
			if d.Quote != "" && d.Quote != quoted {
				quoted = d.Quote
				p.linef("  > %s", quoted)
			}
			p.linef("  %s, event %d: %s", v.ID, d.Event, d.Message)
		}
	}
	if n > shownDeviations && !all {
		p.linef("  and %d more (-v lists all)", n-shownDeviations)
	}
	p.linef("")
}

// shownFirings is how many firings of one guardrail are listed without --verbose.
const shownFirings = 3

func printFirings(p printer, m *contracts.Machine, verdicts []contracts.Verdict, all bool) {
	activity := synopsis.Count(verdicts).Guardrails
	for _, g := range m.Guardrails {
		firings := replay.Firings(g.Name, verdicts)
		if len(firings) == 0 {
			continue
		}
		p.linef("guardrail %s would have fired in %d of %s", g.Name, activity[g.Name].Runs.Total(), count(len(verdicts), "run"))
		for i, f := range firings {
			if i == shownFirings && !all {
				p.linef("  and %d more (-v lists all)", len(firings)-i)
				break
			}
			p.linef("  %s, event %d: %s: %s", f.Trace, f.Event, f.Kind, f.Gist())
		}
		p.linef("")
	}
}

func printTotals(p printer, verdicts []contracts.Verdict, verbose bool) {
	var conform, fit, driven, reproduced int
	for _, v := range verdicts {
		if v.Conforms {
			conform++
		}
		if v.Fits {
			fit++
		} else if verbose {
			p.linef("%s, event %d: does not fit: %s", v.ID, v.Misfit.Event, v.Misfit.Message)
		}
		if v.Reproduced == nil {
			continue
		}
		if driven++; *v.Reproduced {
			reproduced++
		} else if verbose {
			p.linef("%s: not reproduced: %s", v.ID, v.Unreproduced)
		}
	}
	totals := fmt.Sprintf("%s: %d conform, %d fit the graph", count(len(verdicts), "run"), conform, fit)
	if driven > 0 {
		totals += fmt.Sprintf(", %d reproduced by driving it", reproduced)
	}
	p.linef("%s", totals)
}
