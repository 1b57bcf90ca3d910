// Package eval measures what compiling a skill gained.
//
// Each task is run several times in each arm, in a fresh work folder and on the
// same model, tools, scripted user and limits. Only the task's checks decide
// whether a run solved it: what a run says of itself counts for nothing.
//
// A run that could not be made or checked is an error. It never gets a score,
// and is made again when the evaluation is resumed from its [Log].
package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/pool"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/worker"
)

// Arms returns all the arms, in the order of a report.
func Arms() []contracts.Arm {
	return []contracts.Arm{contracts.ArmNone, contracts.ArmSkill, contracts.ArmPrompt, contracts.ArmGraph, contracts.ArmPrograms, contracts.ArmMachine}
}

// UsualArms returns those that tell whether compiling helped. The others tell which part of it did.
func UsualArms() []contracts.Arm {
	return []contracts.Arm{contracts.ArmNone, contracts.ArmSkill, contracts.ArmPrompt, contracts.ArmMachine}
}

// A Plan says what is to be evaluated, and with what.
type Plan struct {
	Machine *machine.Machine
	// Source is nil for a bare machine, which has no skill arm.
	Source *contracts.Source
	// Shared names, for each of the machine's programs, the other skills that have it.
	Shared map[contracts.Digest][]string
	Suite  *Suite
	Arms   []contracts.Arm
	// Repeats is the number of runs of each task in each arm, and Jobs how many runs are made at once.
	Repeats, Jobs int
	// Spec gives every run its model, tools and limits, and Equip opens them.
	Spec  contracts.RunSpec
	Equip worker.Equipper
	// Temperature is that of every request of a run. The grader's stay at 0.
	Temperature float64
	// Grader grades prose expectations, and GraderName names it.
	Grader     model.Model
	GraderName string
	// Setting holds whatever else results depend on, such as the model's address.
	Setting []string
	// Seed is that of the bootstrap.
	Seed uint64
}

// An Evaluation is a plan that has been found sound.
type Evaluation struct {
	plan Plan
	arms []arm
	// source is the plan's, without what would give the checks away.
	source       *contracts.Source
	sourceDigest contracts.Digest
	// keys is parallel to the tasks.
	keys []contracts.Digest
}

// New returns the evaluation of a plan, or what is wrong with that.
func New(plan Plan) (_ *Evaluation, err error) {
	if plan.Repeats < 1 || plan.Jobs < 1 {
		return nil, errors.New("the numbers of repeats and of jobs must be above 0")
	}
	if sound := plan.Temperature >= 0 && plan.Temperature <= model.MaxTemperature; !sound {
		return nil, fmt.Errorf("the temperature must be from 0 to %d", model.MaxTemperature)
	}
	e := &Evaluation{plan: plan}
	if plan.Source != nil {
		e.source = new(*plan.Source)
		e.source.Bundle.Files = slices.DeleteFunc(slices.Clone(plan.Source.Bundle.Files), plan.Suite.givenAwayBy)
		if e.sourceDigest, err = digest(e.source); err != nil {
			return nil, err
		}
	}
	if e.arms, err = armsOf(plan.Arms, plan.Machine, e.source); err != nil {
		return nil, err
	}
	common, err := digest(machine.Behaviour(plan.Machine.Spec), e.sourceDigest, plan.Spec, plan.Temperature, plan.GraderName, plan.Setting)
	if err != nil {
		return nil, err
	}
	for _, t := range plan.Suite.tasks {
		if err := e.admits(t); err != nil {
			return nil, fmt.Errorf("%s: task %s: %w", plan.Suite.path, t.ID, err)
		}
		key, err := digest(common, t.digest)
		if err != nil {
			return nil, err
		}
		e.keys = append(e.keys, key)
	}
	return e, nil
}

// admits returns why the machine cannot take a task's inputs, or nil.
func (e *Evaluation) admits(t *task) error {
	var known []string
	for _, v := range e.plan.Machine.Spec.Variables {
		if v.Input != "" {
			known = append(known, v.Input)
		}
	}
	for name := range t.inputs {
		if !slices.Contains(known, name) {
			return fmt.Errorf("the machine has no input %q; its inputs are: %s", name, strings.Join(known, ", "))
		}
	}
	_, _, err := e.plan.Machine.Start(t.inputs)
	return err
}

// Progress is a result that has just come in, and how far the evaluation then is.
type Progress struct {
	Result      *contracts.EvalResult
	Done, Total int
}

// Run makes the runs that the log has no score for, and reports on them all. It calls observe for one result at a time.
// If ctx ends, the runs that were under way leave no result.
func (e *Evaluation) Run(ctx context.Context, log *Log, observe func(Progress)) (*Report, error) {
	trials := e.trials()
	var open []*trial
	for _, t := range trials {
		if t.result = log.scored(t.place); t.result == nil {
			open = append(open, t)
		}
	}
	reused := len(trials) - len(open)

	var mu sync.Mutex
	done := reused
	runs := pool.New().WithContext(ctx).WithCancelOnError().WithFirstError().WithMaxGoroutines(e.plan.Jobs)
	for _, t := range open {
		runs.Go(func(ctx context.Context) error {
			if ctx.Err() == nil {
				t.result = e.try(ctx, t)
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			if err := log.append(t.result); err != nil {
				return err
			}
			done++
			observe(Progress{t.result, done, len(trials)})
			return nil
		})
	}
	if err := runs.Wait(); err != nil {
		return nil, err
	}
	report := e.report(trials)
	report.Reused = reused
	return report, nil
}

// trials returns every run of the plan. The arms alternate, so that a server's slow hour falls on them all.
// The runs of a task stand together, so that the server still has their prompts in its cache.
func (e *Evaluation) trials() []*trial {
	var trials []*trial
	for i, task := range e.plan.Suite.tasks {
		for repeat := range e.plan.Repeats {
			for _, arm := range e.arms {
				trials = append(trials, &trial{place: place{e.keys[i], arm.name, repeat + 1}, task: task, way: arm})
			}
		}
	}
	return trials
}

func digest(parts ...any) (contracts.Digest, error) {
	data, err := contracts.Marshal(parts)
	return contracts.DigestOf(data), err
}
