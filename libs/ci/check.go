package ci

import (
	"strings"

	"github.com/skillwright/skillwright/libs/check"
)

// OfCheck returns a report with a case for each skill or machine. The code of a finding is its rule.
func OfCheck(results []check.Result, problems []error) *Report {
	report := &Report{Suite: "check", Problems: problems}
	for _, r := range results {
		c := Case{Name: r.Path}
		for _, f := range r.Findings {
			message := f.Message
			if len(f.Path) > 0 {
				message += "\npath: " + strings.Join(f.Path, " → ")
			}
			if f.Fix != "" {
				message += "\nfix: " + f.Fix
			}
			c.Findings = append(c.Findings, Finding{
				Rule: f.Code, Title: strings.ReplaceAll(f.Code, "-", " "), Severity: f.Severity,
				File: f.File, Line: max(1, f.Line), Message: message,
			})
		}
		report.Cases = append(report.Cases, c)
	}
	return report
}
