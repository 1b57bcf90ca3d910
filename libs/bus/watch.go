package bus

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
)

// answerLook is the silence after which a watch on a cluster looks for answers that it has not heard.
const answerLook = time.Second

// A Watch hears the answers that follow from one request. It takes nothing from any queue, and ends with its connection.
type Watch struct {
	correlation string
	subjects    []string
	subs        []*nats.Subscription
	heard       chan *nats.Msg
	closed      chan struct{}
	// log has been read up to the sequence read. The next look comes after pause, which is 0 while there may be more.
	log   *answerLog
	read  uint64
	pause time.Duration
}

// Watch starts to listen on some of the topics of answers, for messages with h's skill and correlation.
// None that is published later is missed: a server takes a connection's commands in order, and a cluster keeps copies.
func (b *Bus) Watch(ctx context.Context, h contracts.Header, topics ...contracts.Topic) (_ *Watch, err error) {
	w := &Watch{
		correlation: h.Correlation, subjects: []string{contracts.DeadLetterSubject, contracts.FullSubject},
		heard: make(chan *nats.Msg), closed: make(chan struct{}), log: b.answers, pause: answerLook,
	}
	for _, topic := range topics {
		w.subjects = append(w.subjects, topic.Subject(h.Skill))
	}
	if w.read, err = w.log.end(ctx, h.Correlation); err != nil {
		return nil, err
	}
	for _, subject := range w.subjects {
		sub, err := b.conn.Subscribe(subject, w.hear)
		if err != nil {
			w.Close()
			return nil, err
		}
		w.subs = append(w.subs, sub)
	}
	return w, nil
}

func (w *Watch) hear(msg *nats.Msg) {
	if msg.Subject == contracts.FullSubject || gjson.GetBytes(msg.Data, "correlation").Str == w.correlation {
		select {
		case w.heard <- msg:
		case <-w.closed:
		}
	}
}

// Next waits for the next message. Messages of different topics come in no
// fixed order, and any may come twice. If one of the correlation has become a
// dead letter, the error is a *contracts.DeadLetterError. It also gives up when
// a service says that the store is full.
func (w *Watch) Next(ctx context.Context) (contracts.Message, error) {
	for {
		var look <-chan time.Time
		if w.log != nil {
			look = time.After(w.pause)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case msg := <-w.heard:
			return decodeHeard(msg.Subject, msg.Data)
		case <-look:
		}
		switch kept, err := w.log.next(ctx, w.correlation, w.read); {
		case err != nil:
			return nil, err
		case kept == nil:
			w.pause = answerLook
		default:
			if w.read, w.pause = kept.Sequence, 0; slices.Contains(w.subjects, kept.Subject) {
				return decodeHeard(kept.Subject, kept.Data)
			}
		}
	}
}

func decodeHeard(subject string, data []byte) (contracts.Message, error) {
	switch subject {
	case contracts.FullSubject:
		return nil, fmt.Errorf("%w (%s)", errNoRoom, data)
	case contracts.DeadLetterSubject:
		letter, err := contracts.Decode[contracts.DeadLetter](data, contracts.DeadLetterFormat)
		if err != nil {
			return nil, err
		}
		return nil, &contracts.DeadLetterError{Letter: *letter}
	default:
		return contracts.DecodeMessage(subject, data)
	}
}

// Close stops listening.
func (w *Watch) Close() {
	close(w.closed)
	for _, sub := range w.subs {
		_ = sub.Unsubscribe() // It fails only on a closed connection.
	}
}
