package bus

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/skillwright/skillwright/contracts"
)

// onCluster is run for a server that says it is a node of a cluster.
func onCluster(t *testing.T, work func(context.Context, *Bus) error) {
	t.Helper()
	s, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, Cluster: server.ClusterOpts{Name: "test"},
	})
	if err != nil {
		t.Fatal(err)
	}
	s.Start()
	defer s.Shutdown()
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the NATS server did not start")
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := Run(ctx, Config{URL: s.ClientURL(), Replicas: 1}, work); err != nil {
		t.Error(err)
	}
}

func TestAWatchOnAClusterGetsTheAnswersThatItDoesNotHear(t *testing.T) {
	t.Parallel()
	onCluster(t, func(ctx context.Context, b *Bus) error {
		var failing atomic.Bool
		compiler := answering(func(context.Context) error {
			if failing.Load() {
				return errors.New("out of ink")
			}
			return nil
		})
		return b.ServeWhile(ctx, compiler, func(ctx context.Context) error {
			m := request()
			// As when the compiler's node has no route to this one.
			askUnhearing := func() (contracts.Message, error) {
				watch, err := b.Watch(ctx, m.Header, contracts.TopicJobFinished)
				if err != nil {
					return nil, err
				}
				defer watch.Close()
				for _, sub := range watch.subs {
					err = errors.Join(err, sub.Unsubscribe())
				}
				unwatched := &contracts.TraceReplayed{Header: m.Next()}
				if err := errors.Join(err, b.Publish(ctx, unwatched), b.Publish(ctx, m)); err != nil {
					return nil, err
				}
				return watch.Next(ctx)
			}
			if answer, err := askUnhearing(); err != nil || answer.Topic() != contracts.TopicJobFinished {
				t.Errorf("the answer is %+v, %v", answer, err)
			}
			// The first answer is still kept, and must not be taken for this one.
			failing.Store(true)
			answer, err := askUnhearing()
			if _, dead := errors.AsType[*contracts.DeadLetterError](err); !dead {
				t.Errorf("the answer is %+v, %v; want a dead letter", answer, err)
			}
			return nil
		})
	})
}
