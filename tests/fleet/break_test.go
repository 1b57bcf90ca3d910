package fleet_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/redis/go-redis/v9"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/tests/internal/fixture"
)

const (
	eventStream   = "SKILLWRIGHT_EVENTS"
	requestStream = "SKILLWRIGHT_REQUESTS"
)

// leaders lists the streams whose leader is killed, one in each round.
var leaders = []string{
	eventStream, "SKILLWRIGHT_JOURNAL", "SKILLWRIGHT_ARCHIVE", "KV_SKILLWRIGHT_RECORDS", "OBJ_SKILLWRIGHT_OBJECTS", requestStream,
	"SKILLWRIGHT_ANSWERS",
}

var rounds = flag.Int("rounds", 1, "how often to go through all the faults")

// TestNothingAcknowledgedIsLostOrRepeated breaks each part of a fleet in turn, under load.
func TestNothingAcknowledgedIsLostOrRepeated(t *testing.T) {
	t.Parallel()
	f := newFleet(t, 3, "128MB")
	l := newLoad(f)
	announced := l.overhearVersions()
	f.serveAll(2)
	l.start(100*time.Millisecond, 200*time.Millisecond, 100*time.Millisecond)
	l.awaitProgress()

	suffer := func(name string, fault func()) {
		start := time.Now()
		fault()
		l.awaitProgress()
		t.Logf("%s: all work went on after %.1f s", name, time.Since(start).Seconds())
	}
	for round := range *rounds {
		suffer("killed Redis", l.killRedis)
		suffer("filled the store", l.fillStore)
		for _, service := range services {
			suffer("killed both of the "+service, func() { l.killService(service) })
		}
		stream := leaders[round%len(leaders)]
		suffer("killed the leader of "+stream, func() { l.killLeader(stream) })
		suffer("sent every message twice", l.sendTwice)
	}
	l.stop()
	l.audit(announced)
}

// killService strikes while a call with an effect waits for its answer, which for an executor is the worst moment.
func (l *load) killService(service string) {
	var calling atomic.Bool
	killed, release := context.WithCancel(l.Context())
	l.ambush.Store(new(func() {
		calling.Store(true)
		<-killed.Done()
	}))
	fixture.Eventually(l, "a call is in flight", calling.Load)
	for _, r := range l.replicas[service] {
		r.kill()
	}
	release()
	for _, r := range l.replicas[service] {
		r.start()
	}
	l.awaitReady()
}

// killLeader brings the node back only once the other two have carried on without it.
func (l *load) killLeader(stream string) {
	l.nats[l.awaitReplicas(stream).Leader].crash(l.awaitProgress)
	for _, stream := range leaders {
		l.awaitReplicas(stream)
	}
}

// awaitReplicas waits until every node has all of a stream.
func (l *load) awaitReplicas(name string) (info *jetstream.ClusterInfo) {
	fixture.Eventually(l, "every node has "+name, func() bool {
		stream, err := l.js.Stream(l.Context(), name)
		if err != nil {
			return false
		}
		info = stream.CachedInfo().Cluster
		return len(info.Replicas) == 2 && info.Replicas[0].Current && info.Replicas[1].Current
	})
	return info
}

func (l *load) killRedis() {
	options, err := redis.ParseURL(l.redisURL())
	must(l, err)
	cache := redis.NewClient(options)
	defer cache.Close()
	inUse := func() bool { return cache.DBSize(l.Context()).Val() > 0 }
	fixture.Eventually(l, "Redis is in use", inUse)
	l.redis.crash(l.awaitProgress)
	fixture.Eventually(l, "Redis is in use again", inUse)
}

// sendTwice publishes each event and request again, up to a second late, and without the id by which NATS would know it.
func (l *load) sendTwice() {
	const echo = "Test-Echo"
	var copies atomic.Int64
	conn := l.js.Conn()
	for _, subject := range []string{"trace.>", "skill.>", "build.>", "candidate.>", "version.>", "job.>", "run.requested.>"} {
		sub, err := conn.Subscribe(contracts.SubjectPrefix+subject, func(msg *nats.Msg) {
			if msg.Header.Get(echo) == "" {
				copies.Add(1)
				time.AfterFunc(rand.N(time.Second), func() {
					_ = conn.PublishMsg(&nats.Msg{Subject: msg.Subject, Data: msg.Data, Header: nats.Header{echo: {"1"}}}) // The test may be over.
				})
			}
		})
		must(l, err)
		defer func() { must(l, sub.Unsubscribe()) }()
	}
	time.Sleep(time.Second)
	l.awaitProgress()
	if l.Logf("%d messages were sent twice", copies.Load()); copies.Load() == 0 {
		l.Error("no message was overheard, so nothing has been shown")
	}
}

// fillStore takes all the room that NATS has with another stream, and gives it back once requests of each kind have been refused.
func (l *load) fillStore() {
	ctx := l.Context()
	_, err := l.js.CreateStream(ctx, jetstream.StreamConfig{Name: "BALLAST", Subjects: []string{"ballast"}, Replicas: 3})
	must(l, err)
	traces, _ := l.traces.failed()
	runs, _ := l.runs.failed()
	ballast := make([]byte, 900<<10)
	fixture.Eventually(l, "the store is full", func() bool {
		bounded, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		_, err := l.js.Publish(bounded, "ballast", ballast)
		return err != nil && bounded.Err() == nil
	})
	fixture.Eventually(l, "traces and runs are refused", func() bool {
		t, _ := l.traces.failed()
		r, _ := l.runs.failed()
		return t > traces && r > runs
	})
	// Long enough for a message to be delivered again, and for its handler to fail again.
	time.Sleep(3 * time.Second)
	_, refusal := l.traces.failed()
	l.Logf("a sender was told: %v", refusal)
	fixture.Eventually(l, "there is room again", func() bool { return l.js.DeleteStream(ctx, "BALLAST") == nil })
}
