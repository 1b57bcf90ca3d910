package publish_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/publish"
)

func Example() {
	conn, err := nats.Connect(serverURL) // the server that SKILLWRIGHT_NATS_URL names
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	js, err := jetstream.New(conn)
	if err != nil {
		log.Panic(err)
	}

	var run publish.Recorder
	run.User("Cut a release.")
	run.Tool("shell", `{"command": "go test ./..."}`, "ok", nil)
	run.Assistant("The tests pass.")
	run.Tokens(1200, 40)

	t := run.Trace("run-42", contracts.OutcomeSuccess)
	if err := publish.Trace(context.Background(), js, "release", t); err != nil {
		log.Panic(err)
	}
	fmt.Println("published", t.ID, "with", len(t.Events), "events")
	// Output: published run-42 with 3 events
}
