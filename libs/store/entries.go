package store

import (
	"context"
	"iter"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
)

const (
	// singleReads is how many entries cost about as much to ask for one by one as a consumer does to create.
	singleReads = 16
	// A reader asks for so many entries and bytes at a time, and the latter is above the size of any entry.
	// With bytes alone, the client would set aside room for a million.
	aheadEntries, aheadBytes = 256, 4 << 20
	// aheadPatience is how long a consumer may be silent before it is given up.
	aheadPatience = 2 * time.Second
)

// Entries yields the entries that follow a position, until they bring the
// archive to a total of traces. It stops at the first error.
//
// Traces that came one at a time have an entry each, so a long read goes on with a
// consumer, which spares the round trips. Should that fail, the leader is asked again.
func (s *Store) Entries(ctx context.Context, skill contracts.SkillKey, from contracts.Position, total int) iter.Seq2[*contracts.ArchiveEntry, error] {
	subject := archivePrefix + string(skill)
	return func(yield func(*contracts.ArchiveEntry, error) bool) {
		for at, reads := from, 1; at.Traces < total; reads++ {
			entry, next, err := decodeEntry(s.archive.GetMsg(ctx, at.Sequence+1, jetstream.WithGetMsgSubject(subject)))
			if !yield(entry, err) || err != nil {
				return
			}
			if at = next; reads%singleReads != 0 || total-at.Traces < singleReads {
				continue
			}
			for entry, at = range s.readAhead(ctx, subject, at) {
				if !yield(entry, nil) || at.Traces >= total {
					return
				}
			}
		}
	}
}

// readAhead yields the entries that follow a position, each with the position after it, until anything goes wrong.
func (s *Store) readAhead(ctx context.Context, subject string, from contracts.Position) iter.Seq2[*contracts.ArchiveEntry, contracts.Position] {
	return func(yield func(*contracts.ArchiveEntry, contracts.Position) bool) {
		bounded, cancel := context.WithTimeout(ctx, aheadPatience)
		defer cancel()
		consumer, err := s.archive.CreateConsumer(bounded, jetstream.ConsumerConfig{
			FilterSubject: subject, DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: from.Sequence + 1,
			AckPolicy: jetstream.AckNonePolicy, MemoryStorage: true, Replicas: 1, InactiveThreshold: 10 * time.Second,
		})
		if err != nil {
			return
		}
		messages, err := consumer.Messages(jetstream.PullMaxMessagesWithBytesLimit(aheadEntries, aheadBytes))
		if err != nil {
			return
		}
		defer messages.Stop() // The consumer then expires.
		for at := from; ctx.Err() == nil; {
			msg, _, err := raw(messages.Next(jetstream.NextMaxWait(aheadPatience)))
			entry, next, err := decodeEntry(msg, err)
			// Nothing is acknowledged, so an entry that is lost on its way shows only in the totals.
			if err != nil || next.Traces != at.Traces+len(entry.Traces) || !yield(entry, next) {
				return
			}
			at = next
		}
	}
}
