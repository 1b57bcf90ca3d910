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
	"sync"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/store/blob"
)

const (
	recordBucket = "SKILLWRIGHT_RECORDS"
	// archivePrefix lies outside the subjects of the bus: only the store writes there.
	archivePrefix = "skillwright.archive."
)

// A Store is safe for concurrent use, by any number of processes.
type Store struct {
	js      jetstream.JetStream
	objects *blob.Bucket
	records jetstream.KeyValue
	archive jetstream.Stream
	// ledgers maps the key of each skill that has been appended to to its *ledger.
	ledgers sync.Map
}

// Open returns the store behind a bus, and creates what it lacks.
func Open(ctx context.Context, b *bus.Bus) (_ *Store, err error) {
	s := &Store{js: b.JetStream()}
	if s.objects, err = openObjects(ctx, b, jetstream.ObjectStoreConfig{Bucket: contracts.ObjectBucket}); err != nil {
		return nil, err
	}
	if s.records, err = b.Records(ctx, jetstream.KeyValueConfig{Bucket: recordBucket}); err != nil {
		return nil, err
	}
	s.archive, err = b.Stream(ctx, jetstream.StreamConfig{
		Name:        contracts.ArchiveStream,
		Subjects:    []string{archivePrefix + "*"},
		Discard:     jetstream.DiscardNew,
		DenyDelete:  true,
		DenyPurge:   true,
		AllowDirect: true,
		Duplicates:  bus.NoDuplicates,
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
