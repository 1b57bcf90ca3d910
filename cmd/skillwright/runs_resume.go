package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/journal"
	"github.com/skillwright/skillwright/libs/worker"
)

func newAnswer() *cobra.Command {
	var a attendant
	var answer journal.Answer
	cmd := &cobra.Command{
		Use:   "answer RUN [TEXT]",
		Short: "Answer a run's question, or settle a call whose outcome is unknown",
		Long: `Answer gives TEXT to a run that asks, and carries the run on as "runs resume" does.

For a run whose outcome is unknown, find out first whether its call took place. If so,
TEXT is the call's result. If not, --again has the call made.`,
		Example: "  skillwright runs answer RUN \"Yes, go ahead.\"\n  skillwright runs answer RUN --again",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 2 {
				answer.Text = args[1]
			}
			if hasText := len(args) == 2; hasText == answer.Again && !answer.Failed {
				return errors.New("give the answer as TEXT or, for a call that never took place, --again")
			}
			return a.resume(cmd, contracts.RunID(args[0]), func(ctx context.Context, j *journal.Journal) error { return j.Answer(ctx, answer) })
		},
	}
	cmd.Flags().BoolVar(&answer.Failed, "failed", false, "the call took place, and failed")
	cmd.Flags().BoolVar(&answer.Again, "again", false, "the call never took place: make it")
	cmd.MarkFlagsMutuallyExclusive("failed", "again")
	a.addFlags(cmd)
	return cmd
}

func newResume() *cobra.Command {
	var a attendant
	cmd := &cobra.Command{
		Use:   "resume RUN",
		Short: "Carry on a run that was interrupted or blocked",
		Long: `Resume carries a run on from the end of its journal. If an executor serves the run's
pool, it follows that. Otherwise it does the work itself, with this command's keys.`,
		Example: "  skillwright runs resume RUN",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.resume(cmd, contracts.RunID(args[0]), func(ctx context.Context, j *journal.Journal) error { return j.Unblock(ctx) })
		},
	}
	a.addFlags(cmd)
	return cmd
}

// resume has unpark write to a run's journal, and then attends to the run.
func (a *attendant) resume(cmd *cobra.Command, run contracts.RunID, unpark func(context.Context, *journal.Journal) error) error {
	// meant is the entry that the user replies to. If a later connection finds another, the reply got through or came too late.
	var meant uint64
	return a.attend(cmd, run, func(ctx context.Context, link worker.Link) (toPool bool, err error) {
		j, err := link.Runs.Open(ctx, run)
		if err != nil {
			return false, err
		}
		if a.detach && j.Spec.Pool == "" {
			return false, fmt.Errorf("run %s has no pool to be left to: leave --detach out", run)
		}
		if meant == 0 || meant == j.Sequence {
			meant = j.Sequence
			if err := unpark(ctx, j); err != nil {
				return false, err
			}
		}
		if toPool = a.detach; !toPool && !a.local && j.Spec.Pool != "" {
			toPool, err = worker.Serves(link.Bus, j.Spec.Pool)
		}
		if !toPool || err != nil {
			return false, err
		}
		return true, link.Runs.Request(ctx, j)
	})
}
