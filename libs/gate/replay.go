package gate

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/store"
)

// Replay replays the archive against a candidate, and adds the verdicts to its review.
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
	if review.Verdicts, refusal, err = Compare(ctx, archive.Stored(ctx, st, m.Skill, contracts.Position{}, c.Version.Traces), parent, spec); err != nil {
		return nil, err
	} else if refusal != "" {
		return reject(m.Head(), c, contracts.CauseReplay, refusal), nil
	}
	if c.Version.Review, err = st.Put(ctx, review); err != nil {
		return nil, err
	}
	return &contracts.CandidateReplayed{Header: m.Next(), Candidate: c}, nil
}

// Verdicts replays traces against a machine, and says where its guardrails would have fired.
func Verdicts(ctx context.Context, batches archive.Batches, spec *contracts.Machine) (map[contracts.Digest]contracts.Verdict, error) {
	verdicts, _, err := Compare(ctx, batches, nil, spec)
	return verdicts, err
}

// Compare is Verdicts for a candidate. In the same pass it finds why that does not live up to its parent, if it has one and does not.
func Compare(ctx context.Context, batches archive.Batches, parent, candidate *contracts.Machine) (_ map[contracts.Digest]contracts.Verdict, refusal string, err error) {
	var old, next *machine.Machine
	if next, err = machine.New(candidate); err == nil && parent != nil {
		old, err = machine.New(parent)
	}
	if err != nil {
		return nil, "", err
	}
	var (
		mu       sync.Mutex
		gate     replay.Gate
		verdicts = make(map[contracts.Digest]contracts.Verdict)
		// disputed holds the parent's verdict where the candidate's differs. Only those can be named in a refusal.
		disputed = make(map[contracts.Digest]contracts.Verdict)
	)
	if err := archive.Each(ctx, batches, func(digests []contracts.Digest, traces []*contracts.Trace) {
		for i, t := range traces {
			after := replay.Guarded(next, t, nil)
			before := after
			if old != nil {
				before = replay.Trace(old, t)
			}
			mu.Lock()
			if verdicts[digests[i]] = after; before.Fits == after.Fits && before.BreaksStated() == after.BreaksStated() {
				gate.Add(&before, &after)
			} else {
				disputed[digests[i]] = before
			}
			mu.Unlock()
		}
	}); err != nil {
		return nil, "", err
	}
	// In a fixed order, so that a refusal always names the same trace.
	for _, digest := range slices.Sorted(maps.Keys(disputed)) {
		before, after := disputed[digest], verdicts[digest]
		gate.Add(&before, &after)
	}
	if fault := gate.Err(); fault != nil {
		refusal = fault.Error()
	}
	return verdicts, refusal, nil
}
