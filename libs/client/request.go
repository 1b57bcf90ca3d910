// Package client asks the services for something over the bus, and waits for the outcome.
package client

import (
	"context"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/lesson"
	"github.com/skillwright/skillwright/libs/store"
)

// A Request brings traces to a skill. If its connection is lost it can be made
// again on another, and its result then accounts for all its attempts.
type Request struct {
	Skill  contracts.Skill
	Traces *archive.Set

	// attempts holds the correlation of each attempt, and before what the first one found.
	attempts []string
	before   struct {
		archive contracts.Position
		version contracts.Digest
	}
}

// A Status says what became of a skill.
type Status string

// The statuses.
const (
	Unchanged Status = "unchanged"
	Published Status = "published"
	Rejected  Status = "rejected"
)

// A Result is the outcome of a request.
type Result struct {
	Skill  contracts.SkillKey `json:"skill"`
	Status Status             `json:"status"`
	// Version is the current version afterwards, if there is one.
	Version contracts.Digest `json:"version,omitzero"`
	// Skeleton is what that version starts from, if anything.
	Skeleton contracts.Skeleton `json:"skeleton,omitzero"`
	// Reason says why a candidate was rejected.
	Reason string `json:"reason,omitzero"`
	// New counts the request's traces that the archive lacked, and Archived all that it now holds.
	New      int `json:"new"`
	Archived int `json:"archived"`
	// Good counts the request's traces that were good by the version current when they came.
	Good int `json:"-"`
	// Candidate is the last one proposed, if any was.
	Candidate *contracts.Candidate `json:"-"`
}

// Build archives the traces, and has source compiled with the skill's whole archive.
func (r *Request) Build(ctx context.Context, b *bus.Bus, st *store.Store, source *contracts.Source) (*Result, error) {
	digest, err := st.Put(ctx, source)
	if err == nil {
		digest, err = r.withLessons(ctx, st, source, digest)
	}
	if err != nil {
		return nil, err
	}
	if err := st.Register(ctx, r.Skill); err != nil {
		return nil, err
	}
	if err := st.Want(ctx, r.Skill.Key(), digest); err != nil {
		return nil, err
	}
	return r.attempt(ctx, b, st, func(e *errand) error {
		if err := e.record(ctx, r.Traces.Batches(), true); err != nil {
			return err
		}
		end, err := st.End(ctx, r.Skill.Key())
		if err != nil {
			return err
		}
		request := &contracts.BuildRequested{Source: digest}
		// Traces that come along with archived ones may be as old as those.
		if added := end.Traces - r.before.archive.Traces; added == r.Traces.Len() {
			request.Brought = added
		}
		return e.build(ctx, request)
	})
}

// withLessons returns the current version's source if that is the author's with the evolver's lessons, and otherwise
// the author's own digest. So a build that changes nothing does not undo them.
func (r *Request) withLessons(ctx context.Context, st *store.Store, source *contracts.Source, own contracts.Digest) (contracts.Digest, error) {
	current, version, err := st.Current(ctx, r.Skill.Key())
	if current == nil || version.Source == own {
		return own, err
	}
	stored, err := st.Source(ctx, version.Source)
	if err != nil || !lesson.Annotates(stored, source) {
		return own, err
	}
	return version.Source, nil
}

// Unpin lets a skill move on after a rollback, and has the source that was last built compiled with the whole archive.
func (r *Request) Unpin(ctx context.Context, b *bus.Bus, st *store.Store, newest *contracts.Version) (*Result, error) {
	wanted, err := st.Wanted(ctx, r.Skill.Key())
	if err != nil {
		return nil, err
	}
	request := &contracts.BuildRequested{Source: wanted}
	if wanted == newest.Source {
		request.Zip = newest.Zip
	}
	if err := st.Unpin(ctx, r.Skill.Key()); err != nil {
		return nil, err
	}
	return r.attempt(ctx, b, st, func(e *errand) error { return e.build(ctx, request) })
}

// Publish archives the traces and waits until the skill has learned from them.
func (r *Request) Publish(ctx context.Context, b *bus.Bus, st *store.Store) (*Result, error) {
	return r.attempt(ctx, b, st, func(e *errand) error {
		batches := r.Traces.Batches()
		if len(batches) == 0 {
			return nil
		}
		// Only the last batch sets off learning, and only when all others are in.
		last := len(batches) - 1
		if err := e.record(ctx, batches[:last], true); err != nil {
			return err
		}
		if err := e.record(ctx, batches[last:], false); err != nil {
			return err
		}
		return e.awaitJob(ctx)
	})
}

// attempt runs one errand under a correlation of its own, so that answers to an earlier one are not taken for its.
func (r *Request) attempt(ctx context.Context, b *bus.Bus, st *store.Store, run func(*errand) error) (_ *Result, err error) {
	skill := r.Skill.Key()
	if len(r.attempts) == 0 {
		if r.before.archive, r.before.version, err = state(ctx, st, skill); err != nil {
			return nil, err
		}
	}
	e, err := newErrand(ctx, b, st, skill)
	if err != nil {
		return nil, err
	}
	defer e.watch.Close()
	r.attempts = append(r.attempts, e.header.Correlation)
	if err := run(e); err != nil {
		return nil, err
	}

	end, version, err := state(ctx, st, skill)
	if err != nil {
		return nil, err
	}
	result := &Result{Skill: skill, Status: Unchanged, Version: version, Archived: end.Traces, Good: e.good}
	if version != r.before.version {
		result.Status = Published
	}
	if version != "" {
		v, err := st.Version(ctx, version)
		if err != nil {
			return nil, err
		}
		result.Skeleton = v.Skeleton
	}
	if job := e.finished; job != nil {
		if result.Candidate = job.Candidate; job.Rejection != nil {
			result.Status, result.Reason = Rejected, job.Rejection.Reason
		}
	}
	// A batch that is delivered twice looks new only the first time, so it is the archive that is asked.
	for entry, err := range st.Entries(ctx, skill, r.before.archive, end.Traces) {
		if err != nil {
			return nil, err
		}
		if slices.Contains(r.attempts, entry.Correlation) {
			result.New += len(entry.Traces)
		}
	}
	return result, nil
}

// state returns the end of a skill's archive, and its current version if it has one.
func state(ctx context.Context, st *store.Store, skill contracts.SkillKey) (contracts.Position, contracts.Digest, error) {
	end, err := st.End(ctx, skill)
	if err != nil {
		return end, "", err
	}
	current, _, err := st.Current(ctx, skill)
	if current == nil {
		return end, "", err
	}
	return end, current.Version, nil
}
