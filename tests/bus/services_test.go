package bus_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/bank"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/cache"
	"github.com/skillwright/skillwright/libs/client"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/gate"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/services/assetbank"
	"github.com/skillwright/skillwright/services/compiler"
	"github.com/skillwright/skillwright/services/compressor"
	"github.com/skillwright/skillwright/services/replayer"
)

var upkeep = contracts.Skill{Name: "upkeep", Origin: "/upkeep/SKILL.md"}

func source(text string) *contracts.Source {
	return &contracts.Source{Format: contracts.SourceFormat, Bundle: contracts.Bundle{
		Folder: "upkeep", Entry: "SKILL.md", Files: []contracts.File{{Path: "SKILL.md", Data: []byte(text)}},
	}}
}

func setOf(tb testing.TB, traces []*contracts.Trace) *archive.Set {
	tb.Helper()
	set := new(archive.Set)
	for _, t := range traces {
		must(tb, set.Add(t))
	}
	return set
}

// A fleet is the services in the test's process: a validator that can be intercepted, and two replicas of each other.
type fleet struct {
	testing.TB
	ctx   context.Context
	bus   *bus.Bus
	store *store.Store
	// beforeCheck, if it is set, is called before the validator sees a candidate.
	beforeCheck atomic.Pointer[func(*contracts.CandidateProposed) error]
}

// withFleet runs a test on the server at url, or on an embedded one.
func withFleet(tb testing.TB, url string, test func(*fleet)) {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), 5*time.Minute)
	defer cancel()
	home := tb.TempDir()
	must(tb, bus.Run(ctx, bus.Config{URL: url, Dir: tb.TempDir()}, func(ctx context.Context, b *bus.Bus) error {
		st, err := store.Open(ctx, b)
		must(tb, err)
		f := &fleet{TB: tb, ctx: ctx, bus: b, store: st}
		handlers := []bus.Handler{bus.Handle("validator", f.check)}
		for range 2 {
			c, err := cache.Open("")
			must(tb, err)
			assets := bank.New(st, c)
			handlers = slices.Concat(handlers, compiler.Handlers(b, st, assets), replayer.Handlers(st), compressor.Handlers(b, st), assetbank.Handlers(st, assets, home))
		}
		return b.ServeWhile(ctx, handlers, func(context.Context) error { test(f); return nil })
	}))
}

func (f *fleet) check(ctx context.Context, m *contracts.CandidateProposed) (contracts.Message, error) {
	if hook := f.beforeCheck.Load(); hook != nil {
		if err := (*hook)(m); err != nil {
			return nil, err
		}
	}
	return gate.Check(ctx, f.store, m)
}

func (f *fleet) intercept(hook func(*contracts.CandidateProposed) error) { f.beforeCheck.Store(&hook) }

func (f *fleet) build(text string, traces []*contracts.Trace) *client.Result {
	f.Helper()
	result, err := (&client.Request{Skill: upkeep, Traces: setOf(f, traces)}).Build(f.ctx, f.bus, f.store, source(text))
	must(f, err)
	return result
}

func (f *fleet) publish(traces []*contracts.Trace) *client.Result {
	f.Helper()
	result, err := (&client.Request{Skill: upkeep, Traces: setOf(f, traces)}).Publish(f.ctx, f.bus, f.store)
	must(f, err)
	return result
}

func (f *fleet) current() (contracts.Digest, contracts.Version) {
	f.Helper()
	current, version, err := f.store.Current(f.ctx, upkeep.Key())
	must(f, err)
	return current.Version, *version
}

func (f *fleet) put(value any) contracts.Digest {
	f.Helper()
	digest, err := f.store.Put(f.ctx, value)
	must(f, err)
	return digest
}

// compiled returns the machine that skillText and some traces give, without the bus.
func compiled(tb testing.TB, traces []*contracts.Trace) *contracts.Machine {
	tb.Helper()
	draft, err := compile.NewDraft(source(skillText))
	must(tb, err)
	contents, err := client.Compile(tb.Context(), draft, source(skillText), setOf(tb, traces))
	must(tb, err)
	return contents.Machine
}

func TestEveryMessageDeliveredTwiceCountsOnce(t *testing.T) {
	withFleet(t, newServer(t), func(f *fleet) {
		conn := f.bus.JetStream().Conn()
		var echoed atomic.Int32
		_, err := conn.Subscribe(contracts.SubjectPrefix+">", func(m *nats.Msg) {
			if m.Header == nil {
				echoed.Add(1)
				_ = conn.PublishMsg(&nats.Msg{Subject: m.Subject, Data: m.Data, Header: nats.Header{"Echo": {"1"}}})
			}
		})
		must(t, err)

		traces := slices.Concat(restarts(0, 30), updates(100, 30))
		if got := f.build(skillText, traces[:30]); got.New != 30 || got.Status != client.Published {
			t.Errorf("build: %+v", got)
		}
		for batch := range slices.Chunk(traces[30:], 10) {
			if got := f.publish(batch); got.New != 10 || got.Good != 10 {
				t.Errorf("publish: %+v", got)
			}
		}
		// The support of each state and rule shows how often each trace was counted.
		rebuilt := f.build(skillText, nil)
		if rebuilt.Status != client.Unchanged || rebuilt.Candidate.Version.Machine != f.put(compiled(t, traces)) || echoed.Load() == 0 {
			t.Errorf("after %d repeated messages, the machine is not that of the traces: %+v", echoed.Load(), rebuilt)
		}
	})
}

func TestRejectedCandidateChangesNothing(t *testing.T) {
	traces := slices.Concat(restarts(0, 20), updates(100, 20))
	dangling := compiled(t, traces)
	dangling.Initial = "nowhere"
	for _, test := range []struct {
		name, text string
		candidate  *contracts.Machine
		want       contracts.Cause
	}{
		{"unsound", skillText, dangling, contracts.CauseCheck},
		{"drops stated rules", strictText, compiled(t, traces), contracts.CauseCheck},
		{"forgets a way to work", skillText, compiled(t, traces[:20]), contracts.CauseReplay},
		{"the same", skillText, compiled(t, traces), contracts.CauseIdentical},
	} {
		t.Run(test.name, func(t *testing.T) {
			withFleet(t, "", func(f *fleet) {
				f.build(test.text, traces)
				before, v := f.current()
				v.Parent, v.Machine, v.Behaviour = before, f.put(test.candidate), machine.Behaviour(test.candidate)
				header := contracts.NewHeader(upkeep.Key())
				_, rejection, err := gate.Propose(f.ctx, f.bus, &header, v)
				must(t, err)
				if after, _ := f.current(); rejection == nil || rejection.Cause != test.want || after != before {
					t.Errorf("rejection = %+v, want %s; the version went from %s to %s", rejection, test.want, before, after)
				}
			})
		})
	}
}

func TestRefusalIsReportedAndNotRetriedForEachTrace(t *testing.T) {
	withFleet(t, "", func(f *fleet) {
		built := f.build(skillText, restarts(0, 40))
		unsound := compiled(t, nil)
		unsound.Initial = "nowhere"
		digest := f.put(unsound)
		var proposals atomic.Int32
		f.intercept(func(m *contracts.CandidateProposed) error {
			proposals.Add(1)
			m.Candidate.Version.Machine = digest
			return nil
		})
		for _, step := range []struct {
			traces    []*contracts.Trace
			proposals int32
		}{{updates(100, 40), 1}, {updates(200, 1), 1}, {updates(300, 20), 2}} {
			got := f.publish(step.traces)
			if got.Status != client.Rejected || !strings.Contains(got.Reason, "nowhere") || got.Version != built.Version || proposals.Load() != step.proposals {
				t.Errorf("%+v after %d proposals, want %d", got, proposals.Load(), step.proposals)
			}
		}
	})
}

func TestStaleCandidateIsRecomputed(t *testing.T) {
	withFleet(t, "", func(f *fleet) {
		f.build(skillText, restarts(0, 20))
		first, rival := f.current()
		rival.Parent = first
		overtaker := f.put(rival)
		overtake := sync.OnceValue(func() error {
			_, err := f.store.Swap(f.ctx, first, contracts.Current{Format: contracts.CurrentFormat, Skill: upkeep, Version: overtaker})
			return err
		})
		f.intercept(func(*contracts.CandidateProposed) error { return overtake() })

		result := f.publish(updates(100, 20))
		if _, v := f.current(); result.Status != client.Published || v.Parent != overtaker || v.Traces != 40 {
			t.Errorf("%+v gave %+v, want a child of %s", result, v, overtaker)
		}
	})
}

func TestLateRequestDoesNotBringAnOldSourceBack(t *testing.T) {
	withFleet(t, "", func(f *fleet) {
		f.build(skillText, nil)
		want := f.build(strictText, nil).Version
		late := &contracts.BuildRequested{Header: contracts.NewHeader(upkeep.Key()), Source: f.put(source(skillText))}
		watch, err := f.bus.Watch(f.ctx, late.Header, contracts.TopicJobFinished)
		must(t, err)
		defer watch.Close()
		must(t, f.bus.Publish(f.ctx, late))
		m, err := watch.Next(f.ctx)
		must(t, err)
		rejection := m.(*contracts.JobFinished).Rejection
		if got, _ := f.current(); got != want || rejection == nil || rejection.Cause != contracts.CauseSuperseded {
			t.Errorf("the version is %s, want %s; rejection = %+v", got, want, rejection)
		}
	})
}

func TestDeadLetterEndsTheWait(t *testing.T) {
	withFleet(t, "", func(f *fleet) {
		f.intercept(func(*contracts.CandidateProposed) error { return errors.New("out of order") })
		_, err := (&client.Request{Skill: upkeep, Traces: setOf(t, nil)}).Build(f.ctx, f.bus, f.store, source(skillText))
		if want := "the validator gave up on candidate.proposed: out of order"; err == nil || err.Error() != want {
			t.Errorf("Build: %v, want %q", err, want)
		}
		f.beforeCheck.Store(nil)
		if got := f.build(skillText, nil); got.Status != client.Published {
			t.Errorf("the next build: %+v", got)
		}
	})
}

func TestOutsideAgent(t *testing.T) {
	url := newServer(t)
	withFleet(t, url, func(f *fleet) {
		f.build(skillText, nil)
		conn, err := nats.Connect(url)
		must(t, err)
		defer conn.Close()
		js, err := jetstream.New(conn)
		must(t, err)
		secret := "ghp_" + strings.Repeat("aB3xK9", 6)
		send := func(skill, answerSubject string) string {
			answers, err := conn.SubscribeSync("skillwright.v1." + answerSubject)
			must(t, err)
			_, err = js.Publish(f.ctx, "skillwright.v1.trace.recorded."+skill, []byte(`{"id": "run-1", "trace": {
				"format": "skillwright.trace/1",
				"events": [{"kind": "tool", "name": "get_service", "args": {"service": "a"}, "result": "`+secret+`"}]}}`))
			must(t, err)
			answer, err := answers.NextMsgWithContext(f.ctx)
			must(t, err)
			return string(answer.Data)
		}
		for _, skill := range []string{"unheard-of", "up.keep"} {
			if letter := send(skill, "dead"); !strings.Contains(letter, "no skill") {
				t.Errorf("the dead letter is %s", letter)
			}
		}
		send("upkeep", "job.finished.*")

		var ids []string
		must(t, archive.Each(f.ctx, archive.Stored(f.ctx, f.store, upkeep.Key(), contracts.Position{}, 1), func(_ []contracts.Digest, traces []*contracts.Trace) {
			for _, run := range traces {
				if ids = append(ids, run.ID); strings.Contains(run.Events[0].Result, secret) {
					t.Error("the secret has reached the archive")
				}
			}
		}))
		if diff := cmp.Diff([]string{"run-1"}, ids); diff != "" {
			t.Error(diff)
		}
	})
}

func TestOneMoreTraceReadsNoOlderOne(t *testing.T) {
	withFleet(t, "", func(f *fleet) {
		f.build(skillText, restarts(0, 40))
		f.publish(restarts(40, 1))
		// A job of the last publish may still be reading.
		f.await(func(d bus.Depth) bool { return !strings.HasPrefix(d.Queue, "evolver") })
		// The store reads an entry of the archive by asking for the first from some sequence on.
		conn := f.bus.JetStream().Conn()
		reads, err := conn.SubscribeSync("$JS.API.DIRECT.GET.SKILLWRIGHT_ARCHIVE")
		must(t, err)
		if got := f.publish(restarts(41, 1)); got.Status != client.Unchanged || got.New != 1 {
			t.Errorf("publish: %+v", got)
		}
		must(t, conn.Flush())
		n, _, err := reads.Pending()
		if err != nil || n == 0 {
			t.Fatalf("no read was overheard: %v", err)
		}
		for range n {
			read, err := reads.NextMsgWithContext(f.ctx)
			must(t, err)
			if gjson.GetBytes(read.Data, "seq").Int() != 3 {
				t.Errorf("%s reads more than the third entry", read.Data)
			}
		}
	})
}
