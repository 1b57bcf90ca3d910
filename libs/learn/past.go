package learn

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/cache"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/libs/trace"
)

// Past tells, of the runs in a skill's archive, those that were made under another source than one.
// It has read all that it needs of the store when it is returned.
//
// A run that names its version was made under that one's source. Any other
// was made under the source of the newest version when it was archived.
func Past(ctx context.Context, st *store.Store, skill contracts.SkillKey, source *contracts.Source) (compile.Past, error) {
	digest, err := st.Put(ctx, source)
	if err != nil {
		return nil, err
	}
	end, err := st.End(ctx, skill)
	if err != nil {
		return nil, err
	}
	p, err := pastOf(ctx, st, skill, digest, contracts.Position{}, end.Traces)
	if err != nil {
		return nil, err
	}
	p.goBack(ctx, func() bool { return false })
	sources := map[contracts.Digest]*contracts.Source{}
	for _, e := range p.eras {
		if e.source != digest && sources[e.source] == nil {
			if sources[e.source], err = st.Source(ctx, e.source); err != nil {
				return nil, err
			}
		}
	}
	return func(t *contracts.Trace) *contracts.Source { return sources[p.sourceOf(ctx, t)] }, p.err
}

// A past reads a skill's history only as far back as it is asked, and only the sources that runs
// were made under. So a job for the latest traces costs the same however many versions there are.
type past struct {
	store *store.Store
	own   contracts.Digest
	// unnamed holds the source that was the newest when a run was archived, if that is not own.
	unnamed map[contracts.Digest]contracts.Digest

	mu sync.Mutex
	// eras has an element for each version that has been read, the newest first, and unread is the next.
	eras   []era
	unread contracts.Digest
	// named maps those versions to their sources.
	named map[string]contracts.Digest
	// err is the first failure to read a version. Whatever has been told since is worth nothing.
	err error
}

// An era is the time for which a version was the newest. start counts the traces that were archived before it.
type era struct {
	source contracts.Digest
	start  int
}

// pastOf is Past for the archive from a position up to a total of traces. Later ones are taken to be of the source itself.
func pastOf(ctx context.Context, st *store.Store, skill contracts.SkillKey, source contracts.Digest, from contracts.Position, total int) (*past, error) {
	p := &past{store: st, own: source, unnamed: map[contracts.Digest]contracts.Digest{}, named: map[string]contracts.Digest{}}
	current, _, err := st.Current(ctx, skill)
	if current == nil {
		return p, err
	}
	p.unread = current.Newest()
	p.goBack(ctx, func() bool { return len(p.eras) > 0 && p.eras[len(p.eras)-1].start <= from.Traces })
	if p.err != nil || !slices.ContainsFunc(p.eras, func(e era) bool { return e.source != source }) {
		return p, p.err
	}
	for entry, err := range st.Entries(ctx, skill, from, total) {
		if err != nil {
			return nil, err
		}
		for i, digest := range entry.Traces {
			place := entry.Total - len(entry.Traces) + i
			if e := p.eras[slices.IndexFunc(p.eras, func(e era) bool { return e.start <= place })]; e.source != source && place < total {
				p.unnamed[digest] = e.source
			}
		}
	}
	return p, nil
}

// goBack reads older versions until there are enough, or no more.
func (p *past) goBack(ctx context.Context, enough func() bool) {
	for p.unread != "" && p.err == nil && !enough() {
		v, err := p.store.Version(ctx, p.unread)
		if p.err = err; err != nil {
			return
		}
		e := era{v.Source, v.Traces - v.Brought}
		if v.Previous() == "" {
			e.start = 0
		}
		p.named[string(p.unread)], p.eras, p.unread = v.Source, append(p.eras, e), v.Previous()
	}
}

// sourceOf returns the source that a run was made under.
func (p *past) sourceOf(ctx context.Context, t *contracts.Trace) contracts.Digest {
	var unnamed contracts.Digest
	if len(p.unnamed) > 0 {
		unnamed = p.unnamed[trace.Digest(t)]
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.goBack(ctx, func() bool { return t.Version == "" || p.named[t.Version] != "" })
	return cmp.Or(p.named[t.Version], unnamed, p.own)
}

// summarize is the function of that name, but gives add a draft that knows which source the trace was made under.
// Such a draft holds that source, compiled. An archive goes from one source to the next, so only a few are kept.
func (p *past) summarize(
	ctx context.Context, draft *compile.Draft, batches archive.Batches, into *compile.Summary,
	add func(*compile.Draft, contracts.Digest, *contracts.Trace, *compile.Summary),
) error {
	var drafts cache.Memo[compile.Draft]
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	err := summarize(ctx, batches, into, func(digest contracts.Digest, t *contracts.Trace, part *compile.Summary) {
		source := p.sourceOf(ctx, t)
		dated, err := drafts.Get(source, func() (*compile.Draft, error) {
			if source == p.own {
				return draft, nil
			}
			old, err := p.store.Source(ctx, source)
			return draft.WithPast(func(*contracts.Trace) *contracts.Source { return old }), err
		})
		if err != nil {
			fail(err)
			return
		}
		add(dated, digest, t, part)
	})
	return cmp.Or(context.Cause(ctx), err, p.err)
}
