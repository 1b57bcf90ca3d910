package revise

import (
	"context"
	"fmt"
	"sync"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/gate"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/validate"
)

// A judge tries repairs one after another, each on top of those that it has let through.
type judge struct {
	traces archive.Batches
	o      Options
	base   *machine.Machine
}

// try makes a repair, or sets its Reason.
func (j *judge) try(ctx context.Context, r *Repair) error {
	spec, err := clone(j.base.Spec)
	if err != nil {
		return err
	}
	if !r.apply(spec) {
		r.Reason = "the machine has it already"
		return nil
	}
	if fault := contracts.FirstError(validate.Machine(spec).Findings); fault != nil {
		r.Reason = fault.Code + ": " + fault.Message
		return nil
	}
	repaired, err := machine.New(spec)
	if err == nil {
		err = j.replay(ctx, r, repaired)
	}
	if err == nil && r.Reason == "" && j.o.Rerun != nil {
		err = r.rerun(func(after bool) (float64, error) {
			if after {
				return j.o.Rerun(ctx, repaired, j.o.Source)
			}
			return j.o.Rerun(ctx, j.base, j.o.Source)
		})
	}
	if err == nil && r.Reason == "" {
		j.base = repaired
	}
	return err
}

// replay holds a repaired machine to the traces, as the gate does, and drives it with their answers.
func (j *judge) replay(ctx context.Context, r *Repair, repaired *machine.Machine) error {
	_, refusal, err := gate.Compare(ctx, j.traces, j.base.Spec, repaired.Spec)
	if r.Reason = refusal; err != nil || refusal != "" {
		return err
	}
	var (
		mu            sync.Mutex
		lost, averted int
	)
	err = archive.Each(ctx, j.traces, func(digests []contracts.Digest, traces []*contracts.Trace) {
		for i, t := range traces {
			_, pinned := r.site.errors[digests[i]]
			if pinned {
				t = upToFailure(j.base, t)
			} else if replay.Failed(j.base, t) {
				continue
			}
			if replay.Drive(repaired, t) != nil && replay.Drive(j.base, t) == nil {
				mu.Lock()
				if pinned {
					averted++
				} else {
					lost++
				}
				mu.Unlock()
			}
		}
	})
	switch {
	case lost > 0:
		r.Reason = fmt.Sprintf("the machine would no longer do the work of %d of the successful runs", lost)
	case averted > 0:
		r.Confirmed = Replayed
	}
	return err
}

// upToFailure returns a run as far as the call that it is pinned on, as if that had worked. A machine that reproduces it makes that call.
func upToFailure(m *machine.Machine, t *contracts.Trace) *contracts.Trace {
	_, event := Blame(m, t)
	call := t.Events[event]
	call.Error, call.Unfinished, call.Result = false, false, ""
	return &contracts.Trace{Events: append(t.Events[:event:event], call)}
}

// rerun confirms or rejects a repair by the share of runs that succeed before and after it. One that the
// recordings have confirmed need only do no harm, since the tasks may not hold the case that it mends.
func (r *Repair) rerun(solved func(after bool) (float64, error)) error {
	before, err := solved(false)
	if err != nil {
		return err
	}
	after, err := solved(true)
	switch {
	case err != nil:
	case after > before:
		r.Confirmed = Rerun
	case after < before || r.Confirmed == "":
		r.Confirmed, r.Reason = "", fmt.Sprintf("run again, %.0f%% of the tasks succeed with it and %.0f%% without", 100*after, 100*before)
	}
	return err
}
