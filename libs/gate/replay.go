package gate

import (
	"context"
	"sync"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/libs/synopsis"
	"github.com/skillwright/skillwright/libs/validate"
)

// Replay replays the archive against a candidate, and adds the synopsis of that to its review.
func Replay(ctx context.Context, st *store.Store, m *contracts.CandidateChecked) (contracts.Message, error) {
	c := m.Candidate
	review, err := st.Review(ctx, c.Version.Review)
	if err != nil {
		return nil, err
	}
	spec, err := st.Machine(ctx, c.Version.Machine)
	if err != nil {
		return nil, err
	}
	parent, err := baseline(ctx, st, c.Version)
	if err != nil {
		return nil, err
	}
	var refusal string
	if review.Synopsis, refusal, err = Compare(ctx, archive.Stored(ctx, st, m.Skill, contracts.Position{}, c.Version.Traces), parent, spec); err != nil {
		return nil, err
	} else if refusal != "" {
		return reject(m.Head(), c, contracts.CauseReplay, refusal), nil
	}
	if c.Version.Review, err = st.Put(ctx, review); err != nil {
		return nil, err
	}
	return &contracts.CandidateReplayed{Header: m.Next(), Candidate: c}, nil
}

// Review checks a machine and replays traces against it, as the gate would with no parent.
func Review(ctx context.Context, batches archive.Batches, spec *contracts.Machine) (*contracts.Review, error) {
	runs, _, err := Compare(ctx, batches, nil, spec)
	if err != nil {
		return nil, err
	}
	return &contracts.Review{Format: contracts.ReviewFormat, Check: validate.Machine(spec), Synopsis: runs}, nil
}

// Compare sums up the verdicts of a candidate on some traces. In the same pass it finds why that does not live up to its parent, if it has one and does not.
func Compare(ctx context.Context, batches archive.Batches, parent, candidate *contracts.Machine) (_ contracts.Synopsis, refusal string, err error) {
	var old, next *machine.Machine
	if next, err = machine.New(candidate); err == nil && parent != nil {
		old, err = machine.New(parent)
	}
	if err != nil {
		return contracts.Synopsis{}, "", err
	}
	var (
		mu   sync.Mutex
		gate replay.Gate
		runs = synopsis.NewBuilder()
	)
	if err := archive.Each(ctx, batches, func(digests []contracts.Digest, traces []*contracts.Trace) {
		for i, t := range traces {
			after := replay.Guarded(next, t, nil)
			before := after
			if old != nil {
				before = replay.Trace(old, t)
			}
			mu.Lock()
			gate.Add(digests[i], &before, &after)
			runs.Add(digests[i], &after)
			mu.Unlock()
		}
	}); err != nil {
		return contracts.Synopsis{}, "", err
	}
	if fault := gate.Err(); fault != nil {
		refusal = fault.Error()
	}
	return runs.Synopsis(), refusal, nil
}
