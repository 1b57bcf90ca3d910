package bus

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
)

const (
	requestStream = "SKILLWRIGHT_REQUESTS"
	// takeWait bounds one wait for a request. A wait is never cut short, since a
	// request that was on its way would then lie unclaimed for the ack-wait.
	takeWait = 250 * time.Millisecond
)

// Pools holds the requests for runs, each until a worker of its pool is done with it.
type Pools struct {
	bus    *Bus
	stream jetstream.Stream
}

// Pools opens the requests' stream. Commands that have nothing to do with runs never pay for it.
func (b *Bus) Pools(ctx context.Context) (*Pools, error) {
	stream, err := b.Stream(ctx, jetstream.StreamConfig{
		Name:       requestStream,
		Subjects:   []string{contracts.SubjectPrefix + string(contracts.TopicRunRequested) + ".>"},
		Retention:  jetstream.WorkQueuePolicy,
		MaxAge:     contracts.JournalLife,
		Discard:    jetstream.DiscardNew,
		Duplicates: NoDuplicates,
	})
	return &Pools{b, stream}, err
}

// A Pool is the queue of one pool, whose workers share it out.
type Pool struct {
	bus   *Bus
	queue jetstream.Consumer
}

// Join returns the queue of a pool. Requests wait for it, even from before it was first joined.
func (p *Pools) Join(ctx context.Context, pool contracts.Pool) (*Pool, error) {
	queue, err := openQueue(ctx, p.stream, jetstream.ConsumerConfig{Durable: "executor-" + pool.Token(), FilterSubject: pool.Subject()})
	return &Pool{p.bus, queue}, err
}

// A Lease is a request that one worker has taken. It is given to no other until
// it is deferred, or its process has been silent for the ack-wait.
type Lease struct {
	Run  contracts.RunID
	msg  jetstream.Msg
	stop func()
}

// Take waits briefly for a request, and returns nil if none comes. The caller must end the lease.
func (p *Pool) Take(ctx context.Context) (*Lease, error) {
	msg, err := p.queue.Next(jetstream.FetchMaxWait(takeWait))
	if err != nil {
		return nil, p.bus.fetchFailure(ctx, p.queue, err)
	}
	return p.lease(ctx, msg), nil
}

// TakeWaiting is Take for a request that is there now. A failure shows in the next Take.
func (p *Pool) TakeWaiting(ctx context.Context) *Lease {
	if msgs := takeWaiting(p.queue, 1); len(msgs) > 0 {
		return p.lease(ctx, msgs[0])
	}
	return nil
}

// lease buries a message that is no request, and returns nil for it.
func (p *Pool) lease(ctx context.Context, msg jetstream.Msg) *Lease {
	m, invalid := contracts.DecodeMessage(msg.Subject(), msg.Data())
	if invalid != nil {
		p.bus.settle(ctx, Queue{"executor", contracts.TopicRunRequested}, []jetstream.Msg{msg}, time.Now(), invalid)
		return nil
	}
	return &Lease{m.(*contracts.RunRequested).Run, msg, heartbeat(msg)}
}

// Finish takes the request off its queue.
func (l *Lease) Finish() error {
	l.stop()
	return l.msg.Ack()
}

// Defer puts the request back, to be taken again after a delay.
func (l *Lease) Defer(delay time.Duration) error {
	l.stop()
	return l.msg.NakWithDelay(delay)
}
