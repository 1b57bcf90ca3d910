package bus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/panics"

	"github.com/skillwright/skillwright/contracts"
)

const (
	// workers is how many messages of one queue a process handles at once.
	workers = 4
	// maxTries bounds the calls of a failing handler.
	maxTries = 3
	// maxDeliveries stops a message that kills its process. Each process that
	// exits in the middle of a message also uses one up, so it is well above maxTries.
	maxDeliveries = 16
	// grace lets a handler that has just published its answer be acknowledged,
	// although that answer makes the process exit.
	grace = 200 * time.Millisecond
)

// A Handler deals with the messages of one queue.
type Handler struct {
	queue  Queue
	handle func(context.Context, contracts.Message) (contracts.Message, error)
}

// Handle returns the service's handler for messages of type M. The message that
// handle returns, if any, is published before the one it was given is acknowledged.
func Handle[M contracts.Message](service string, handle func(context.Context, M) (contracts.Message, error)) Handler {
	var zero M
	return Handler{
		queue:  Queue{service, zero.Topic()},
		handle: func(ctx context.Context, m contracts.Message) (contracts.Message, error) { return handle(ctx, m.(M)) },
	}
}

// ServeWhile runs the handlers for as long as task does, and then hands
// unfinished messages back. If the bus fails, it cancels task.
func (b *Bus) ServeWhile(ctx context.Context, handlers []Handler, task func(context.Context) error) error {
	for _, h := range handlers {
		if b.queues[h.queue] == nil {
			return fmt.Errorf("the %s has no queue for %s", h.queue.Service, h.queue.Topic)
		}
	}
	defer b.withdraw(ctx, handlers)
	ctx, stop := context.WithCancelCause(ctx)
	var running conc.WaitGroup
	defer running.Wait()
	defer stop(nil)
	for _, h := range handlers {
		for range workers {
			running.Go(func() { stop(b.work(ctx, h)) })
		}
	}
	if err := task(ctx); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

// withdraw clears the requests of workers that have stopped, which a server drops
// when asked about their queue. If it stops with any left, it waits 50 ms for them.
func (b *Bus) withdraw(ctx context.Context, handlers []Handler) {
	for _, h := range handlers {
		_, _ = b.js.Consumer(ctx, eventStream, h.queue.consumer())
	}
}

// work asks for a message only when it is free, so none waits in a buffer without a heartbeat.
func (b *Bus) work(ctx context.Context, h Handler) error {
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()

	for ctx.Err() == nil {
		msg, err := b.queues[h.queue].Next(jetstream.FetchContext(ctx))
		if err == nil {
			err = b.deliver(lingering, h, msg)
		} else if errors.Is(err, nats.ErrTimeout) || errors.Is(err, jetstream.ErrConsumerLeadershipChanged) {
			continue
		}
		if err != nil && ctx.Err() == nil {
			return fmt.Errorf("serving the queue %s: %w", h.queue.consumer(), err)
		}
	}
	return nil
}

// deliver settles one message: it is handled, dead-lettered or handed back.
func (b *Bus) deliver(ctx context.Context, h Handler, msg jetstream.Msg) error {
	m, failure := contracts.DecodeMessage(msg.Subject(), msg.Data())
	if failure == nil {
		failure = b.attempt(ctx, h, msg, m)
	}
	switch {
	case failure == nil:
	case ctx.Err() != nil:
		return msg.Nak()
	default:
		if err := b.bury(ctx, h.queue, msg, failure); err != nil {
			return fmt.Errorf("%w, and its dead letter failed: %w", failure, err)
		}
	}
	return msg.DoubleAck(ctx)
}

// attempt calls the handler until it succeeds or has had its tries.
func (b *Bus) attempt(ctx context.Context, h Handler, msg jetstream.Msg, m contracts.Message) error {
	if meta, err := msg.Metadata(); err == nil && meta.NumDelivered > maxDeliveries {
		return fmt.Errorf("%d processes took it and none finished", maxDeliveries)
	}
	log := b.log.With().Str("service", h.queue.Service).Str("subject", msg.Subject()).
		Str("id", m.Head().ID).Str("correlation", m.Head().Correlation).Logger()
	defer heartbeat(msg)()

	start := time.Now()
	_, err := backoff.Retry(ctx, func() (next contracts.Message, err error) {
		if p := panics.Try(func() { next, err = h.handle(ctx, m) }); p != nil {
			log.Error().Str("panic", p.String()).Send()
			return nil, backoff.Permanent(fmt.Errorf("panic: %v", p.Value))
		}
		if err == nil && next != nil {
			err = b.Publish(ctx, next)
		}
		return next, err
	}, backoff.WithMaxTries(maxTries), backoff.WithBackOff(backoff.NewConstantBackOff(100*time.Millisecond)))
	log.Debug().Err(err).Dur("ms", time.Since(start)).Msg("handled")
	return err
}

// heartbeat keeps msg from being delivered elsewhere until stop is called.
func heartbeat(msg jetstream.Msg) (stop func()) {
	done := make(chan struct{})
	var beating conc.WaitGroup
	beating.Go(func() {
		for tick := time.Tick(ackWait / 4); ; {
			select {
			case <-tick:
				_ = msg.InProgress() // At worst the message comes twice.
			case <-done:
				return
			}
		}
	})
	return func() { close(done); beating.Wait() }
}
