package learn

import (
	"context"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/store"
)

// Summarize adds the good ones among some traces to a summary.
func Summarize(ctx context.Context, draft *compile.Draft, batches archive.Batches, into *compile.Summary) error {
	var mu sync.Mutex
	return archive.Each(ctx, batches, func(_ []contracts.Digest, traces []*contracts.Trace) {
		part := compile.NewSummary()
		for _, t := range traces {
			draft.Summarize(t, part)
		}
		mu.Lock()
		defer mu.Unlock()
		into.Merge(part)
	})
}

// loadLearning returns what has been learned of a source, which may be nothing.
func loadLearning(ctx context.Context, st *store.Store, skill contracts.SkillKey, source contracts.Digest) (*contracts.Learning, error) {
	l, err := st.Learning(ctx, skill)
	if err != nil || l != nil && l.Source == source && l.Layout == compile.Version {
		return l, err
	}
	return &contracts.Learning{Format: contracts.LearningFormat, Source: source, Layout: compile.Version}, nil
}

// catchUp brings l up to the end of the archive, and returns the machine that it then gives.
func catchUp(ctx context.Context, st *store.Store, skill contracts.SkillKey, l *contracts.Learning, end contracts.Position) (*contracts.Machine, error) {
	source, err := st.Source(ctx, l.Source)
	if err != nil {
		return nil, err
	}
	draft, err := compile.NewDraft(source)
	if err != nil {
		return nil, err
	}
	summary := compile.NewSummary()
	if l.Seen.Traces > 0 {
		data, err := st.Read(ctx, l.Summary)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(data, summary); err != nil {
			return nil, fmt.Errorf("reading the summary: %w", err)
		}
	}
	if err := Summarize(ctx, draft, archive.Stored(ctx, st, skill, l.Seen, end.Traces), summary); err != nil {
		return nil, err
	}
	data, err := contracts.Marshal(summary)
	if err != nil {
		return nil, err
	}
	if l.Summary, err = st.Offload(ctx, store.Compress(data)); err != nil {
		return nil, err
	}
	spec, err := draft.Machine(summary)
	if err != nil {
		return nil, err
	}
	if behaviour := machine.Behaviour(spec); behaviour != l.Behaviour {
		l.Behaviour, l.Refusal = behaviour, nil
	}
	l.Seen = end
	return spec, nil
}
