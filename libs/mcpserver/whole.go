package mcpserver

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/journal"
	"github.com/skillwright/skillwright/libs/worker"
)

// wholeRuns carries runs out from their journals. One that is parked holds nothing here, and outlives the server.
type wholeRuns struct {
	Config
	skills *catalog
	// slots holds a token for each run that is at work.
	slots chan struct{}
}

func (w *wholeRuns) start(ctx context.Context, call *mcp.CallToolRequest, in request) (*mcp.CallToolResult, *account, error) {
	target, err := w.skills.open(in.Skill)
	if err != nil {
		return nil, nil, err
	}
	spec := new(w.Spec)
	if _, err := in.begin(target.Machine, spec); err != nil {
		return nil, nil, err
	}
	run, hand := contracts.NewRunID(), w.worker(ctx, call)
	var release func()
	defer func() {
		if release != nil {
			release()
		}
	}()
	a, err := w.drive(ctx, hand, run, func(linked context.Context, link worker.Link) error {
		source, err := target.Store(linked, link.Store, spec)
		if err != nil {
			return err
		}
		if release == nil {
			// What this server lacks should leave no run behind.
			if release, err = hand.Prepare(ctx, worker.Job{Spec: spec, Machine: target.Machine, Source: source}); err != nil {
				return fmt.Errorf("the server was not started with all that this skill needs, so use start_steps: %w", err)
			}
		}
		return link.Runs.Start(linked, run, target.Machine.Spec.Name, spec)
	})
	return nil, a, err
}

type continuation struct {
	Run    contracts.RunID `json:"run"`
	Answer string          `json:"answer,omitempty" jsonschema:"What the user said, word for word."`
	Step   int             `json:"step,omitempty" jsonschema:"The step that asked. An answer needs it."`
}

func (w *wholeRuns) resume(ctx context.Context, call *mcp.CallToolRequest, in continuation) (*mcp.CallToolResult, *account, error) {
	again := false
	a, err := w.drive(ctx, w.worker(ctx, call), in.Run, func(ctx context.Context, link worker.Link) error {
		j, err := w.open(ctx, link, in.Run)
		switch {
		case err != nil:
			return err
		case in.Answer == "":
			return j.Unblock(ctx)
		case j.Status.Phase == contracts.PhaseAsking && j.Status.Steps == in.Step:
			again = true
			return j.Answer(ctx, journal.Answer{Text: in.Answer})
		case again:
			// The answer got through before the link was lost.
			return nil
		}
		return fmt.Errorf("run %s asks nothing at step %d: it is %s at step %d; call continue_run without an answer to see where it stands",
			in.Run, in.Step, j.Status.Phase, j.Status.Steps)
	})
	return nil, a, err
}

func (w *wholeRuns) cancel(ctx context.Context, run contracts.RunID) (a *account, err error) {
	err = w.Connect(ctx, func(ctx context.Context, link worker.Link) error {
		j, err := w.open(ctx, link, run)
		if err == nil {
			j, err = link.Runs.Cancel(ctx, run)
		}
		if err == nil {
			a = accountOf(run, j.Status)
		}
		return err
	})
	return a, err
}

// open returns a run's journal, unless the run has rights that this server does not give.
func (w *wholeRuns) open(ctx context.Context, link worker.Link, run contracts.RunID) (*journal.Journal, error) {
	j, err := link.Runs.Open(ctx, run)
	if err != nil {
		return nil, err
	}
	if excess := j.Spec.Excess(&w.Spec); excess != "" {
		return nil, fmt.Errorf("run %s was started with other tools or rights than this server's (%s): the user can reach it with `skillwright runs`", run, excess)
	}
	return j, nil
}

// worker returns the worker for one call, which tells the client of each step if that has asked.
func (w *wholeRuns) worker(ctx context.Context, call *mcp.CallToolRequest) *worker.Worker {
	hand := &worker.Worker{Equip: w.Equip}
	if token := call.Params.GetProgressToken(); token != nil {
		var told float64
		hand.Observe = func(run contracts.RunID, s contracts.RunStatus) {
			told++
			// A client that misses progress still gets the result.
			_ = call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: told, Message: fmt.Sprintf("run %s: %s", run, s.State)})
		}
	}
	return hand
}

// drive has queue ready a run, and then carries that on until it ends or parks.
func (w *wholeRuns) drive(ctx context.Context, hand *worker.Worker, run contracts.RunID, queue func(context.Context, worker.Link) error) (*account, error) {
	select {
	case w.slots <- struct{}{}:
		defer func() { <-w.slots }()
	default:
		return nil, fmt.Errorf("the server has its limit of runs at work, which is %d: try again when one has returned", cap(w.slots))
	}
	var status contracts.RunStatus
	err := w.Connect(ctx, func(linked context.Context, link worker.Link) (err error) {
		if err := queue(linked, link); err != nil {
			return err
		}
		// The call's context, unlike the link's, lasts when the embedded server's host leaves.
		status, err = hand.Drive(ctx, link, run)
		return err
	})
	if err != nil && !errors.Is(err, worker.ErrHeld) {
		return nil, err
	}
	return accountOf(run, status), nil
}

func accountOf(run contracts.RunID, s contracts.RunStatus) *account {
	a := &account{Run: run, Phase: s.Phase, State: s.State, Step: s.Steps, Said: s.Said, Terminal: s.Terminal, Reason: s.Reason, Output: object(s.Output), Usage: &s.Usage}
	switch {
	case s.Phase == contracts.PhaseAsking:
		a.Next = "Put the question in said to the user, and give their answer to continue_run. Do not answer it yourself."
	case s.Phase == contracts.PhaseUnknown:
		a.Next = fmt.Sprintf("A call of %s may or may not have happened. Do not make it. Tell the user to settle it with `skillwright runs show %s`.", s.Tool, run)
	case !s.Phase.Ended():
		a.Next = "Call continue_run later, without an answer."
	}
	return a
}
