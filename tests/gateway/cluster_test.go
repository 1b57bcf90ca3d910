package gateway_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
)

// A leader that dies with a message in hand says nothing, and the gateway's connection, to another node, lives on.
func TestARequestOutlivesAMessageThatIsLostWithItsLeader(t *testing.T) {
	t.Parallel()
	node, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, Cluster: server.ClusterOpts{Name: "test"},
	})
	must(t, err)
	node.Start()
	t.Cleanup(node.Shutdown)
	if !node.ReadyForConnections(time.Minute) {
		t.Fatal("the NATS server did not start")
	}
	g := newGateway(t)
	g.env = append(g.env, "SKILLWRIGHT_NATS_URL="+node.ClientURL(), "SKILLWRIGHT_NATS_REPLICAS=1")
	g.up(t).buildRelease(t)

	conn, err := nats.Connect(node.ClientURL())
	must(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	must(t, err)
	events, err := js.Stream(t.Context(), "SKILLWRIGHT_EVENTS")
	must(t, err)
	// The stream stops taking traces, until a subscriber has swallowed one.
	whole := events.CachedInfo().Config
	deaf := whole
	deaf.Subjects = slices.Clone(whole.Subjects)
	deaf.Subjects[slices.Index(deaf.Subjects, contracts.SubjectPrefix+"trace.>")] = contracts.TopicTraceReplayed.Filter()
	swallowed := make(chan error, 1)
	sub, err := conn.Subscribe(contracts.TopicTraceRecorded.Filter(), func(*nats.Msg) {
		_, err := js.UpdateStream(t.Context(), whole)
		swallowed <- err
	})
	must(t, err)
	must(t, sub.AutoUnsubscribe(1))
	_, err = js.UpdateStream(t.Context(), deaf)
	must(t, err)

	g.call(t, http.StatusAccepted, "POST skills/release/traces", read(t, examples+"traces/good.jsonl"))
	must(t, <-swallowed)
}
