package bus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
)

const (
	answerStream = "SKILLWRIGHT_ANSWERS"
	// answerPrefix is followed by the digest of a correlation. It lies outside the subjects of the events.
	answerPrefix = "skillwright.answers."
	// subjectHeader holds the subject on which an answer was published.
	subjectHeader = "Skillwright-Subject"
	// answerLife is far above the time for which a live connection can be kept from the stream.
	answerLife = 10 * time.Minute
)

// answerTopics are those that can be watched.
var answerTopics = []contracts.Topic{
	contracts.TopicTraceReplayed, contracts.TopicJobFinished, contracts.TopicVersionPublished, contracts.TopicCandidateRejected,
}

// An answerLog keeps a copy of each answer under its correlation. A cluster needs one, since a subscriber
// hears nothing from a node that has no route to its own, although both may reach the stream's leader.
// One server loses a message only with the connection, so it has the nil log, which keeps nothing.
type answerLog struct {
	js     jetstream.JetStream
	stream jetstream.Stream
}

func (b *Bus) openAnswers(ctx context.Context) (*answerLog, error) {
	if !b.clustered() {
		return nil, nil
	}
	stream, err := b.Stream(ctx, jetstream.StreamConfig{
		Name: answerStream, Subjects: []string{answerPrefix + "*"}, MaxAge: answerLife, Discard: jetstream.DiscardNew, Duplicates: NoDuplicates,
	})
	return &answerLog{b.js, stream}, err
}

func answerSubject(correlation string) string {
	return answerPrefix + string(contracts.DigestOf([]byte(correlation)))
}

func isAnswer(m contracts.Message) bool { return slices.Contains(answerTopics, m.Topic()) }

// keep stores an answer that has been published on a subject.
func (l *answerLog) keep(ctx context.Context, correlation, subject string, data []byte) error {
	if l == nil {
		return nil
	}
	msg := &nats.Msg{Subject: answerSubject(correlation), Data: data, Header: nats.Header{subjectHeader: {subject}}}
	_, err := Persist(ctx, func() (*jetstream.PubAck, error) { return l.js.PublishMsg(ctx, msg) })
	return err
}

// end returns the sequence of a correlation's last answer, or 0.
func (l *answerLog) end(ctx context.Context, correlation string) (uint64, error) {
	if l == nil {
		return 0, nil
	}
	last, err := Persist(ctx, func() (*jetstream.RawStreamMsg, error) {
		return l.stream.GetLastMsgForSubject(ctx, answerSubject(correlation))
	})
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return 0, nil
	} else if err != nil {
		return 0, fmt.Errorf("reading the answers: %w", err)
	}
	return last.Sequence, nil
}

// next returns the answer of a correlation that follows a sequence, under the subject on which
// it was published. It returns nil if there is none yet, or the stream cannot say for now.
func (l *answerLog) next(ctx context.Context, correlation string, after uint64) (*jetstream.RawStreamMsg, error) {
	msg, err := l.stream.GetMsg(ctx, after+1, jetstream.WithGetMsgSubject(answerSubject(correlation)))
	if errors.Is(err, jetstream.ErrMsgNotFound) || Unavailable(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the answers: %w", err)
	}
	msg.Subject = msg.Header.Get(subjectHeader)
	return msg, nil
}
