package otlp

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sourcegraph/conc/pool"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/client"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/libs/trace"
)

const (
	// settle is the silence after which a trace that has its root is whole. It outlasts
	// the 5 s for which an SDK holds spans back, so those of other processes are in time.
	settle = 7 * time.Second
	// abandoned is the silence after which a trace is taken as it stands, although its root has not come.
	abandoned = time.Hour
	// pilesAtOnce bounds the traces that are held in memory, and sent together.
	pilesAtOnce = 128
)

// A Gatherer publishes the traces whose spans have all come. Several may work at
// once, and any may die: a pile is dropped after it is sent, and the archive keeps a run once.
type Gatherer struct {
	Bus   *bus.Bus
	Store *store.Store
	Spans *store.Spans
}

// Run gathers until ctx ends. What fails is logged, and tried again.
func (g *Gatherer) Run(ctx context.Context) {
	rooted, all := time.Tick(time.Second), time.Tick(time.Minute)
	for {
		var err error
		select {
		case <-ctx.Done():
			return
		case now := <-rooted:
			err = g.Gather(ctx, now.Add(-settle), true)
		case now := <-all:
			err = g.Gather(ctx, now.Add(-abandoned), false)
		}
		if err != nil && ctx.Err() == nil {
			g.Bus.Log().Warn().Err(err).Msg("gathering spans")
		}
	}
}

// Gather publishes the traces that have been silent since a time: those that have their root span, or all.
func (g *Gatherer) Gather(ctx context.Context, since time.Time, onlyRooted bool) error {
	piles, err := g.Spans.Quiet(ctx, since, onlyRooted)
	bySkill := make(map[contracts.SkillKey][]*store.Pile)
	for _, p := range piles {
		bySkill[p.Skill] = append(bySkill[p.Skill], p)
	}
	for skill, piles := range bySkill {
		for some := range slices.Chunk(piles, pilesAtOnce) {
			err = errors.Join(err, g.publish(ctx, skill, some))
		}
	}
	return err
}

func (g *Gatherer) publish(ctx context.Context, skill contracts.SkillKey, piles []*store.Pile) error {
	var traces archive.Set
	for _, p := range piles {
		if err := g.assemble(ctx, p, &traces); err != nil {
			return err
		}
	}
	if err := client.Send(ctx, g.Bus, g.Store, skill, &traces); err != nil {
		return err
	}
	drops := pool.New().WithErrors().WithFirstError().WithMaxGoroutines(16)
	for _, p := range piles {
		drops.Go(func() error { return g.Spans.Drop(ctx, p) })
	}
	return drops.Wait()
}

// assemble adds the runs that a pile holds. Many have none, since an exporter sends all that its process traces.
// The spans of the others are kept as they are when joined, and not as they came, when some secrets were not yet known.
func (g *Gatherer) assemble(ctx context.Context, p *store.Pile, traces *archive.Set) error {
	log := g.Bus.Log().With().Str("skill", string(p.Skill)).Logger()
	spans, err := join(g.Spans.Pieces(ctx, p))
	switch {
	case errors.Is(err, store.ErrGone):
		return nil
	case errors.Is(err, errTraceSize):
		log.Warn().Err(err).Msg("dropping spans")
		return nil
	case err != nil:
		return err
	}
	shown := false
	for t, err := range trace.Decode("otlp", bytes.NewReader(exportOf(spans))) {
		if err != nil {
			log.Debug().Err(err).Msg("dropping spans that show no run")
			continue
		}
		if err := traces.Add(t); err != nil {
			return err
		}
		shown = true
	}
	if !shown {
		return nil
	}
	return g.Spans.Keep(ctx, p, cut(spans))
}
