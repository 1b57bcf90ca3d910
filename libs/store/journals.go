package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/store/blob"
)

const (
	journalStream = "SKILLWRIGHT_JOURNAL"
	// overflowBucket holds the entries that are too large for a message. Unlike
	// the other objects they hold real values, so they expire with their journal.
	overflowBucket = "SKILLWRIGHT_JOURNAL_OVERFLOW"
	// overflowHeader, on a message with no body, holds the digest of such an entry.
	overflowHeader = "Skillwright-Overflow"
	// pullLines bounds the lines that a reader holds unread, each of up to maxInline bytes.
	pullLines = 64
)

// ErrFenced says that another writer has added to a journal since this one read it.
var ErrFenced = errors.New("another process has written to the run's journal")

// Journals keeps a log for each run. It is safe for concurrent use.
type Journals struct {
	bus    *bus.Bus
	js     jetstream.JetStream
	stream jetstream.Stream
	quick  *bus.Appender
}

// A Line is an entry of a journal, as it is stored.
type Line struct {
	Run contracts.RunID
	// Sequence grows along a journal, with gaps.
	Sequence uint64
	Time     time.Time
	Data     []byte
}

// OpenJournals returns the journals behind a bus, and creates their stream if there is none.
func OpenJournals(ctx context.Context, b *bus.Bus) (*Journals, error) {
	stream, err := b.Stream(ctx, jetstream.StreamConfig{
		Name:       journalStream,
		Subjects:   []string{contracts.JournalPrefix + "*"},
		MaxAge:     contracts.JournalLife,
		Discard:    jetstream.DiscardNew,
		Duplicates: bus.NoDuplicates,
	})
	return &Journals{b, b.JetStream(), stream, b.Appender()}, err
}

// Append adds data to a journal whose last line has the sequence after, or 0 for a
// new one, and returns its sequence. If the journal has moved on, the error is ErrFenced.
//
// An append that failed may be repeated, on any connection. The server compares
// sequences before it looks for duplicates, so it refuses the repetition of one that
// did get through. That case is known by its bytes, which no other writer's may equal.
func (j *Journals) Append(ctx context.Context, run contracts.RunID, after uint64, data []byte) (uint64, error) {
	msg := &nats.Msg{Subject: contracts.JournalPrefix + string(run), Data: data, Header: nats.Header{
		jetstream.ExpectedLastSubjSeqHeader: {strconv.FormatUint(after, 10)},
	}}
	if len(data) > maxInline {
		digest, err := j.overflow(ctx, run, data)
		if err != nil {
			return 0, fmt.Errorf("storing a large entry of run %s: %w", run, err)
		}
		msg.Data, msg.Header[overflowHeader] = nil, []string{string(digest)}
	}
	if sequence, ok := j.quick.Append(*msg); ok {
		return sequence, nil
	}
	ack, err := bus.Persist(ctx, func() (*jetstream.PubAck, error) { return j.js.PublishMsg(ctx, msg) })
	if err == nil {
		return ack.Sequence, nil
	} else if !lostRace(err) {
		return 0, fmt.Errorf("writing the journal of run %s: %w", run, err)
	}
	switch next, err := j.Next(ctx, run, after); {
	case err != nil:
		return 0, err
	case next == nil || !bytes.Equal(next.Data, data):
		return 0, ErrFenced
	default:
		return next.Sequence, nil
	}
}

// Next returns the line of a journal that follows a sequence, or nil.
func (j *Journals) Next(ctx context.Context, run contracts.RunID, after uint64) (*Line, error) {
	msg, err := j.stream.GetMsg(ctx, after+1, jetstream.WithGetMsgSubject(contracts.JournalPrefix+string(run)))
	return j.line(ctx, msg, err)
}

// Follow yields the lines of a journal that follow a sequence, and waits for more. It stops at the first error.
func (j *Journals) Follow(ctx context.Context, run contracts.RunID, after uint64) iter.Seq2[*Line, error] {
	return j.consume(ctx, true, jetstream.ConsumerConfig{
		FilterSubject: contracts.JournalPrefix + string(run),
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy,
		OptStartSeq:   after + 1,
	})
}

// Latest yields the last line of every journal, the oldest first. A journal
// that grows meanwhile may come twice. It stops at the first error.
func (j *Journals) Latest(ctx context.Context) iter.Seq2[*Line, error] {
	return j.consume(ctx, false, jetstream.ConsumerConfig{
		FilterSubject: contracts.JournalPrefix + "*",
		DeliverPolicy: jetstream.DeliverLastPerSubjectPolicy,
	})
}

// Since yields the lines of all journals that follow a sequence, as many as there are now. It stops at the first error.
func (j *Journals) Since(ctx context.Context, after uint64) iter.Seq2[*Line, error] {
	return j.consume(ctx, false, jetstream.ConsumerConfig{DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: after + 1})
}

// Extent returns how many journals there are, and the sequence of the last line of any.
func (j *Journals) Extent(ctx context.Context) (journals int, last uint64, err error) {
	// A stream's handle caches what it is told, without a lock, so the shared one is left alone.
	stream, err := j.js.Stream(ctx, journalStream)
	if err != nil {
		return 0, 0, fmt.Errorf("reading the journals: %w", err)
	}
	state := stream.CachedInfo().State
	return int(state.NumSubjects), state.LastSeq, nil
}

// News yields the lines that are added to any journal after it has returned. It stops at the first error.
func (j *Journals) News(ctx context.Context) (iter.Seq2[*Line, error], error) {
	_, last, err := j.Extent(ctx)
	return j.Follow(ctx, "*", last), err
}

// consume yields the lines that config selects: for ever, or as many as there are now.
func (j *Journals) consume(ctx context.Context, forever bool, config jetstream.ConsumerConfig) iter.Seq2[*Line, error] {
	config.AckPolicy, config.MemoryStorage, config.InactiveThreshold = jetstream.AckNonePolicy, true, time.Minute
	return func(yield func(*Line, error) bool) {
		consumer, err := j.stream.CreateConsumer(ctx, config)
		var messages jetstream.MessagesContext
		if err == nil {
			messages, err = consumer.Messages(jetstream.PullMaxMessages(pullLines))
		}
		if err != nil {
			yield(nil, fmt.Errorf("reading the journals: %w", err))
			return
		}
		info := consumer.CachedInfo()
		// One that is left behind expires.
		defer func() { _ = j.stream.DeleteConsumer(ctx, info.Name) }()
		defer messages.Stop()
		for left := info.NumPending; forever || left > 0; left-- {
			msg, pending, err := raw(messages.Next(jetstream.NextContext(ctx)))
			// Lines may have expired since they were counted.
			left = min(left, pending+1)
			line, err := j.line(ctx, msg, err)
			if !yield(line, err) || err != nil {
				return
			}
		}
	}
}

// raw gives the result of a consumer's read the form of a stream's, and tells how many messages follow.
func raw(msg jetstream.Msg, err error) (*jetstream.RawStreamMsg, uint64, error) {
	if err != nil {
		return nil, 0, err
	}
	meta, err := msg.Metadata()
	if err != nil {
		return nil, 0, err
	}
	return &jetstream.RawStreamMsg{Subject: msg.Subject(), Sequence: meta.Sequence.Stream, Header: msg.Headers(), Data: msg.Data(), Time: meta.Timestamp}, meta.NumPending, nil
}

// line turns the result of a read into a line, or into nil if it found none.
func (j *Journals) line(ctx context.Context, msg *jetstream.RawStreamMsg, err error) (*Line, error) {
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading a journal: %w", err)
	}
	line := &Line{contracts.RunID(strings.TrimPrefix(msg.Subject, contracts.JournalPrefix)), msg.Sequence, msg.Time, msg.Data}
	if digest := contracts.Digest(msg.Header.Get(overflowHeader)); digest != "" {
		if line.Data, err = j.overflowed(ctx, line.Run, digest); err != nil {
			return nil, fmt.Errorf("reading a large entry of run %s: %w", line.Run, err)
		}
	}
	return line, nil
}

func (j *Journals) overflow(ctx context.Context, run contracts.RunID, data []byte) (contracts.Digest, error) {
	// An object is written just before its line, and must not expire before it.
	bucket, err := openObjects(ctx, j.bus, jetstream.ObjectStoreConfig{Bucket: overflowBucket, TTL: contracts.JournalLife + time.Hour})
	if err != nil {
		return "", err
	}
	p := Compress(data)
	return p.Digest, bucket.Put(ctx, string(run)+"/"+string(p.Digest), p.Zstd)
}

func (j *Journals) overflowed(ctx context.Context, run contracts.RunID, digest contracts.Digest) ([]byte, error) {
	bucket, err := blob.Open(ctx, j.js, overflowBucket)
	if err != nil {
		return nil, err
	}
	zstd, err := bucket.Get(ctx, string(run)+"/"+string(digest))
	if err != nil {
		return nil, err
	}
	return Expand(contracts.Payload{Digest: digest, Zstd: zstd})
}
