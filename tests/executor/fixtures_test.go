package executor_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/nats-io/nats-server/v2/server"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/engine"
	"github.com/skillwright/skillwright/libs/journal"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/libs/tools"
	"github.com/skillwright/skillwright/libs/worker"
)

// effectTool is the tool with effects that the tests' machines call.
const effectTool = "charge"

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func marshal(tb testing.TB, v any) []byte {
	tb.Helper()
	data, err := contracts.Marshal(v)
	must(tb, err)
	return data
}

// eventually waits until done says so.
func eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting until %s", what)
		}
	}
}

// chain returns a machine that goes through the states in order, as s0, s1 and so on, and is then done.
func chain(states ...contracts.State) *contracts.Machine {
	for i := range states {
		states[i].ID, states[i].Edges = fmt.Sprint("s", i), []contracts.Edge{{To: fmt.Sprint("s", i+1)}}
	}
	return &contracts.Machine{
		Format: contracts.MachineFormat, Name: "chain", Initial: "s0", Fallback: "fallback",
		States: append(states,
			contracts.State{ID: fmt.Sprint("s", len(states)), Kind: contracts.StateEnd, Terminal: "done"},
			contracts.State{ID: "fallback", Kind: contracts.StateEnd, Terminal: "fallback"}),
		Terminals: []contracts.Terminal{{ID: "done", Kind: contracts.TerminalDone}, {ID: "fallback", Kind: contracts.TerminalFallback}},
	}
}

func callState(args map[string]contracts.Arg) contracts.State {
	return contracts.State{Kind: contracts.StateTool, Call: &contracts.Call{Tool: effectTool, Operation: effectTool, Args: args}}
}

// charges returns a machine that calls the tool n times, with the keys <name>/0, <name>/1 and so on. The name is its input.
func charges(n int) *contracts.Machine {
	var states []contracts.State
	for i := range n {
		states = append(states, callState(map[string]contracts.Arg{"key": {Template: fmt.Appendf(nil, `"${name}/%d"`, i)}}))
	}
	m := chain(states...)
	m.Variables = []contracts.Variable{{Name: "name", Type: contracts.TypeString, Input: "name"}}
	return m
}

// A function is a toolbox whose one tool runs in this process.
type function func(context.Context, jsontext.Value) (string, error)

func (function) List() []tools.Tool {
	return []tools.Tool{{Name: effectTool, Effect: contracts.EffectWrite}}
}

func (f function) Find(name string) (tools.Tool, bool) { return f.List()[0], name == effectTool }

func (f function) Call(ctx context.Context, _ string, args jsontext.Value) (operation.Result, error) {
	text, err := f(ctx, args)
	return operation.Result{Text: text}, err
}

func equip(f function) worker.Equipper {
	return func(context.Context, worker.Job) (*engine.Performer, func(), error) {
		return &engine.Performer{Tools: f}, func() {}, nil
	}
}

// newServer starts a NATS server that is reached by TCP.
func newServer(tb testing.TB) *server.Server {
	tb.Helper()
	return startServer(tb, server.RANDOM_PORT, tb.TempDir())
}

func startServer(tb testing.TB, port int, dir string) *server.Server {
	tb.Helper()
	s, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: port, JetStream: true, StoreDir: dir, NoSigs: true})
	must(tb, err)
	s.Start()
	tb.Cleanup(s.Shutdown)
	if !s.ReadyForConnections(time.Minute) {
		tb.Fatal("the NATS server did not start")
	}
	return s
}

func connect(ctx context.Context, b *bus.Bus) (link worker.Link, err error) {
	link.Bus = b
	if link.Store, err = store.Open(ctx, b); err == nil {
		link.Runs, err = journal.Connect(ctx, b)
	}
	return link, err
}

func onLink(tb testing.TB, config bus.Config, work func(context.Context, worker.Link)) {
	tb.Helper()
	must(tb, bus.Run(tb.Context(), config, func(ctx context.Context, b *bus.Bus) error {
		link, err := connect(ctx, b)
		if err == nil {
			work(ctx, link)
		}
		return err
	}))
}

func newSpec(tb testing.TB, link worker.Link, m *contracts.Machine) *contracts.RunSpec {
	tb.Helper()
	digest, err := link.Store.Put(tb.Context(), m)
	must(tb, err)
	return &contracts.RunSpec{Machine: digest}
}
