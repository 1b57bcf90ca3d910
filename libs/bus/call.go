package bus

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
)

// Calls reach only processes that are alive now. Nothing of them is stored.

// Answer replies to each call on a subject until stop is called. The server takes a
// connection's commands in order, so whoever sees a later write of this process can call it.
func (b *Bus) Answer(subject string, reply func(question []byte) []byte) (stop func(), err error) {
	sub, err := b.conn.Subscribe(subject, func(msg *nats.Msg) {
		_ = msg.Respond(reply(msg.Data)) // The caller takes silence for an answer.
	})
	if err != nil {
		return nil, err
	}
	return func() { _ = sub.Unsubscribe() }, nil // It fails only on a closed connection.
}

// Call reports whether any process answers on a subject. The absence of a dead
// one shows at once, and one that hangs is given the ack-wait.
func (b *Bus) Call(ctx context.Context, subject string, question []byte) (answered bool, err error) {
	waiting, cancel := context.WithTimeout(ctx, ackWait)
	defer cancel()
	_, err = b.conn.RequestWithContext(waiting, subject, question)
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, context.DeadlineExceeded) {
		return false, ctx.Err()
	}
	return err == nil, err
}

// Survey calls every process that answers on a subject. It waits up to the
// ack-wait for the first reply, and ends once they have stopped coming.
func (b *Bus) Survey(subject string) (replies [][]byte, err error) {
	const lull = 200 * time.Millisecond
	inbox, err := b.conn.SubscribeSync(b.conn.NewInbox())
	if err != nil {
		return nil, err
	}
	defer func() { _ = inbox.Unsubscribe() }() // It fails only on a closed connection.
	if err := b.conn.PublishRequest(subject, inbox.Subject, nil); err != nil {
		return nil, err
	}
	for wait := ackWait; ; wait = lull {
		msg, err := inbox.NextMsg(wait)
		if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, nats.ErrTimeout) {
			return replies, nil
		} else if err != nil {
			return nil, err
		}
		replies = append(replies, msg.Data)
	}
}
