package main

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/journal"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/libs/worker"
)

// An attendant stays with a run until it ends or parks: it carries the run out itself, or follows a pool that does.
type attendant struct {
	detach, local, ask bool

	cmd    *cobra.Command
	run    contracts.RunID
	worker worker.Worker
	stdin  *bufio.Reader
}

func (a *attendant) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.detach, "detach", false, "leave the run to its pool, and do not wait")
	cmd.Flags().BoolVar(&a.local, "local", false, "carry the run out in this process, even if an executor could")
	cmd.Flags().BoolVar(&a.ask, "ask", false, "read answers from stdin, a line each (the default at a terminal)")
	cmd.MarkFlagsMutuallyExclusive("detach", "local")
}

// attend calls queue, which readies the run and says whether its pool has been asked, and then
// sees the run through and reports. If the connection is lost, it calls queue again.
func (a *attendant) attend(cmd *cobra.Command, run contracts.RunID, queue func(context.Context, worker.Link) (toPool bool, err error)) error {
	equipment, err := openEquipment()
	if err != nil {
		return err
	}
	a.cmd, a.run = cmd, run
	a.worker.Equip, a.worker.Observe = equipment.Equip, a.show
	if a.ask || !cmd.Flags().Changed("ask") && isatty.IsTerminal(os.Stdin.Fd()) {
		a.stdin, a.worker.Ask = bufio.NewReader(cmd.InOrStdin()), a.askUser
	}

	var status contracts.RunStatus
	if err := onRuns(cmd, func(ctx context.Context, link worker.Link) error {
		toPool, err := queue(ctx, link)
		if err != nil {
			return err
		}
		if !a.detach {
			progress(cmd).linef("run %s", run)
		}
		if toPool {
			status, err = a.follow(ctx, link)
		} else {
			status, err = a.drive(ctx, link)
		}
		return err
	}); err != nil {
		return err
	}
	if err := emit(cmd, journal.Account{Run: run, RunStatus: status}, func(p printer) { printStatus(p, run, status) }); err != nil {
		return err
	}
	if status.Phase == contracts.PhaseDone || a.detach {
		return nil
	}
	return errFindings
}

// drive carries the run out here, and waits until its skill has learned from the trace.
func (a *attendant) drive(ctx context.Context, link worker.Link) (status contracts.RunStatus, err error) {
	j, err := link.Runs.Open(ctx, a.run)
	if err != nil {
		return status, err
	}
	traced := j.Spec.Skill != "" && !j.Status.Phase.Ended()
	var learned *bus.Watch
	if traced {
		if learned, err = link.Bus.Watch(ctx, worker.TraceHeader(a.run, j.Spec.Skill), contracts.TopicJobFinished); err != nil {
			return status, err
		}
		defer learned.Close()
	}
	// The command's context, unlike the connection's, lasts when the embedded server's host exits.
	status, err = a.worker.Drive(a.cmd.Context(), link, a.run)
	switch {
	case errors.Is(err, worker.ErrHeld):
		progress(a.cmd).linef("%v", err)
		if j, err = link.Runs.Open(ctx, a.run); err != nil {
			return status, err
		}
		return j.Status, nil
	case err == nil && traced && (status.Phase == contracts.PhaseDone || status.Phase == contracts.PhaseFailed):
		working(a.cmd, "learning from the run")
		// The trace is stored by now, and a later command would see to it.
		if _, err := learned.Next(ctx); err != nil && ctx.Err() == nil {
			progress(a.cmd).linef("the run's trace was not learned from: %v", err)
		}
	}
	return status, err
}

// follow shows what a pool does with the run, and answers its questions.
func (a *attendant) follow(ctx context.Context, link worker.Link) (contracts.RunStatus, error) {
	j, err := link.Runs.Open(ctx, a.run)
	if err != nil {
		return contracts.RunStatus{}, err
	}
	if a.detach {
		return j.Status, nil
	}
	if j.Status.Phase == contracts.PhaseQueued {
		progress(a.cmd).linef("waiting for an executor of the pool %s", j.Spec.Pool)
	}
	for entry, err := range link.Runs.Follow(ctx, a.run, j.Sequence-1) {
		if err != nil {
			return j.Status, err
		}
		a.show(a.run, entry.Status)
		j.Status, j.Sequence = entry.Status, entry.Sequence
		if j.Status.Phase.Ended() {
			break
		}
		if j.Status.Phase.Parked() {
			if answered, err := a.relay(ctx, link, j); !answered {
				return j.Status, err
			}
		}
	}
	return j.Status, nil
}

// relay puts a parked run's question to the user, and reports whether the run goes on.
func (a *attendant) relay(ctx context.Context, link worker.Link, j *journal.Journal) (bool, error) {
	if j.Status.Phase != contracts.PhaseAsking || a.stdin == nil {
		return false, nil
	}
	text, ok := a.askUser(a.cmd.Context(), j.Status.Said)
	if !ok {
		return false, nil
	}
	err := j.Answer(ctx, journal.Answer{Text: text})
	if errors.Is(err, store.ErrFenced) {
		progress(a.cmd).linef("someone else has answered first")
		return true, nil
	} else if err == nil {
		err = link.Runs.Request(ctx, j)
	}
	return err == nil, err
}

func (a *attendant) askUser(ctx context.Context, question string) (answer string, ok bool) {
	rest(a.cmd)
	progress(a.cmd).linef("? %s", question)
	// A read cannot be cancelled. If it is abandoned, the command is about to exit.
	lines := make(chan string, 1)
	go func() {
		line, _ := a.stdin.ReadString('\n') // At the end of the input, the line is empty.
		lines <- line
	}()
	select {
	case line := <-lines:
		return strings.TrimRight(line, "\r\n"), line != ""
	case <-ctx.Done():
		return "", false
	}
}

func (a *attendant) show(_ contracts.RunID, s contracts.RunStatus) {
	if s.Phase.Held() {
		progress(a.cmd).linef("%s", stepLine(s))
		working(a.cmd, "at step %d", s.Steps)
	}
}

// onRuns is onNode for the commands that deal with runs.
func onRuns(cmd *cobra.Command, work func(context.Context, worker.Link) error) error {
	return onNode(cmd, func(ctx context.Context, n node) error {
		runs, err := journal.Connect(ctx, n.bus)
		if err != nil {
			return err
		}
		return work(ctx, worker.Link{Bus: n.bus, Store: n.store, Runs: runs})
	})
}
