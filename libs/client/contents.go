package client

import (
	"context"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/gate"
	"github.com/skillwright/skillwright/libs/learn"
	"github.com/skillwright/skillwright/libs/store"
)

// Reuse returns the machine and the review of a result's candidate, if that was compiled from
// exactly the given traces, inherited nothing, and was replayed against them. Otherwise it returns nil.
func Reuse(ctx context.Context, st *store.Store, r *Result, source *contracts.Source, traces *archive.Set) (*build.Contents, error) {
	c := r.Candidate
	if c == nil || c.Version.Review == "" || c.Version.Compiled != "" || c.Version.Skeleton.Traces > 0 || c.Version.Traces != traces.Len() {
		return nil, nil
	}
	for entry, err := range st.Entries(ctx, r.Skill, contracts.Position{}, traces.Len()) {
		if err != nil || !traces.HasAll(entry.Traces) {
			return nil, err
		}
	}
	review, err := st.Review(ctx, c.Version.Review)
	if err != nil {
		return nil, err
	}
	relabel(review, traces)
	spec, err := st.Machine(ctx, c.Version.Machine)
	if err != nil {
		return nil, err
	}
	return &build.Contents{Source: source, Machine: spec, Review: review}, nil
}

// Compile compiles, checks and replays in this process, from the given traces alone.
func Compile(ctx context.Context, draft *compile.Draft, source *contracts.Source, traces *archive.Set) (*build.Contents, error) {
	summary := compile.NewSummary()
	if err := learn.Summarize(ctx, draft, traces.All(), summary); err != nil {
		return nil, err
	}
	spec, err := draft.Machine(summary)
	if err != nil {
		return nil, err
	}
	review, err := gate.Review(ctx, traces.All(), spec)
	if err != nil {
		return nil, err
	}
	relabel(review, traces)
	return &build.Contents{Source: source, Machine: spec, Review: review}, nil
}

// relabel gives a review's examples the ids that their runs have in the set, since the archive may know them by others.
func relabel(review *contracts.Review, traces *archive.Set) {
	for digest, v := range review.Synopsis.Examples {
		v.ID = traces.ID(digest)
		review.Synopsis.Examples[digest] = v
	}
}
