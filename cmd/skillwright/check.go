package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/check"
	"github.com/skillwright/skillwright/libs/skill"
)

func newCheck() *cobra.Command {
	var verbose bool
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Lint skills, and validate machines and builds",
		Long: `Check lints each skill at or under PATH, and validates each machine file, build folder
or stored skill. With no PATH it checks the skills that are installed for this folder.

It exits with 1 if there is an error. Warnings and notes do not fail it.`,
		Example: "  skillwright check .claude/skills build/release",
		RunE: func(cmd *cobra.Command, paths []string) error {
			store, err := home()
			if err != nil {
				return err
			}
			if len(paths) == 0 {
				if paths, err = installedSkills(); err != nil {
					return err
				}
			}
			results, unreadable := check.Paths(store, paths)
			err = emit(cmd, struct {
				Results []check.Result `json:"results"`
			}{results}, func(p printer) { printChecks(p, results, verbose) })
			if err = errors.Join(err, unreadable); err != nil {
				return err
			}
			for _, r := range results {
				if contracts.FirstError(r.Findings) != nil {
					return errFindings
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "also print notes, and every clause that nothing covers")
	return cmd
}

func installedSkills() ([]string, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	cwd, err := os.Getwd()
	return skill.Installed(user, cwd), err
}

func printChecks(p printer, results []check.Result, verbose bool) {
	counts := map[contracts.Severity]int{}
	for _, r := range results {
		p.linef("%s  %s", r.Path, checkFacts(&r))
		for _, f := range r.Findings {
			if counts[f.Severity]++; verbose || f.Severity != contracts.SeverityNote {
				printFinding(p, f)
			}
		}
	}
	if len(results) == 0 {
		p.linef("no skills are installed for this folder; name one to check")
		return
	}
	summary := fmt.Sprintf("%d checked: %s, %s, %s", len(results), count(counts[contracts.SeverityError], "error"),
		count(counts[contracts.SeverityWarning], "warning"), count(counts[contracts.SeverityNote], "note"))
	if !verbose && counts[contracts.SeverityNote] > 0 {
		summary += " (-v shows notes)"
	}
	p.linef("%s", summary)
}

func checkFacts(r *check.Result) string {
	switch {
	case !r.Loaded:
		return "not loaded"
	case r.MachineFacts != nil:
		facts := fmt.Sprintf("%s, %s (%d proved on the graph)", count(r.States, "state"), count(r.Rules, "rule"), len(r.Proved))
		if r.LongestRun > 0 {
			facts += fmt.Sprintf(", longest run %d", r.LongestRun)
		}
		return facts
	case r.Tokens != nil:
		return fmt.Sprintf("tokens: %d listed, %d on activation, %d on demand", r.Tokens.Catalog, r.Tokens.Activation, r.Tokens.OnDemand)
	}
	return ""
}

func printFinding(p printer, f contracts.Finding) {
	p.linef("  %s  %s %s: %s", position(f.File, f.Line), f.Severity, f.Code, f.Message)
	if len(f.Path) > 0 {
		p.linef("      path: %s", strings.Join(f.Path, " → "))
	}
	if f.Fix != "" {
		p.linef("      fix: %s", f.Fix)
	}
}

func position(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}
