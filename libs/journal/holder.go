package journal

import (
	"context"
	"errors"
	"fmt"

	"github.com/skillwright/skillwright/contracts"
)

// ErrCancelled ends the context of a process that holds a run which a person has cancelled.
var ErrCancelled = errors.New("the run was cancelled")

// cancelWord is the one question to a holder that asks for more than a sign of life.
const cancelWord = "cancel"

func holderSubject(run contracts.RunID) string { return contracts.HolderPrefix + string(run) }

// Hold answers for a run until release is called. It must come before the first
// write. If a person cancels the run, the context ends with ErrCancelled.
func (r *Runs) Hold(ctx context.Context, run contracts.RunID) (_ context.Context, release func(), err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop, err := r.bus.Answer(holderSubject(run), func(question []byte) []byte {
		if string(question) == cancelWord {
			cancel(ErrCancelled)
		}
		return nil
	})
	if err != nil {
		cancel(err)
		return nil, nil, fmt.Errorf("holding run %s: %w", run, err)
	}
	return ctx, func() { stop(); cancel(nil) }, nil
}

// Held reports whether a live process is at work on a run.
func (r *Runs) Held(ctx context.Context, j *Journal) (bool, error) {
	if !j.Status.Phase.Held() {
		return false, nil
	}
	return r.bus.Call(ctx, holderSubject(j.Run), nil)
}
