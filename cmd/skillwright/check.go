package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/check"
	"github.com/skillwright/skillwright/libs/ci"
	"github.com/skillwright/skillwright/libs/skill"
)

type checkOptions struct {
	formats
	changed, verbose bool
}

func newCheck() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Lint skills, and validate machines and builds",
		Long: `Check lints each skill at or under PATH, and validates each machine file, build folder
or stored skill. Any other file of a skill or a build stands for the whole. With no PATH
it checks the skills that are installed for this folder.

It exits with 1 if there is an error. Warnings and notes do not fail it.`,
		Example: "  skillwright check .claude/skills build/release --sarif check.sarif",
		RunE:    func(cmd *cobra.Command, paths []string) error { return runCheck(cmd, paths, o) },
	}
	o.register(cmd)
	cmd.Flags().BoolVar(&o.changed, "changed", false, "take each PATH for a changed file, and pass over those of no skill or build")
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "also print notes, and every clause that nothing covers")
	return cmd
}

func runCheck(cmd *cobra.Command, paths []string, o checkOptions) error {
	store, err := home()
	if err != nil {
		return err
	}
	checkAll, nothing := check.Paths, "nothing could be checked"
	if o.changed {
		checkAll, nothing = check.Changed, "no skill or build has changed"
	} else if len(paths) == 0 {
		nothing = "no skills are installed for this folder; name one to check"
		if paths, err = installedSkills(); err != nil {
			return err
		}
	}
	working(cmd, "checking")
	results, problems := checkAll(store, paths)
	account := struct {
		Results []check.Result `json:"results"`
	}{results}
	text := func(p printer) {
		if len(results) == 0 {
			p.linef("%s", nothing)
			return
		}
		printChecks(p, results, o.verbose)
	}
	err = o.emit(cmd, account, text, func(ci.Repository) *ci.Report { return ci.OfCheck(results, problems) })
	if err = errors.Join(append(problems, err)...); err != nil {
		return err
	}
	if slices.ContainsFunc(results, func(r check.Result) bool { return contracts.FirstError(r.Findings) != nil }) {
		return errFindings
	}
	return nil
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
