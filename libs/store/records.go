package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
)

// record returns the value under a key and its revision, or nil and 0.
func record[T any](ctx context.Context, s *Store, key, format string) (*T, uint64, error) {
	entry, err := s.records.Get(ctx, key)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return nil, 0, nil
	}
	var value *T
	if err == nil {
		value, err = contracts.Decode[T](entry.Value(), format)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("reading the record %s: %w", key, err)
	}
	return value, entry.Revision(), nil
}

// update replaces the value under a key by compare-and-swap, and tries again
// while other writers come first. change is given nil for a missing value, and
// returns nil to leave things as they are.
func update[T any](ctx context.Context, s *Store, key, format string, change func(*T) *T) error {
	for {
		old, revision, err := record[T](ctx, s, key, format)
		if err != nil {
			return err
		}
		value := change(old)
		if value == nil {
			return nil
		}
		data, err := contracts.Marshal(value)
		if err != nil {
			return err
		}
		switch _, err := s.records.Update(ctx, key, data, revision); {
		case err == nil:
			return nil
		case !lostRace(err):
			return fmt.Errorf("writing the record %s: %w", key, err)
		}
	}
}
