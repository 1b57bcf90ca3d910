package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/journal"
	"github.com/skillwright/skillwright/libs/worker"
)

func newRuns() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List, show, answer, resume and cancel runs",
		Long: `Each run that "run" starts has an id and a journal, which is kept for 30 days. A run that asks a
question, or is interrupted, waits there until it is answered or resumed.`,
		Example: "  skillwright runs list\n  skillwright runs show RUN",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		&cobra.Command{
			Use:     "list",
			Short:   "List the runs, the latest last",
			Long:    `List gives the id, phase and skill of each run, and what it has spent.`,
			Example: "  skillwright runs list",
			Args:    cobra.NoArgs,
			RunE:    listRuns,
		},
		&cobra.Command{
			Use:     "show RUN",
			Short:   "Show a run's steps, and where it stands",
			Long:    `Show prints each step's result, with secrets redacted, and how to carry the run on if it has not ended.`,
			Example: "  skillwright runs show RUN",
			Args:    cobra.ExactArgs(1),
			RunE:    showRun,
		},
		newAnswer(),
		newResume(),
		&cobra.Command{
			Use:     "cancel RUN",
			Short:   "End a run, and stop its call in flight",
			Long:    `Cancel ends a run for good, wherever it is carried out. What it has done is not undone.`,
			Example: "  skillwright runs cancel RUN",
			Args:    cobra.ExactArgs(1),
			RunE:    cancelRun,
		},
		&cobra.Command{
			Use:     "workers",
			Short:   "List the executors, with their pools, slots and GPUs",
			Long:    `Workers lists the processes of "up" and "serve executor" that take runs, and how busy each is.`,
			Example: "  skillwright runs workers",
			Args:    cobra.NoArgs,
			RunE:    listWorkers,
		},
	)
	return cmd
}

func listRuns(cmd *cobra.Command, _ []string) error {
	var entries []journal.Entry
	if err := onRuns(cmd, func(ctx context.Context, link worker.Link) (err error) {
		entries, err = link.Runs.List(ctx)
		return err
	}); err != nil {
		return err
	}
	runs := make([]journal.Account, len(entries))
	for i, e := range entries {
		runs[i] = e.Account()
	}
	return emit(cmd, map[string]any{"runs": runs}, func(p printer) {
		for _, r := range runs {
			p.linef("%s  %s  %-15s  %s: %s, %s", r.Run, r.Updated.Local().Format(time.DateTime), phaseText(r.Phase), r.Name, count(r.Steps, "step"), spent(r.RunStatus))
		}
		if len(runs) == 0 {
			p.linef("there are no runs")
		}
	})
}

func showRun(cmd *cobra.Command, args []string) error {
	var j *journal.Journal
	if err := onRuns(cmd, func(ctx context.Context, link worker.Link) (err error) {
		j, err = link.Runs.Open(ctx, contracts.RunID(args[0]))
		return err
	}); err != nil {
		return err
	}
	detail := j.Detail()
	return emit(cmd, detail, func(p printer) {
		for _, s := range detail.History {
			text := strings.Join(strings.Fields(s.Error+s.Text), " ")
			if s.Failed || s.Error != "" {
				text = "failed: " + text
			}
			p.linef("%4d  %-30s %.80s", s.Step, strings.TrimSuffix(s.State+": "+s.Tool, ": "), text)
		}
		printStatus(p, j.Run, detail.RunStatus)
	})
}

func cancelRun(cmd *cobra.Command, args []string) error {
	var j *journal.Journal
	if err := onRuns(cmd, func(ctx context.Context, link worker.Link) (err error) {
		j, err = link.Runs.Cancel(ctx, contracts.RunID(args[0]))
		return err
	}); err != nil {
		return err
	}
	status := journal.Redacted(j.Status)
	return emit(cmd, journal.Account{Run: j.Run, RunStatus: status}, func(p printer) { printStatus(p, j.Run, status) })
}

func listWorkers(cmd *cobra.Command, _ []string) error {
	var workers []*contracts.Worker
	if err := onNode(cmd, func(_ context.Context, n node) (err error) {
		workers, err = worker.Fleet(n.bus)
		return err
	}); err != nil {
		return err
	}
	return emit(cmd, map[string]any{"workers": workers}, func(p printer) {
		for _, w := range workers {
			line := fmt.Sprintf("%s, process %d: %d of %s busy, pools %s", w.Host, w.PID, w.Busy, count(w.Slots, "slot"), w.Pools)
			if w.Draining {
				line += ", draining"
			}
			p.linef("%s", line)
			for _, gpu := range w.GPUs {
				p.linef("  %s, %d MiB", gpu.Name, gpu.MemoryMiB)
			}
		}
		if len(workers) == 0 {
			p.linef("no executor is running: `skillwright serve executor` starts one")
		}
	})
}
