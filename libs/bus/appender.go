package bus

import (
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/tidwall/gjson"
)

// An Appender is the quick way to store messages in one stream and wait for each. It is safe for concurrent use.
//
// The client's own requests each have a new reply subject, which the server must route afresh, and
// their replies pass through one more goroutine. An Appender keeps an inbox for each concurrent caller.
type Appender struct {
	bus  *Bus
	mu   sync.Mutex
	idle []*inbox
}

type inbox struct {
	*nats.Subscription
	acks     chan *nats.Msg
	deadline *time.Timer
	// latest is the sequence last acknowledged here. One that is no higher is a repeat, and says nothing of a later message.
	latest uint64
}

// Appender returns an Appender, whose inboxes last as long as the connection.
func (b *Bus) Appender() *Appender { return &Appender{bus: b} }

// Append returns the sequence at which msg was stored. If anything else came of it, ok is
// false and msg may or may not be stored; JetStream's client will then tell why.
func (a *Appender) Append(msg nats.Msg) (sequence uint64, ok bool) {
	in, err := a.take()
	if err != nil {
		return 0, false
	}
	if msg.Reply = in.Subject; a.bus.conn.PublishMsg(&msg) == nil {
		in.deadline.Reset(a.bus.js.Options().DefaultTimeout)
		select {
		case ack := <-in.acks:
			sequence = gjson.GetBytes(ack.Data, "seq").Uint()
			ok = sequence > in.latest && !gjson.GetBytes(ack.Data, "error").Exists()
		case <-in.deadline.C:
		case <-a.bus.alive.Done():
		}
	}
	if !ok {
		// An acknowledgement may yet come, and must not be taken for that of the next message.
		_ = in.Unsubscribe() // It fails only on a closed connection.
		return 0, false
	}
	in.latest = sequence
	a.mu.Lock()
	defer a.mu.Unlock()
	a.idle = append(a.idle, in)
	return sequence, true
}

func (a *Appender) take() (in *inbox, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if n := len(a.idle); n > 0 {
		in, a.idle = a.idle[n-1], a.idle[:n-1]
		return in, nil
	}
	in = &inbox{acks: make(chan *nats.Msg, 1), deadline: time.NewTimer(patience)}
	in.Subscription, err = a.bus.conn.ChanSubscribe(a.bus.conn.NewInbox(), in.acks)
	return in, err
}
