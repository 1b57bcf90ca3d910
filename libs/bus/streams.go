package bus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
)

const (
	eventStream = "SKILLWRIGHT_EVENTS"
	// DeadStream holds the dead letters.
	DeadStream = "SKILLWRIGHT_DEAD"
	// ackWait is how long the work of a dead process stays unclaimed. Live handlers send heartbeats.
	ackWait = 2 * time.Second
	// NoDuplicates is the least window in which a stream looks for duplicates. A starting
	// server reads the messages of that window again, and ours carry no id for it to remember.
	NoDuplicates = 100 * time.Millisecond
)

// A Queue holds one topic's events for one service, whose replicas share them out.
type Queue struct {
	Service string
	Topic   contracts.Topic
}

func (q Queue) consumer() string { return q.Service + "-" + q.Topic.Schema() }

// queues lists every queue. An event is kept until each queue of its topic is
// done with it, so all must exist before any is published, whichever services run.
var queues = []Queue{
	{"replayer", contracts.TopicTraceRecorded},
	{"compiler", contracts.TopicTraceReplayed},
	{"compiler", contracts.TopicBuildRequested},
	{"compressor", contracts.TopicSkillPatched},
	{"validator", contracts.TopicCandidateProposed},
	{"replayer", contracts.TopicCandidateChecked},
	{"assetbank", contracts.TopicCandidateReplayed},
	{"assetbank", contracts.TopicTraceReplayed},
	{"evolver", contracts.TopicTraceReplayed},
}

// provision creates the streams, subjects and queues that are missing.
func (b *Bus) provision(ctx context.Context) (err error) {
	timeout := patience
	if b.clustered() {
		timeout = clusterPatience
	}
	if b.js, err = jetstream.New(b.conn, jetstream.WithDefaultTimeout(timeout)); err != nil {
		return err
	}
	if _, err := b.Stream(ctx, jetstream.StreamConfig{
		Name:     DeadStream,
		Subjects: []string{contracts.DeadLetterSubject},
		MaxMsgs:  maxDeadLetters,
	}); err != nil {
		return err
	}
	if b.answers, err = b.openAnswers(ctx); err != nil {
		return err
	}

	config := jetstream.StreamConfig{Name: eventStream, Discard: jetstream.DiscardNew}
	for _, noun := range []string{"trace", "build", "skill", "candidate", "version", "job"} {
		config.Subjects = append(config.Subjects, contracts.SubjectPrefix+noun+".>")
	}
	events, err := b.Stream(ctx, config)
	if err != nil {
		return err
	}
	b.queues = make(map[Queue]jetstream.Consumer, len(queues))
	for _, q := range queues {
		if b.queues[q], err = openQueue(ctx, events, jetstream.ConsumerConfig{Durable: q.consumer(), FilterSubject: q.Topic.Filter()}); err != nil {
			return err
		}
	}
	// Interest retention drops an event that no queue wants, so it is turned on last.
	if config = events.CachedInfo().Config; config.Retention != jetstream.InterestPolicy {
		config.Retention = jetstream.InterestPolicy
		_, err = b.js.UpdateStream(ctx, config)
	}
	return err
}

// openQueue returns a durable consumer, which it creates if there is none.
func openQueue(ctx context.Context, stream jetstream.Stream, config jetstream.ConsumerConfig) (jetstream.Consumer, error) {
	queue, err := stream.Consumer(ctx, config.Durable)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		// A process takes only what it can serve at once, and that is the only limit.
		config.AckPolicy, config.AckWait, config.MaxAckPending = jetstream.AckExplicitPolicy, ackWait, -1
		queue, err = stream.CreateConsumer(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("opening the queue %s: %w", config.Durable, err)
	}
	return queue, nil
}

// Stream returns the named stream, which it creates if there is none. Of one that exists it changes
// only what safety needs, so that limits which an operator has set stay.
func (b *Bus) Stream(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	stream, err := b.js.Stream(ctx, config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		config.Replicas = b.replicas()
		stream, err = b.js.CreateStream(ctx, b.amend(config, config))
	}
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		stream, err = b.js.Stream(ctx, config.Name)
	}
	if err == nil {
		stored := stream.CachedInfo().Config
		if amended := b.amend(stored, config); !reflect.DeepEqual(amended, stored) {
			stream, err = b.js.UpdateStream(ctx, amended)
		}
	}
	if hasCode(err, server.JSClusterNoPeersErrF, server.JSStreamReplicasNotSupportedErr) {
		err = fmt.Errorf("%w: it is to have %d replicas, which SKILLWRIGHT_NATS_REPLICAS changes", err, b.replicas())
	}
	if err != nil {
		return nil, fmt.Errorf("opening the JetStream stream %s: %w", config.Name, err)
	}
	return stream, nil
}

// amend returns stored with the subjects of wanted, and with its refusal to drop old messages for new.
func (b *Bus) amend(stored, wanted jetstream.StreamConfig) jetstream.StreamConfig {
	for _, subject := range wanted.Subjects {
		if !slices.Contains(stored.Subjects, subject) {
			stored.Subjects = append(slices.Clip(stored.Subjects), subject)
		}
	}
	if wanted.Discard == jetstream.DiscardNew {
		stored.Discard = jetstream.DiscardNew
	}
	if b.config.URL != "" {
		stored.Replicas = cmp.Or(b.config.Replicas, stored.Replicas)
	}
	// Any replica answers a direct read, and one that lags would hide a write that has been acknowledged.
	stored.AllowDirect = stored.AllowDirect && stored.Replicas <= 1
	return stored
}

// replicas returns how many servers are to keep a new stream.
func (b *Bus) replicas() int {
	switch {
	case b.config.URL != "" && b.config.Replicas > 0:
		return b.config.Replicas
	case b.clustered():
		return 3
	default:
		return 1
	}
}

// Objects returns the named object store, as Stream does a stream.
func (b *Bus) Objects(ctx context.Context, config jetstream.ObjectStoreConfig) (jetstream.ObjectStore, error) {
	config.Replicas = b.replicas()
	return openBucket(ctx, b, "OBJ_", config.Bucket, b.js.ObjectStore, func() (jetstream.ObjectStore, error) { return b.js.CreateObjectStore(ctx, config) })
}

// Records returns the named key-value bucket, as Stream does a stream.
func (b *Bus) Records(ctx context.Context, config jetstream.KeyValueConfig) (jetstream.KeyValue, error) {
	config.Replicas = b.replicas()
	return openBucket(ctx, b, "KV_", config.Bucket, b.js.KeyValue, func() (jetstream.KeyValue, error) { return b.js.CreateKeyValue(ctx, config) })
}

func openBucket[B any](ctx context.Context, b *Bus, streamPrefix, name string, open func(context.Context, string) (B, error), create func() (B, error)) (B, error) {
	bucket, err := open(ctx, name)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		if bucket, err = create(); errors.Is(err, jetstream.ErrBucketExists) {
			bucket, err = open(ctx, name)
		}
	}
	// A handle keeps the settings that it was opened with.
	if err == nil && b.clustered() {
		if _, err = b.Stream(ctx, jetstream.StreamConfig{Name: streamPrefix + name}); err == nil {
			bucket, err = open(ctx, name)
		}
	}
	if err != nil {
		err = fmt.Errorf("opening the bucket %s: %w", name, err)
	}
	return bucket, err
}
