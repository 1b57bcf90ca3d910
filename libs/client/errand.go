package client

import (
	"context"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/store"
)

// An errand is the messages of one correlation, and what has been heard in answer.
type errand struct {
	bus    *bus.Bus
	store  *store.Store
	header contracts.Header
	watch  *bus.Watch

	// unanswered holds the ids of the batches that are not yet archived.
	unanswered map[string]bool
	good       int
	finished   *contracts.JobFinished
}

func newErrand(ctx context.Context, b *bus.Bus, st *store.Store, skill contracts.SkillKey) (_ *errand, err error) {
	e := &errand{bus: b, store: st, header: contracts.NewHeader(skill), unanswered: make(map[string]bool)}
	e.watch, err = b.Watch(ctx, e.header, contracts.TopicTraceReplayed, contracts.TopicJobFinished)
	return e, err
}

// record sends batches and waits until they are archived.
func (e *errand) record(ctx context.Context, batches []archive.Batch, deferred bool) error {
	for _, batch := range batches {
		m := &contracts.TraceRecorded{Header: e.header.Next(), Deferred: deferred}
		if err := sendBatch(ctx, e.bus, e.store, m, batch); err != nil {
			return err
		}
		e.unanswered[m.ID] = true
	}
	return e.listen(ctx, func() bool { return len(e.unanswered) == 0 })
}

// build sends a request and waits until its job has finished.
func (e *errand) build(ctx context.Context, request *contracts.BuildRequested) error {
	request.Header = e.header.Next()
	if err := e.bus.Publish(ctx, request); err != nil {
		return err
	}
	return e.awaitJob(ctx)
}

func (e *errand) awaitJob(ctx context.Context) error {
	return e.listen(ctx, func() bool { return e.finished != nil })
}

// listen takes in answers until done says that they are enough.
func (e *errand) listen(ctx context.Context, done func() bool) error {
	for !done() {
		m, err := e.watch.Next(ctx)
		if err != nil {
			return err
		}
		switch m := m.(type) {
		case *contracts.JobFinished:
			e.finished = m
		case *contracts.TraceReplayed:
			if !e.unanswered[m.Recorded] {
				continue
			}
			delete(e.unanswered, m.Recorded)
			for _, t := range m.Traces {
				if t.Good {
					e.good++
				}
			}
		}
	}
	return nil
}
