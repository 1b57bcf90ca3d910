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
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return 1
	case isHookCall(os.Args[1:]):
		letThrough(root, err)
		return 0
	default:
		fmt.Fprintln(os.Stderr, "skillwright:", printable(err.Error()))
		return 2
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "skillwright",
		Short:         "Compile Agent Skills and their traces into checked state machines",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().Bool("json", false, "print one JSON object")
	root.AddCommand(
		newCheck(), newBuild(), newReplay(), newUsage(), newTraces(), newHook(),
		newRun(), newRuns(), newEval(), newMCP(),
		newUp(), newServe(), newHealth(), newDead(), newBackup(), newRestore(),
		newBank(), newDiff(), newVersions(), newRollback(),
		newGuardrails(), newEvolve(), newExport(),
		newZip(), newUnzip(), newAudit(), newView(), newPatch(),
	)
	return root
}
