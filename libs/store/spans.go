package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
)

const (
	spanStream = "SKILLWRIGHT_SPANS"
	// closedStream keeps the pieces of traces that have been put together, for closedLife. closedPrefix is followed by a skill's key and a trace's token.
	closedStream = "SKILLWRIGHT_SPANS_CLOSED"
	closedPrefix = "skillwright.closed-spans."
	closedLife   = 24 * time.Hour
	// spanPrefix is followed by a skill's key, a trace's token, and rootToken or partToken.
	spanPrefix           = "skillwright.spans."
	rootToken, partToken = "root", "part"
	digestHeader         = "Skillwright-Digest"
)

// ErrGone says that another process has dropped a pile.
var ErrGone = errors.New("the spans are no longer held")

var errStopped = errors.New("the reader has had enough")

// Spans holds the pieces of OpenTelemetry traces until each is whole. It is safe for concurrent use.
type Spans struct {
	js             jetstream.JetStream
	stream, closed jetstream.Stream
}

// A Pile is the pieces of one trace that had come at some moment.
type Pile struct {
	Skill contracts.SkillKey
	// filter matches the pieces, and last is the sequence of the latest.
	filter string
	last   uint64
	// kept is the sequence of the last kept piece of its trace that has been read.
	kept uint64
}

// closedSubject is where the pieces of a pile's trace are kept once it has been put together.
func (p *Pile) closedSubject() string {
	return closedPrefix + strings.TrimSuffix(p.filter[len(spanPrefix):], ".*")
}

// OpenSpans returns the spans behind a bus, and creates their streams if there are none.
func OpenSpans(ctx context.Context, b *bus.Bus) (*Spans, error) {
	stream, err := b.Stream(ctx, jetstream.StreamConfig{Name: spanStream, Subjects: []string{spanPrefix + "*.*.*"}, Discard: jetstream.DiscardNew, Duplicates: bus.NoDuplicates})
	if err != nil {
		return nil, err
	}
	closed, err := b.Stream(ctx, jetstream.StreamConfig{Name: closedStream, Subjects: []string{closedPrefix + "*.*"}, MaxAge: closedLife, Duplicates: bus.NoDuplicates})
	return &Spans{b.JetStream(), stream, closed}, err
}

// Add stores a piece of the trace with some id, which root says holds its root span.
func (s *Spans) Add(ctx context.Context, skill contracts.SkillKey, id string, root bool, piece []byte) error {
	tokens := []string{string(skill), string(contracts.DigestOf([]byte(id))), partToken}
	if root {
		tokens[2] = rootToken
	}
	if err := s.put(ctx, spanPrefix+strings.Join(tokens, "."), piece); err != nil {
		return fmt.Errorf("storing spans: %w", err)
	}
	return nil
}

func (s *Spans) put(ctx context.Context, subject string, piece []byte) error {
	p := Compress(piece)
	_, err := s.js.PublishMsg(ctx, &nats.Msg{Subject: subject, Data: p.Zstd, Header: nats.Header{digestHeader: {string(p.Digest)}}})
	return err
}

// Quiet returns the piles that nothing has been added to since a time: those that hold their root span, or all.
func (s *Spans) Quiet(ctx context.Context, since time.Time, onlyRooted bool) ([]*Pile, error) {
	subjects := spanPrefix + "*.*.*"
	if onlyRooted {
		subjects = spanPrefix + "*.*." + rootToken
	}
	info, err := s.stream.Info(ctx, jetstream.WithSubjectFilter(subjects))
	if err != nil {
		return nil, fmt.Errorf("listing the spans: %w", err)
	}
	var piles []*Pile
	seen := make(map[string]bool)
	for subject := range info.State.Subjects {
		filter := subject[:strings.LastIndexByte(subject, '.')] + ".*"
		if seen[filter] {
			continue
		}
		seen[filter] = true
		last, err := s.stream.GetLastMsgForSubject(ctx, filter)
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("listing the spans: %w", err)
		}
		if skill, _, _ := strings.Cut(subject[len(spanPrefix):], "."); last.Time.Before(since) {
			piles = append(piles, &Pile{Skill: contracts.SkillKey(skill), filter: filter, last: last.Sequence})
		}
	}
	return piles, nil
}

// Pieces yields the pieces that are kept of a pile's trace, and then its own. It stops at the first error.
// A pile is dropped at one stroke, so whoever reaches its end without ErrGone has had them all.
func (s *Spans) Pieces(ctx context.Context, p *Pile) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		expand := func(msg *jetstream.RawStreamMsg) error {
			piece, err := Expand(contracts.Payload{Digest: contracts.Digest(msg.Header.Get(digestHeader)), Zstd: msg.Data})
			if err == nil && !yield(piece, nil) {
				return errStopped
			}
			return err
		}
		err := eachPiece(ctx, s.closed, p.closedSubject(), math.MaxUint64, func(msg *jetstream.RawStreamMsg) error {
			p.kept = msg.Sequence
			return expand(msg)
		})
		if errors.Is(err, ErrGone) {
			err = eachPiece(ctx, s.stream, p.filter, p.last, expand)
		}
		if err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

// eachPiece visits the messages that match a filter, up to the one at last. If they run out before that, the error is ErrGone.
func eachPiece(ctx context.Context, stream jetstream.Stream, filter string, last uint64, visit func(*jetstream.RawStreamMsg) error) error {
	for at := uint64(0); at < last; {
		msg, err := stream.GetMsg(ctx, at+1, jetstream.WithGetMsgSubject(filter))
		if errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && msg.Sequence > last {
			return ErrGone
		} else if err != nil {
			return fmt.Errorf("reading spans: %w", err)
		}
		if err := visit(msg); err != nil {
			return err
		}
		at = msg.Sequence
	}
	return nil
}

// Keep stores pieces with which a later pile of the same trace will begin, and removes the kept ones that
// Pieces has yielded. The new ones must have all the spans of those. A reader meets one or the other, or both.
func (s *Spans) Keep(ctx context.Context, p *Pile, pieces [][]byte) (err error) {
	for i := 0; i < len(pieces) && err == nil; i++ {
		err = s.put(ctx, p.closedSubject(), pieces[i])
	}
	if err == nil && p.kept > 0 {
		err = s.closed.Purge(ctx, jetstream.WithPurgeSubject(p.closedSubject()), jetstream.WithPurgeSequence(p.kept+1))
	}
	if err != nil {
		return fmt.Errorf("keeping spans: %w", err)
	}
	return nil
}

// Drop removes a pile. Pieces that came later stay.
func (s *Spans) Drop(ctx context.Context, p *Pile) error {
	if err := s.stream.Purge(ctx, jetstream.WithPurgeSubject(p.filter), jetstream.WithPurgeSequence(p.last+1)); err != nil {
		return fmt.Errorf("dropping spans: %w", err)
	}
	return nil
}
