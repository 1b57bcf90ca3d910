package main

import (
	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/libs/trace"
	"github.com/skillwright/skillwright/libs/usage"
)

func newUsage() *cobra.Command {
	return &cobra.Command{
		Use:   "usage [PATH...]",
		Short: "Show each skill's uses, tokens and skipped steps, and which are never used",
		Long: `Usage reads your transcripts of Claude Code, Codex and Gemini CLI, or those at PATH,
and accounts for each skill that is installed for this folder. Nothing leaves this machine.

Steps are judged by the skill's stored build if that is up to date, and otherwise by its text.
It exits with 2 if a PATH could not be read. Skipped steps do not fail it.`,
		Example: "  skillwright usage\n  skillwright usage ~/.claude/projects/my-project",
		RunE:    runUsage,
	}
}

func runUsage(cmd *cobra.Command, paths []string) error {
	store, err := home()
	if err != nil {
		return err
	}
	installed, err := installedSkills()
	if err != nil {
		return err
	}
	counter := usage.NewCounter(store, installed)
	var problems []error
	if len(paths) > 0 {
		problems = drain(cmd, trace.Uses(paths...), counter.Add)
	} else if err := eachLocalUse(cmd, counter.Add); err != nil {
		return err
	}
	report := counter.Report()
	err = emit(cmd, report, func(p printer) { printUsage(p, report) })
	if err == nil && len(problems) > 0 {
		return errBadTraces
	}
	return err
}
