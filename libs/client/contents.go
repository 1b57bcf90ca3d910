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
	"github.com/skillwright/skillwright/libs/validate"
)

// Reuse returns the machine and the review of a candidate that was compiled from
// exactly the given traces, inherited nothing, and was replayed against them. For any other it returns nil.
func Reuse(ctx context.Context, st *store.Store, c *contracts.Candidate, source *contracts.Source, traces *archive.Set) (*build.Contents, error) {
	if c == nil || c.Version.Review == "" || c.Version.Compiled != "" || c.Version.Skeleton.Traces > 0 || c.Version.Traces != traces.Len() {
		return nil, nil
	}
	review, err := st.Review(ctx, c.Version.Review)
	if err != nil || !relabel(review.Verdicts, traces) {
		return nil, err
	}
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
	verdicts, err := gate.Verdicts(ctx, traces.All(), spec)
	if err != nil {
		return nil, err
	}
	relabel(verdicts, traces)
	review := &contracts.Review{Format: contracts.ReviewFormat, Check: validate.Machine(spec), Verdicts: verdicts}
	return &build.Contents{Source: source, Machine: spec, Review: review}, nil
}

// relabel gives verdicts the ids that their runs have in the set, since the
// archive may know them by others. It reports whether they are of exactly those runs.
func relabel(verdicts map[contracts.Digest]contracts.Verdict, traces *archive.Set) bool {
	for digest, v := range verdicts {
		var ok bool
		if v.ID, ok = traces.ID(digest); !ok {
			return false
		}
		verdicts[digest] = v
	}
	return len(verdicts) == traces.Len()
}
