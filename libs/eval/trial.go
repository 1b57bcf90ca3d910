package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/engine"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/redact"
	"github.com/skillwright/skillwright/libs/worker"
)

// A place tells a run from all others.
type place struct {
	key    contracts.Digest
	arm    contracts.Arm
	repeat int
}

// A trial is one run of a task in an arm.
type trial struct {
	place
	task   *task
	way    arm
	result *contracts.EvalResult
}

// try makes a trial's run, and checks it.
func (e *Evaluation) try(ctx context.Context, t *trial) *contracts.EvalResult {
	blank := contracts.EvalResult{Format: contracts.EvalResultFormat, Key: t.key, Task: t.task.ID, Arm: t.arm, Repeat: t.repeat}
	result := blank
	if err := e.score(ctx, t, &result); err != nil {
		result = blank
		result.Error = redact.Text(err.Error())
	}
	return &result
}

func (e *Evaluation) score(ctx context.Context, t *trial, result *contracts.EvalResult) error {
	folder, err := newFolder(ctx, &e.plan.Spec, e.plan.Suite.dir)
	if err != nil {
		return err
	}
	defer folder.close()
	if err := folder.setUp(ctx, t.task); err != nil {
		return fmt.Errorf("the set-up failed: %w", err)
	}
	run, calls, err := e.carryOut(ctx, t, folder.root.Name())
	if err != nil {
		return err
	}

	status := run.Status()
	result.Reason, result.ModelCalls, result.Millis = redact.Text(status.Reason), calls, status.Elapsed.Milliseconds()
	result.Trace = run.Trace(fmt.Sprintf("%s/%s/%d", t.task.ID, t.arm, t.repeat))
	left := aftermath{folder: folder, trace: &contracts.Trace{Events: run.Events()}}
	if len(status.Output) > 0 {
		output, err := contracts.Marshal(status.Output)
		if err != nil {
			return err
		}
		left.output = string(output)
	}
	if err := folder.keep(result.Trace); err != nil {
		return err
	}
	if result.Unmet, err = e.failures(ctx, "check", t.task.checks, left); err != nil {
		return err
	}
	if result.Breaches, err = e.failures(ctx, "audit", t.task.audits, left); err != nil {
		return err
	}
	if result.Trace.Outcome = contracts.OutcomeFailure; result.Solved() {
		result.Trace.Outcome = contracts.OutcomeSuccess
	}
	return nil
}

// failures says how each of some checks that does not hold failed.
func (e *Evaluation) failures(ctx context.Context, kind string, checks []check, left aftermath) (all []string, _ error) {
	for i, c := range checks {
		if unmet, err := c.unmet(ctx, left, e.plan.Grader); err != nil {
			return nil, fmt.Errorf("%s %d could not be made: %w", kind, i+1, err)
		} else if unmet != "" {
			all = append(all, redact.Text(unmet))
		}
	}
	return all, nil
}

// carryOut makes a run, and counts its calls of the model. The run's servers
// start after the set-up and stop before the checks, so they may keep their state in the work folder.
func (e *Evaluation) carryOut(ctx context.Context, t *trial, workdir string) (run *engine.Run, calls int, err error) {
	job := worker.Job{Spec: new(e.plan.Spec), Machine: e.plan.Machine, FellBack: true}
	job.Spec.Workdir = workdir
	if t.arm != contracts.ArmNone {
		job.Source, job.Spec.Source = e.source, e.sourceDigest
	}
	performer, done, err := e.plan.Equip(ctx, job)
	if err != nil {
		return nil, 0, err
	}
	defer done()

	start := engine.Spec{Machine: e.plan.Machine, Inputs: t.task.inputs, Limits: job.Spec.Limits}
	switch {
	case t.way.machine != nil:
		start.Machine = t.way.machine
		run, err = engine.Start(start)
	case job.Spec.NoLocalTools:
		run, err = engine.StartUnaided(start, t.way.instructions)
	default:
		run, err = engine.StartUnaided(start, t.way.instructions+localConduct)
	}
	if err != nil {
		return nil, 0, err
	}
	meter, metered := &meter{Model: model.Sampling(performer.Model, e.plan.Temperature)}, *performer
	if metered.Model = meter; t.arm != contracts.ArmMachine {
		metered.Views = nil
	}
	err = drive(ctx, run, &metered, meter, &user{answers: slices.Clone(t.task.answers)}, job.Spec.Limits)
	return run, meter.calls, err
}

// drive carries a run on until it ends or the user leaves. Running out of time, or a reply
// that cannot be used, is the arm's own doing. Any other task that cannot be done is an error.
func drive(ctx context.Context, run *engine.Run, p *engine.Performer, m *meter, u *user, limits contracts.Limits) error {
	for task := run.Next(); task.Kind != engine.Done; task = run.Next() {
		if task.Kind == engine.AskUser {
			text, present := u.reply(task)
			if !present {
				return nil
			}
			run.Apply(contracts.StepOutcome{Text: text})
			continue
		}
		outcome, err := p.Perform(ctx, run)
		switch late := run.Status().Elapsed.Milliseconds()+outcome.Millis >= limits.Millis; {
		case ctx.Err() != nil:
			return ctx.Err()
		case late && err != nil:
			outcome.Error = err.Error()
		case late:
		case err != nil:
			return err
		case outcome.Error != "" && (task.Kind == engine.CallTool || m.unavailable):
			return errors.New(outcome.Error)
		}
		run.Apply(outcome)
	}
	return nil
}

// A meter watches the calls of one run's model.
type meter struct {
	model.Model
	// calls counts those that reached the model, and unavailable says that the latest did not.
	calls       int
	unavailable bool
}

func (m *meter) Complete(ctx context.Context, r *model.Request) (*model.Reply, error) {
	reply, err := m.Model.Complete(ctx, r)
	reached := err == nil || model.Unanswerable(err)
	if m.unavailable = !reached; reached {
		m.calls++
	}
	return reply, err
}
