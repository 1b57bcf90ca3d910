package gate

import (
	"context"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/store"
)

// Publish makes a candidate its skill's current version, if its parent still is.
func Publish(ctx context.Context, st *store.Store, m *contracts.CandidateReplayed) (contracts.Message, error) {
	c := m.Candidate
	skill, err := st.Find(ctx, string(m.Skill))
	if err != nil {
		return nil, err
	}
	current, version, err := st.Current(ctx, skill.Key())
	if err != nil {
		return nil, err
	}
	stale := reject(m.Head(), c, contracts.CauseStale, "its parent is no longer the current version")
	sameSource := current != nil && version.Source == c.Version.Source
	switch {
	case current != nil && current.Candidate == c.ID:
		// An earlier delivery made the swap, and may have died before it could say so.
		return &contracts.VersionPublished{Header: m.Next(), Candidate: c, Version: current.Version}, nil
	case sameSource && version.Behaviour == c.Version.Behaviour:
		return reject(m.Head(), c, contracts.CauseIdentical, "the current version behaves the same"), nil
	case current != nil && current.Version != c.Version.Parent:
		return stale, nil
	case !sameSource:
		if wanted, err := st.Wants(ctx, skill.Key(), c.Version.Source); err != nil {
			return nil, err
		} else if !wanted {
			return reject(m.Head(), c, contracts.CauseSuperseded, "a build from another source has been requested since"), nil
		}
	}

	digest, err := st.Put(ctx, c.Version)
	if err != nil {
		return nil, err
	}
	swapped, err := st.Swap(ctx, c.Version.Parent, contracts.Current{Format: contracts.CurrentFormat, Skill: skill, Version: digest, Candidate: c.ID})
	if err != nil {
		return nil, err
	}
	if !swapped {
		return stale, nil
	}
	return &contracts.VersionPublished{Header: m.Next(), Candidate: c, Version: digest}, nil
}
