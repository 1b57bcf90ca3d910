package bus

import (
	"context"

	"github.com/nats-io/nats.go"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
)

// A Watch overhears the events that follow from one request, as they are
// published. It takes nothing from any queue, and ends with its connection.
type Watch struct {
	subs   []*nats.Subscription
	heard  chan *nats.Msg
	closed chan struct{}
}

// Watch starts to listen on the topics for messages with h's skill and
// correlation. The server takes a connection's commands in order, so no answer
// to a later Publish is missed.
func (b *Bus) Watch(h contracts.Header, topics ...contracts.Topic) (*Watch, error) {
	w := &Watch{heard: make(chan *nats.Msg), closed: make(chan struct{})}
	subjects := []string{contracts.DeadLetterSubject}
	for _, topic := range topics {
		subjects = append(subjects, topic.Subject(h.Skill))
	}
	for _, subject := range subjects {
		sub, err := b.conn.Subscribe(subject, func(msg *nats.Msg) {
			if gjson.GetBytes(msg.Data, "correlation").Str == h.Correlation {
				select {
				case w.heard <- msg:
				case <-w.closed:
				}
			}
		})
		if err != nil {
			w.Close()
			return nil, err
		}
		w.subs = append(w.subs, sub)
	}
	return w, nil
}

// Next waits for the next message. Messages of different topics come in no
// fixed order, and any may come twice. If one of the correlation has become a
// dead letter, the error is a *contracts.DeadLetterError.
func (w *Watch) Next(ctx context.Context) (contracts.Message, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case msg := <-w.heard:
		if msg.Subject != contracts.DeadLetterSubject {
			return contracts.DecodeMessage(msg.Subject, msg.Data)
		}
		letter, err := contracts.Decode[contracts.DeadLetter](msg.Data, contracts.DeadLetterFormat)
		if err != nil {
			return nil, err
		}
		return nil, &contracts.DeadLetterError{Letter: *letter}
	}
}

// Close stops listening.
func (w *Watch) Close() {
	close(w.closed)
	for _, sub := range w.subs {
		_ = sub.Unsubscribe() // It fails only on a closed connection.
	}
}
