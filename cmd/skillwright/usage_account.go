package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/usage"
)

// printUsage prints a row for each installed skill, then what their uses skipped, and then the skills that are unused or not installed.
func printUsage(p printer, r *usage.Report) {
	if len(r.Skills) == 0 {
		p.linef("no skills are installed for this folder")
	} else {
		printTable(p, func(p printer) {
			p.linef("skill\tuses\tconform\tlisted\ton activation\ton demand\trun input\trun output")
			for _, s := range r.Skills {
				conform := "-"
				if s.Conformance != nil {
					conform = fmt.Sprint(s.Conforming)
				}
				p.linef("%s\t%d\t%s\t%d\t%d\t%d\t%d\t%d", s.Name, s.Uses, conform,
					s.Tokens.Catalog, s.Tokens.Activation, s.Tokens.OnDemand, s.Spent.InputTokens, s.Spent.OutputTokens)
			}
		})
		p.linef("(the last five columns count tokens)")
	}
	for i := range r.Skills {
		printSkillUsage(p, &r.Skills[i])
	}
	if names := r.Unused.Names; len(names) > 0 {
		p.linef("\nnever used, at a cost of %s in every conversation: %s", count(r.Unused.Catalog, "token"), strings.Join(names, ", "))
	}
	if len(r.NotInstalled) > 0 {
		p.linef("\nused, but not installed here (a plugin's, or another project's):")
		for _, s := range r.NotInstalled {
			p.linef("  %s: %s, %d input and %d output tokens", s.Name, count(s.Uses, "use"), s.Spent.InputTokens, s.Spent.OutputTokens)
		}
	}
}

func printSkillUsage(p printer, s *usage.Skill) {
	if s.Problem != "" {
		p.linef("\n%s cannot be judged: %s", s.Name, s.Problem)
	}
	if s.Conformance == nil || s.Conforming == s.Uses {
		return
	}
	p.linef("\n%s, judged by its %s:", s.Name, s.JudgedBy)
	line := func(t contracts.Tally, what string) {
		p.linef("  %s  %s in %d of %s: %s", position(filepath.Join(s.Path, t.File), t.Line), what, t.Deviating, count(s.Uses, "use"), t.Title)
	}
	for _, t := range s.Steps {
		if t.Deviating > 0 {
			line(t, "skipped or failed")
		}
	}
	for _, t := range s.Rules {
		line(t, "broken")
	}
}

// printTable aligns the tab-separated cells of rows.
func printTable(p printer, rows func(printer)) {
	w := tabwriter.NewWriter(p.w, 0, 0, 2, ' ', 0)
	rows(printer{w})
	_ = w.Flush() // As in linef, the error surfaces when emit flushes.
}
