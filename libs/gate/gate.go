// Package gate decides whether a candidate becomes a skill's next version.
//
// A candidate passes three stages, each a service's: Check, Replay and Publish.
// Each takes the message of the stage before and returns the next, which may be
// a rejection. Only Publish changes anything.
//
// A candidate with its parent's source is an automatic update, and must keep what
// the parent had: its stated rules, and its verdicts on the archive. One with
// another source is the author's own change, and need only be a sound machine.
// Either must keep the parent's evolved guardrails, unless the evolver proposes it.
package gate

import (
	"context"
	"crypto/rand"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/store"
)

// Propose hands a version to the gate and waits for the decision. It returns
// the candidate as the gate left it, and a rejection unless it was published.
func Propose(ctx context.Context, b *bus.Bus, cause *contracts.Header, version contracts.Version) (*contracts.Candidate, *contracts.Rejection, error) {
	watch, err := b.Watch(ctx, *cause, contracts.TopicVersionPublished, contracts.TopicCandidateRejected)
	if err != nil {
		return nil, nil, err
	}
	defer watch.Close()
	proposed := contracts.Candidate{ID: rand.Text(), Version: version}
	if err := b.Publish(ctx, &contracts.CandidateProposed{Header: cause.Next(), Candidate: proposed}); err != nil {
		return nil, nil, err
	}
	for {
		m, err := watch.Next(ctx)
		if err != nil {
			return nil, nil, err
		}
		switch m := m.(type) {
		case *contracts.VersionPublished:
			if m.Candidate.ID == proposed.ID {
				return &m.Candidate, nil, nil
			}
		case *contracts.CandidateRejected:
			if m.Candidate.ID == proposed.ID {
				return &m.Candidate, &m.Rejection, nil
			}
		}
	}
}

// Revise proposes another machine for the source of the version that has the digest parent.
// The compiler leaves a revision in place until it has something new to propose itself.
func Revise(ctx context.Context, b *bus.Bus, st *store.Store, cause *contracts.Header, by contracts.Proposer, parent contracts.Digest, spec *contracts.Machine) (*contracts.Candidate, *contracts.Rejection, error) {
	old, err := st.Version(ctx, parent)
	if err != nil {
		return nil, nil, err
	}
	end, err := st.End(ctx, cause.Skill)
	if err != nil {
		return nil, nil, err
	}
	next := contracts.Version{Parent: parent, By: by, Source: old.Source, Compiled: old.Basis(), Zip: old.Zip, Skeleton: old.Skeleton, Traces: end.Traces}
	if err := Fill(ctx, st, &next, spec); err != nil {
		return nil, nil, err
	}
	return Propose(ctx, b, cause, next)
}

// Fill stores a machine, and makes it that of a version which is to be proposed.
func Fill(ctx context.Context, st *store.Store, v *contracts.Version, spec *contracts.Machine) (err error) {
	v.Format, v.Behaviour = contracts.VersionFormat, machine.Behaviour(spec)
	if v.Compiled == v.Behaviour {
		v.Compiled = ""
	}
	v.Machine, err = st.Put(ctx, spec)
	return err
}

func reject(h *contracts.Header, c contracts.Candidate, cause contracts.Cause, reason string) contracts.Message {
	return &contracts.CandidateRejected{Header: h.Next(), Candidate: c, Rejection: contracts.Rejection{Cause: cause, Reason: reason}}
}

// baseline returns the machine that v must live up to: its parent's if v is an automatic update, or else nil.
func baseline(ctx context.Context, st *store.Store, v contracts.Version) (*contracts.Machine, error) {
	if v.Parent == "" {
		return nil, nil
	}
	parent, err := st.Version(ctx, v.Parent)
	if err != nil || parent.Source != v.Source {
		return nil, err
	}
	return st.Machine(ctx, parent.Machine)
}
