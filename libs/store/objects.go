package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
)

// Put stores a value as an object and returns its digest. Equal values are stored once.
func (s *Store) Put(ctx context.Context, value any) (contracts.Digest, error) {
	data, err := contracts.Marshal(value)
	if err != nil {
		return "", err
	}
	p := Compress(data)
	return p.Digest, s.putObject(ctx, p)
}

// Source returns the source that has the digest.
func (s *Store) Source(ctx context.Context, d contracts.Digest) (*contracts.Source, error) {
	return object[contracts.Source](ctx, s, d, contracts.SourceFormat)
}

// Machine returns the machine that has the digest.
func (s *Store) Machine(ctx context.Context, d contracts.Digest) (*contracts.Machine, error) {
	return object[contracts.Machine](ctx, s, d, contracts.MachineFormat)
}

// Review returns the review that has the digest.
func (s *Store) Review(ctx context.Context, d contracts.Digest) (*contracts.Review, error) {
	return object[contracts.Review](ctx, s, d, contracts.ReviewFormat)
}

// Version returns the version that has the digest.
func (s *Store) Version(ctx context.Context, d contracts.Digest) (*contracts.Version, error) {
	return object[contracts.Version](ctx, s, d, contracts.VersionFormat)
}

func object[T any](ctx context.Context, s *Store, d contracts.Digest, format string) (*T, error) {
	data, err := s.Read(ctx, contracts.Payload{Digest: d})
	if err != nil {
		return nil, err
	}
	value, err := contracts.Decode[T](data, format)
	if err != nil {
		return nil, fmt.Errorf("reading the object %s: %w", d.Short(), err)
	}
	return value, nil
}

func (s *Store) putObject(ctx context.Context, p contracts.Payload) error {
	_, err := s.objects.GetInfo(ctx, string(p.Digest))
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		_, err = s.objects.PutBytes(ctx, string(p.Digest), p.Zstd)
	}
	if err != nil {
		return fmt.Errorf("storing the object %s: %w", p.Digest.Short(), err)
	}
	return nil
}

// getObject works around two traits of the client. A read that waits for chunks
// heeds its deadline but not cancellation, so it is left to run out on its own.
// And when two writers race to store one object, the second purges the chunks of
// the first, for which a reader may be waiting, so a read that times out starts again.
func (s *Store) getObject(ctx context.Context, d contracts.Digest) ([]byte, error) {
	type result struct {
		data []byte
		err  error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		for _, limit := range []time.Duration{2 * time.Second, 2 * time.Minute} {
			attempt, cancel := context.WithTimeout(ctx, limit)
			r.data, r.err = s.objects.GetBytes(attempt, string(d))
			cancel()
			if !errors.Is(r.err, nats.ErrTimeout) && !errors.Is(r.err, context.DeadlineExceeded) {
				break
			}
		}
		done <- r
	}()
	select {
	case r := <-done:
		return r.data, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
