package publish_test

import (
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/publish"
)

// serverURL names a server that has the streams of the bus, and no service to empty them.
var serverURL string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "publish")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	s := startServer(dir)
	defer s.Shutdown()
	serverURL = s.ClientURL()
	if err := bus.Run(context.Background(), bus.Config{URL: serverURL}, func(context.Context, *bus.Bus) error { return nil }); err != nil {
		log.Panic(err)
	}
	m.Run()
}

func startServer(dir string) *server.Server {
	s, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: dir, NoSigs: true})
	if err != nil {
		log.Panic(err)
	}
	if s.Start(); !s.ReadyForConnections(time.Minute) {
		log.Panic("the NATS server did not start")
	}
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T, url string) jetstream.JetStream {
	t.Helper()
	conn, err := nats.Connect(url)
	must(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	must(t, err)
	return js
}

// waiting returns the traces that the server holds under a skill's key.
func waiting(t *testing.T, js jetstream.JetStream, skill contracts.SkillKey) (traces []*contracts.Trace) {
	t.Helper()
	subject := contracts.TopicTraceRecorded.Subject(skill)
	name, err := js.StreamNameBySubject(t.Context(), subject)
	must(t, err)
	stream, err := js.Stream(t.Context(), name)
	must(t, err)
	for next := uint64(1); ; {
		raw, err := stream.GetMsg(t.Context(), next, jetstream.WithGetMsgSubject(subject))
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return traces
		}
		must(t, err)
		m, err := contracts.DecodeMessage(raw.Subject, raw.Data)
		must(t, err)
		traces, next = append(traces, m.(*contracts.TraceRecorded).Trace), raw.Sequence+1
	}
}

func saying(text string) *contracts.Trace {
	var run publish.Recorder
	run.User(text)
	return run.Trace("run", contracts.OutcomeUnknown)
}

func TestRecordedRunArrives(t *testing.T) {
	js := connect(t, serverURL)
	var run publish.Recorder
	run.User("Ship it.")
	run.Tool("shell", `{"command": "go test"}`, "FAIL", errors.New("exit status 1"))
	run.Tool("shell", `{"command": "go`, "", errors.New("bad arguments"))
	run.Tool("status", "", "fine", nil)
	run.Tokens(10, 1)
	run.Tokens(20, 2)
	run.Assistant("It fails.")
	must(t, publish.Trace(t.Context(), js, "v1.2", run.Trace("run-1", contracts.OutcomeFailure)))

	want := []*contracts.Trace{{
		Format: contracts.TraceFormat, ID: "run-1", Outcome: contracts.OutcomeFailure,
		Events: []contracts.Event{
			{Kind: contracts.EventUser, Args: []byte("null"), Text: "Ship it."},
			{Kind: contracts.EventTool, Name: "shell", Args: []byte(`{"command":"go test"}`), Result: "FAIL\nexit status 1", Error: true},
			{Kind: contracts.EventTool, Name: "shell", Args: []byte(`{"_raw":"{\"command\": \"go"}`), Result: "bad arguments", Error: true},
			{Kind: contracts.EventTool, Name: "status", Args: []byte(`{}`), Result: "fine"},
			{Kind: contracts.EventAssistant, Args: []byte("null"), Text: "It fails."},
		},
		Usage: contracts.Usage{InputTokens: 30, OutputTokens: 3},
	}}
	if diff := cmp.Diff(want, waiting(t, js, "v1=2E2")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSecretsStayInTheProcess(t *testing.T) {
	js := connect(t, serverURL)
	const text = "Use DB_PASSWORD=k3Jx9qLm2Zw8 for it."
	run := saying(text)
	must(t, publish.Trace(t.Context(), js, "secretive", run))
	if sent := waiting(t, js, "secretive")[0].Events[0].Text; !strings.HasPrefix(sent, "Use DB_PASSWORD=[REDACTED:") {
		t.Errorf("the server was sent %q", sent)
	}
	if run.Events[0].Text != text {
		t.Errorf("the caller's trace now says %q", run.Events[0].Text)
	}
}

func TestRetryIsStoredOnce(t *testing.T) {
	js := connect(t, serverURL)
	for _, skill := range []string{"retried", "retried==3fa1c09b77e2"} {
		for _, text := range []string{"one", "one", "two"} {
			must(t, publish.Trace(t.Context(), js, skill, saying(text)))
		}
		if got := len(waiting(t, js, contracts.SkillKey(skill))); got != 2 {
			t.Errorf("%s has %d messages, want 2", skill, got)
		}
	}
}

func TestFaultyTraceIsRefused(t *testing.T) {
	js := connect(t, serverURL)
	for want, run := range map[string]*contracts.Trace{
		"without a name": {Events: []contracts.Event{{Kind: contracts.EventTool}}},
		`"fine"`:         {Outcome: "fine", Events: saying("Hello.").Events},
	} {
		if err := publish.Trace(t.Context(), js, "faulty", run); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %s", err, want)
		}
	}
	if err := publish.Trace(t.Context(), js, "", saying("Hello.")); err == nil {
		t.Error("a trace of no skill was published")
	}
	if sent := waiting(t, js, "faulty"); len(sent) > 0 {
		t.Errorf("%d were sent", len(sent))
	}
}

func TestServerThatWasNeverSetUp(t *testing.T) {
	s := startServer(t.TempDir())
	t.Cleanup(s.Shutdown)
	js := connect(t, s.ClientURL())
	for _, words := range []int{1, 1 << 20} {
		if err := publish.Trace(t.Context(), js, "release", saying(strings.Repeat("a ", words))); !errors.Is(err, publish.ErrNotSetUp) {
			t.Errorf("%d words: got %v, want ErrNotSetUp", words, err)
		}
	}
}

func TestImportsStayLight(t *testing.T) {
	deps, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	must(t, err)
	for _, heavy := range []string{"nats-server", "libs/compile", "libs/machine", "starlark", "tiktoken", "goldmark"} {
		if strings.Contains(string(deps), heavy) {
			t.Errorf("an agent that imports this package also gets %s", heavy)
		}
	}
}
