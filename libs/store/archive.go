package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
)

// Append adds to a skill's archive those of the traces that it lacks, as one
// entry. Each trace is given as a line of JSON, under its digest.
//
// An append knows every trace up to the entry that it means to follow, and adds its own
// by compare-and-swap. So neither a crash nor a rival at any point lets a trace in twice.
func (s *Store) Append(ctx context.Context, skill contracts.SkillKey, correlation string, lines map[contracts.Digest][]byte) error {
	traces, l := slices.Collect(maps.Keys(lines)), s.ledger(skill)
	l.Lock()
	defer l.Unlock()
	if l.tail == nil {
		if err := l.open(ctx); err != nil {
			return err
		}
	}
	for {
		fresh, err := l.lacking(ctx, traces)
		if err != nil || len(fresh) == 0 {
			return err
		}
		parts := make([][]byte, len(fresh))
		for i, digest := range fresh {
			parts[i] = lines[digest]
		}
		batch := bytes.Join(parts, nil)
		payload, err := s.Offload(ctx, Compress(batch))
		if err != nil {
			return err
		}
		entry := contracts.ArchiveEntry{
			Format:      contracts.ArchiveEntryFormat,
			Correlation: correlation,
			Total:       l.end.Traces + len(fresh),
			Traces:      fresh,
			Batch:       payload,
			Unaided:     contracts.Unaided(batch),
		}
		if l.indexed != l.end {
			entry.Indexed = &l.indexed
		}
		data, err := contracts.Marshal(entry)
		if err != nil {
			return err
		}
		ack, err := s.js.Publish(ctx, archivePrefix+string(skill), data, jetstream.WithExpectLastSequencePerSubject(l.end.Sequence))
		if err == nil {
			l.note(fresh)
			l.end = contracts.Position{Sequence: ack.Sequence, Traces: entry.Total}
			return nil
		} else if !lostRace(err) {
			return fmt.Errorf("archiving traces: %w", err)
		}
		end, err := s.End(ctx, skill)
		if err == nil {
			err = l.readTo(ctx, end)
		}
		if err != nil {
			return err
		}
	}
}

// End returns the position after the last entry of a skill's archive.
func (s *Store) End(ctx context.Context, skill contracts.SkillKey) (contracts.Position, error) {
	_, end, err := s.lastEntry(ctx, skill)
	return end, err
}

// lastEntry returns an empty entry for an empty archive.
func (s *Store) lastEntry(ctx context.Context, skill contracts.SkillKey) (*contracts.ArchiveEntry, contracts.Position, error) {
	msg, err := s.archive.GetLastMsgForSubject(ctx, archivePrefix+string(skill))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return new(contracts.ArchiveEntry), contracts.Position{}, nil
	}
	return decodeEntry(msg, err)
}

// decodeEntry turns the result of a read into an entry and the position after it.
func decodeEntry(msg *jetstream.RawStreamMsg, err error) (*contracts.ArchiveEntry, contracts.Position, error) {
	var entry *contracts.ArchiveEntry
	if err == nil {
		entry, err = contracts.Decode[contracts.ArchiveEntry](msg.Data, contracts.ArchiveEntryFormat)
	}
	if err != nil {
		return nil, contracts.Position{}, fmt.Errorf("reading the archive: %w", err)
	}
	return entry, contracts.Position{Sequence: msg.Sequence, Traces: entry.Total}, nil
}
