// Command skillwright compiles Agent Skills and the traces of their runs into
// checked state machines, and replays traces against them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skillwright/skillwright/libs/monitor"
)

// errFindings ends a command that ran to its end and has already printed what it found.
var errFindings = errors.New("findings")

func main() { os.Exit(run()) }

// run returns the exit code: 0 for fine, 1 for findings, 2 for bad usage or input.
func run() int {
	ctx := context.Background()
	// A client that gives up on its hook must be able to end it. To catch signals and let them go again would take a quarter of the call.
	if !isHookCall(os.Args[1:]) {
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
	}
	root := newRoot()
	cmd, err := root.ExecuteContextC(ctx)
	rest(cmd)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return 1
	case isHookCall(os.Args[1:]):
		letThrough(root, err)
		return 0
	case errors.As(err, new(*pflag.NotExistError)) || cmd.ValidateArgs(cmd.Flags().Args()) != nil:
		err = fmt.Errorf("%w\nusage: %s\n`%s --help` tells more", err, cmd.UseLine(), cmd.CommandPath())
	}
	fmt.Fprintln(os.Stderr, "skillwright:", printable(err.Error()))
	return 2
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "skillwright",
		Short: "Compile Agent Skills and their traces into checked state machines",
		Long: `Skillwright compiles an Agent Skill (a SKILL.md), and the traces of its runs, into a checked state
machine with rules. It tells which steps your agent skipped, and can hold the agent to them.

The exit code is 0 for fine, 1 for findings or a failed run, and 2 for bad usage or input.
What is stored lies in SKILLWRIGHT_HOME, or else in your data folder.`,
		Example: `  skillwright usage                                          # which skills are used, and at what cost?
  skillwright build .claude/skills/release -o build/release  # compile one
  skillwright replay release                                 # what did your agent skip?
  skillwright hook install --enforce                         # make it follow the skill`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) {
			if cmd.Name() == cobra.ShellCompRequestCmd {
				addCompletion(cmd.Root(), completers())
			}
			// A hook call ends before the first collection, and a service lays its own floor.
			if name := cmd.Name(); name != "hook" && name != "serve" && name != "up" {
				monitor.LayFloor(monitor.CommandFloor)
			}
			openStatusLine(cmd)
		},
	}
	root.PersistentFlags().Bool("json", false, "print one JSON object")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Make your agent follow a skill", newCheck(), newBuild(), newReplay(), newUsage(), newHook())
	group("Learn from runs", newTraces(), newGuardrails(), newEvolve(), newExport())
	group("Spend fewer tokens", newZip(), newUnzip(), newAudit(), newView(), newPatch())
	group("Run a compiled skill", newRun(), newRuns(), newEval(), newMCP())
	group("Look after what is stored", newVersions(), newDiff(), newRollback(), newBank(), newBackup(), newRestore())
	group("Serve a team", newUp(), newServe(), newHealth(), newDead())
	root.AddCommand(newVersion())
	return root
}
