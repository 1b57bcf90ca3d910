package fleet_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/client"
	"github.com/skillwright/skillwright/libs/publish"
	"github.com/skillwright/skillwright/libs/worker"
	"github.com/skillwright/skillwright/tests/internal/fixture"
)

const (
	skillName = "upkeep"
	skillText = `---
name: upkeep
description: Look after a service that misbehaves.
---

# Upkeep

Find out what is wrong with the service, and mend it.

## Notes

- Keep calm.
`
	// noteDiff still applies once it has been applied, so a patch that is repeated shows.
	noteDiff = `--- a/SKILL.md
+++ b/SKILL.md
@@ -10,2 +10,3 @@
 ## Notes
 
+%s
`
	// callsPerRun is how many effects a run has.
	callsPerRun = 2
)

func note(n int) string { return fmt.Sprintf("- Rack %d is blue.", n) }

func runID(n int) contracts.RunID { return contracts.RunID(fmt.Sprint("run-", n)) }

// numberedTrace now and then brings a tool that is new, so that learning races with the patches.
func numberedTrace(n int) *contracts.Trace {
	t := fixture.Traces(fmt.Sprint("update_part", n/60%8), n, 1)[0]
	if n%10 == 9 {
		t.Outcome, t.Events = contracts.OutcomeFailure, slices.Delete(t.Events, 1, 2)
	}
	return t
}

// A tally numbers the requests of one kind, and knows which were acknowledged.
type tally struct {
	sent atomic.Int64

	mu       sync.Mutex
	acked    []int
	failures int
	last     error
}

func (t *tally) settle(n int, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil {
		t.failures, t.last = t.failures+1, err
	} else {
		t.acked = append(t.acked, n)
	}
}

func (t *tally) acknowledged() []int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.acked)
}

func (t *tally) failed() (n int, last error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failures, t.last
}

// A load is users who send traces, patches and runs, all for one skill.
type load struct {
	*fleet
	skill contracts.Skill
	spec  contracts.RunSpec
	shop  *fixture.Shop
	// ambush, if set, is called once, between a call's effect and its answer.
	ambush atomic.Pointer[func()]

	traces, patches, runs tally
	// senders counts the acknowledgements that each user has had, so that one who gets through cannot hide one who does not.
	senders  map[string]*atomic.Int64
	stopping atomic.Bool
	users    atomic.Int32
	// backlog is how many events wait. The users slow down with it, so that a busy machine is not buried.
	backlog atomic.Int64
	// overdue counts the requests that have waited for long. For the same reason, no other is sent meanwhile.
	overdue atomic.Int32
}

// newLoad builds the skill, and stores a machine that asks the model and then charges the shop.
func newLoad(f *fleet) *load {
	f.Helper()
	l := &load{fleet: f, senders: make(map[string]*atomic.Int64)}
	l.shop = fixture.NewShop(f, false, func(string) {
		if ambush := l.ambush.Swap(nil); ambush != nil {
			(*ambush)()
		}
		time.Sleep(rand.N(40 * time.Millisecond))
	})
	dir := filepath.Join(f.TempDir(), skillName)
	must(f, os.Mkdir(dir, 0o700))
	must(f, os.WriteFile(filepath.Join(dir, "SKILL.md"), []byte(skillText), 0o600))
	if out, err := f.command(f.TempDir(), "build", dir, "-o", f.TempDir()).CombinedOutput(); err != nil {
		f.Fatalf("build: %v\n%s", err, out)
	}

	charges := fixture.Charges(callsPerRun)
	// An agent is shown a view of its clauses, which is what Redis holds.
	agent := modelState
	agent.Kind, agent.Clauses = contracts.StateAgent, []string{"S1"}
	m := fixture.Chain(append([]contracts.State{agent}, charges.States[:callsPerRun]...)...)
	m.Name, m.Variables = skillName, slices.Concat(charges.Variables, []contracts.Variable{gist})
	m.Clauses = []contracts.Clause{{ID: "S1", File: "SKILL.md", Line: 8, EndLine: 8, Text: "Find out what is wrong with the service, and mend it."}}
	must(f, f.on(f.Context(), func(ctx context.Context, link worker.Link) (err error) {
		if l.skill, err = link.Store.Find(ctx, skillName); err != nil {
			return err
		}
		_, version, err := link.Store.Current(ctx, l.skill.Key())
		if err != nil {
			return err
		}
		l.spec = contracts.RunSpec{
			Skill: l.skill.Key(), Source: version.Source, Model: modelName, Pool: contracts.PoolOf(modelName),
			Servers: []contracts.MCPServer{l.shop.Server}, Workdir: f.TempDir(), NoSandbox: true,
		}
		l.spec.Machine, err = link.Store.Put(ctx, m)
		return err
	}))
	return l
}

var (
	gist       = contracts.Variable{Name: "gist", Type: contracts.TypeString}
	modelState = contracts.State{Kind: contracts.StateModel, Prompt: "Sum it up.", Writes: []string{gist.Name}}
)

// start sets the users off, some on NATS and some at a gateway. Each waits for its answer, and then for its pause.
func (l *load) start(tracePause, patchPause, runPause time.Duration) {
	l.user(func() {
		for ; l.active(); time.Sleep(200 * time.Millisecond) {
			if events, err := l.js.Stream(l.Context(), eventStream); err == nil {
				l.backlog.Store(int64(events.CachedInfo().State.Msgs))
			}
		}
	})
	l.repeat("a trace over NATS", &l.traces, tracePause, l.publishTrace)
	l.repeat("a trace over HTTP", &l.traces, tracePause, l.postTrace)
	l.repeat("a patch over NATS", &l.patches, patchPause, l.publishPatch)
	l.repeat("a patch over HTTP", &l.patches, patchPause, l.postPatch)
	l.user(func() {
		_ = l.on(l.Context(), func(ctx context.Context, link worker.Link) error { // A failure shows as a load that stalls.
			for l.active() && ctx.Err() == nil {
				l.send(&l.runs, runPause, func(n int) error { return l.run(ctx, link, n) })
			}
			return ctx.Err()
		})
	})
}

func (l *load) active() bool { return !l.stopping.Load() && l.Context().Err() == nil }

func (l *load) user(act func()) {
	l.users.Add(1)
	go func() {
		defer l.users.Add(-1)
		act()
	}()
}

// repeat sets off a user who sends one request after another.
func (l *load) repeat(what string, t *tally, pause time.Duration, request func(n int) error) {
	acks := new(atomic.Int64)
	l.senders[what] = acks
	l.user(func() {
		for l.active() {
			l.send(t, pause, func(n int) error {
				err := request(n)
				if err == nil {
					acks.Add(1)
				}
				return err
			})
		}
	})
}

func (l *load) send(t *tally, pause time.Duration, request func(n int) error) {
	for l.overdue.Load() > 0 && l.active() {
		time.Sleep(100 * time.Millisecond)
	}
	n, late := int(t.sent.Add(1))-1, time.AfterFunc(5*time.Second, func() { l.overdue.Add(1) })
	if t.settle(n, request(n)); !late.Stop() {
		l.overdue.Add(-1)
	}
	time.Sleep(pause + min(time.Duration(l.backlog.Load())*10*time.Millisecond, 2*time.Second))
}

// stop waits until every user has had an answer.
func (l *load) stop() {
	l.Helper()
	l.stopping.Store(true)
	fixture.Eventually(l, "every request has been answered", func() bool { return l.users.Load() == 0 })
}

func (l *load) publishTrace(n int) error {
	return publish.Trace(l.Context(), l.js, skillName, numberedTrace(n))
}

func (l *load) postTrace(n int) error {
	_, err := l.post("traces", numberedTrace(n))
	return err
}

func (l *load) postPatch(n int) error {
	result, err := l.post("patches", map[string]string{"diff": fmt.Sprintf(noteDiff, note(n))})
	if err == nil && gjson.Get(result, "status").Str == string(client.Rejected) {
		return errors.New(result)
	}
	return err
}

// post sends a value for the skill to any of the gateways.
func (l *load) post(path string, value any) (string, error) {
	body, err := contracts.Marshal(value)
	if err != nil {
		return "", err
	}
	gateways := l.replicas["gateway"]
	return call(l.Context(), http.MethodPost, "http://"+gateways[rand.N(len(gateways))].api+"/api/v1/skills/"+skillName+"/"+path, string(body))
}

func (l *load) publishPatch(n int) error {
	request := &client.Request{Skill: l.skill, Traces: new(archive.Set)}
	change := &client.Change{Diff: fmt.Sprintf(noteDiff, note(n))}
	return l.on(l.Context(), func(ctx context.Context, link worker.Link) error {
		result, err := request.Patch(ctx, link.Bus, link.Store, change)
		if err == nil && result.Status == client.Rejected {
			return errors.New(result.Reason)
		}
		return err
	})
}

func (l *load) run(ctx context.Context, link worker.Link, n int) error {
	spec := l.spec
	spec.Inputs = map[string]jsontext.Value{"name": fmt.Appendf(nil, "%q", runID(n))}
	return link.Runs.Start(ctx, runID(n), skillName, &spec)
}

// awaitProgress waits until every sender of traces and patches has had one more acknowledged, and a new run has had its effects.
func (l *load) awaitProgress() {
	l.Helper()
	runs, before := len(l.runs.acknowledged()), make(map[string]int64)
	for what, acks := range l.senders {
		before[what] = acks.Load()
	}
	defer func() {
		for _, t := range []*tally{&l.traces, &l.patches, &l.runs} {
			if n, last := t.failed(); l.Failed() {
				l.Logf("%d requests have failed, the last with: %v", n, last)
			}
		}
	}()
	for what, acks := range l.senders {
		fixture.Eventually(l, what+" is acknowledged", func() bool { return acks.Load() > before[what] })
	}
	fixture.Eventually(l, "a run has its effects", func() bool {
		return slices.ContainsFunc(l.runs.acknowledged()[runs:], func(n int) bool { return l.shop.Count(fmt.Sprint(runID(n), "/", callsPerRun-1)) > 0 })
	})
}
