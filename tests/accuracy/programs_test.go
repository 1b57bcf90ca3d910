package accuracy

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/replay"
)

// A saving compares the model calls of machines with those of the agents that were recorded.
type saving struct {
	replay.Course
	runs int
	// turns counts the requests that the recorded agents made of their models, and calls those that gave tool calls.
	calls, turns int
	// shared counts, by run, the calls that came in one reply with an earlier one. A trace does not show that.
	shared map[string]int
}

func newSaving(t *testing.T) *saving {
	t.Helper()
	s := &saving{shared: map[string]int{}}
	// The first generation of the benchmark allows one call a reply.
	for _, file := range must(filepath.Glob(filepath.Join(corpus, "traces", "tau2-retail", "*.json.gz"))) {
		data := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(file)))))))
		for _, run := range gjson.GetBytes(data, "simulations").ForEach {
			for _, calls := range run.Get("messages.#.tool_calls.#").ForEach {
				s.shared[run.Get("id").Str] += max(0, int(calls.Int())-1)
			}
		}
	}
	return s
}

// measure drives a machine along the successful runs among some.
func (s *saving) measure(m *machine.Machine, runs []*contracts.Trace) {
	for _, run := range runs {
		if run.Outcome != contracts.OutcomeSuccess {
			continue
		}
		// A run that the graph cannot finish is left to an agent, and its calls are among the unmade ones.
		c, _ := replay.Measure(m, run)
		s.runs, s.calls, s.turns = s.runs+1, s.calls-s.shared[run.ID], s.turns-s.shared[run.ID]
		s.Choosing, s.Consenting, s.Talking, s.Unmade = s.Choosing+c.Choosing, s.Consenting+c.Consenting, s.Talking+c.Talking, s.Unmade+c.Unmade
		s.Claimed, s.Right, s.Fetched, s.Surplus = s.Claimed+c.Claimed, s.Right+c.Right, s.Fetched+c.Fetched, s.Surplus+c.Surplus
		for i, e := range run.Events {
			if e.Kind == contracts.EventTool {
				s.calls++
			}
			// Words that come with a call, and the greeting that a benchmark puts first, cost no request of their own.
			if e.Kind == contracts.EventTool || e.Kind == contracts.EventAssistant && i > 0 && (i+1 == len(run.Events) || run.Events[i+1].Kind == contracts.EventUser) {
				s.turns++
			}
		}
	}
}

// target is the most requests on the way to calls that a machine should make, for each that the recorded agents made.
const target = 0.5

// require logs the figures, and fails if they fall back from what has been reached, which is short of the target.
// Each recorded call that the graph did not make counts as one request of an agent.
func (s *saving) require(t *testing.T, reached float64) {
	t.Helper()
	right, choosing := ratio{s.Right, s.Claimed}, ratio{s.Choosing + s.Unmade, s.calls}
	t.Logf("runs: %d", s.runs)
	t.Logf("claimed arguments that are right:                     %v", right)
	t.Logf("reads of programs that the recorded agent made too:   %v", ratio{s.Fetched, s.Fetched + s.Surplus})
	t.Logf("requests on the way to calls, to the recorded ones:   %v; the target of %.0f%% is met: %t", choosing, 100*target, choosing.share() <= target)
	t.Logf("  of them, %d weigh a user's answer, and %d stand for calls that the graph did not make", s.Consenting, s.Unmade)
	t.Logf("all requests, to all recorded ones:                   %v", ratio{s.Choosing + s.Unmade + s.Talking, s.turns})
	if s.Claimed == 0 || right.share() < 0.95 {
		t.Errorf("%v of the claimed arguments are right, want at least 95%%", right)
	}
	if choosing.share() > reached {
		t.Errorf("the machine makes %v of the recorded requests on the way to calls, want at most %.0f%%", choosing, 100*reached)
	}
}

// TestProgramsByCrossValidation is the measure to tune programs by. It never sees the held-out customers.
func TestProgramsByCrossValidation(t *testing.T) {
	const folds = 3
	d := loadDomain(t, "retail")
	s := newSaving(t)
	_, tuning := partition(d.runs, isHeldOut)
	for i := range folds {
		test, train := partition(tuning, func(run *contracts.Trace) bool { return fold(run, 0, folds) == i })
		s.measure(learn(t, d.draft, train), test)
	}
	s.require(t, 1.09)
}

func TestProgramsOnHeldOutCustomers(t *testing.T) {
	if !*heldOut {
		t.Skip("run with -heldout")
	}
	d := loadDomain(t, "retail")
	s := newSaving(t)
	test, train := partition(d.runs, isHeldOut)
	s.measure(learn(t, d.draft, train), test)
	s.require(t, 1.20)
}
