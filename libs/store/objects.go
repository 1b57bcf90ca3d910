package store

import (
	"context"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/store/blob"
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
	if err := s.objects.Put(ctx, string(p.Digest), p.Zstd); err != nil {
		return fmt.Errorf("storing the object %s: %w", p.Digest.Short(), err)
	}
	return nil
}

// openObjects returns an object store, which it creates if there is none.
func openObjects(ctx context.Context, b *bus.Bus, config jetstream.ObjectStoreConfig) (*blob.Bucket, error) {
	if _, err := b.Objects(ctx, config); err != nil {
		return nil, err
	}
	return blob.Open(ctx, b.JetStream(), config.Bucket)
}
