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
	return summarize(ctx, batches, into, func(_ contracts.Digest, t *contracts.Trace, part *compile.Summary) { draft.Summarize(t, part) })
}

// summarize has add put each trace into a part of a summary, from several goroutines at once.
func summarize(ctx context.Context, batches archive.Batches, into *compile.Summary, add func(contracts.Digest, *contracts.Trace, *compile.Summary)) error {
	var mu sync.Mutex
	return archive.Each(ctx, batches, func(digests []contracts.Digest, traces []*contracts.Trace) {
		part := compile.NewSummary()
		for i, t := range traces {
			add(digests[i], t, part)
		}
		mu.Lock()
		defer mu.Unlock()
		into.Merge(part)
	})
}

func newLearning(source contracts.Digest, skeleton contracts.Skeleton) *contracts.Learning {
	return &contracts.Learning{Format: contracts.LearningFormat, Source: source, Skeleton: skeleton, Layout: compile.Version}
}

// loadLearning returns what has been learned of a source that starts from a skeleton, which may be nothing.
func loadLearning(ctx context.Context, st *store.Store, skill contracts.SkillKey, source contracts.Digest, skeleton contracts.Skeleton) (*contracts.Learning, error) {
	l, err := st.Learning(ctx, skill)
	if err != nil || l != nil && l.Source == source && l.Skeleton == skeleton && l.Layout == compile.Version {
		return l, err
	}
	return newLearning(source, skeleton), nil
}

// summaryOf returns the summary that l holds or, if l is new, that of the runs behind its skeleton.
func summaryOf(ctx context.Context, st *store.Store, draft *compile.Draft, l *contracts.Learning) (*compile.Summary, error) {
	summary := compile.NewSummary()
	if l.Summary.Digest == "" {
		if l.Skeleton.Traces == 0 {
			return summary, nil
		}
		past, err := pastOf(ctx, st, l.Skeleton.Skill.Key(), l.Source, contracts.Position{}, l.Skeleton.Traces)
		if err != nil {
			return nil, err
		}
		lent := archive.Stored(ctx, st, l.Skeleton.Skill.Key(), contracts.Position{}, l.Skeleton.Traces)
		return summary, past.summarize(ctx, draft, lent, summary, func(dated *compile.Draft, _ contracts.Digest, t *contracts.Trace, part *compile.Summary) {
			dated.Borrow(t, part)
		})
	}
	data, err := st.Read(ctx, l.Summary)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, summary); err != nil {
		return nil, fmt.Errorf("reading the summary: %w", err)
	}
	return summary, nil
}

// catchUp brings l up to the end of the archive, and returns the machine that it then gives.
func catchUp(ctx context.Context, st *store.Store, skill contracts.SkillKey, draft *compile.Draft, past *past, l *contracts.Learning, end contracts.Position) (*contracts.Machine, error) {
	summary, err := summaryOf(ctx, st, draft, l)
	if err != nil {
		return nil, err
	}
	counted := make(map[contracts.Digest]bool)
	for entry, err := range st.Entries(ctx, l.Skeleton.Skill.Key(), contracts.Position{}, l.Skeleton.Traces) {
		if err != nil {
			return nil, err
		}
		for _, digest := range entry.Traces {
			counted[digest] = true
		}
	}
	fresh := archive.Stored(ctx, st, skill, l.Seen, end.Traces)
	if err := past.summarize(ctx, draft, fresh, summary, func(dated *compile.Draft, digest contracts.Digest, t *contracts.Trace, part *compile.Summary) {
		if !counted[digest] {
			dated.Summarize(t, part)
		}
	}); err != nil {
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
