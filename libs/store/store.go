// Package store keeps skills, their versions and their traces in JetStream.
//
// There are three places. Objects are immutable, compressed and named by their
// digest: sources, machines, reviews, versions. Records are small values under a
// key, moved by compare-and-swap where two writers could meet. The archive is a
// log of batches of traces, one subject for each skill.
//
// The server reads an index of all subjects when it starts, and every write
// costs a sync. So nothing here has a subject, a key or a write for each trace.
package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
)

const (
	recordBucket  = "SKILLWRIGHT_RECORDS"
	archiveStream = "SKILLWRIGHT_ARCHIVE"
	// archivePrefix lies outside the subjects of the bus: only the store writes there.
	archivePrefix = "skillwright.archive."
)

// A Store is safe for concurrent use, by any number of processes.
type Store struct {
	js      jetstream.JetStream
	objects jetstream.ObjectStore
	records jetstream.KeyValue
	archive jetstream.Stream
}

// Open returns the store behind a bus, and creates what it lacks.
func Open(ctx context.Context, b *bus.Bus) (_ *Store, err error) {
	s := &Store{js: b.JetStream()}
	if s.objects, err = s.js.ObjectStore(ctx, contracts.ObjectBucket); errors.Is(err, jetstream.ErrBucketNotFound) {
		s.objects, err = s.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: contracts.ObjectBucket})
	}
	if err != nil {
		return nil, fmt.Errorf("opening the bucket %s: %w", contracts.ObjectBucket, err)
	}
	if s.records, err = s.js.KeyValue(ctx, recordBucket); errors.Is(err, jetstream.ErrBucketNotFound) {
		s.records, err = s.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: recordBucket})
	}
	if err != nil {
		return nil, fmt.Errorf("opening the bucket %s: %w", recordBucket, err)
	}
	s.archive, err = b.Stream(ctx, jetstream.StreamConfig{
		Name:        archiveStream,
		Subjects:    []string{archivePrefix + "*"},
		DenyDelete:  true,
		DenyPurge:   true,
		AllowDirect: true,
		// A starting server reads the messages of this window again. Ours carry no id for it to remember.
		Duplicates: 100 * time.Millisecond,
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// lostRace reports whether a compare-and-swap found that another writer had come first.
func lostRace(err error) bool {
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence ||
		api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequenceConstant)
}
