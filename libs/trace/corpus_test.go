package trace_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/trace"
)

// corpus returns the paths that match a pattern among the recorded runs that are kept beside the repository.
func corpus(tb testing.TB, pattern string) []string {
	tb.Helper()
	pattern = filepath.Join("../../../shared/corpus/traces", pattern)
	paths, err := filepath.Glob(pattern)
	if err != nil {
		tb.Fatal(err)
	}
	if len(paths) == 0 {
		tb.Skipf("the corpus is not part of the repository, and nothing is at %s", pattern)
	}
	return paths
}

type totals struct {
	Runs, Successes, UserEvents, Calls, Errors, Unfinished int
	InputTokens, OutputTokens                              int64
}

func (sum *totals) add(t *contracts.Trace) {
	tally := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	sum.Runs++
	tally(&sum.Successes, t.Outcome == contracts.OutcomeSuccess)
	for _, e := range t.Events {
		tally(&sum.UserEvents, e.Kind == contracts.EventUser)
		tally(&sum.Calls, e.Kind == contracts.EventTool)
		tally(&sum.Errors, e.Error)
		tally(&sum.Unfinished, e.Unfinished)
	}
	sum.InputTokens += t.Usage.InputTokens
	sum.OutputTokens += t.Usage.OutputTokens
}

func TestCorpus(t *testing.T) {
	// The totals were counted in the raw JSON, without this package.
	for pattern, want := range map[string]totals{
		"tau-*":               {195, 101, 1453, 1206, 57, 0, 0, 0},
		"tau2-*":              {342, 213, 2070, 2565, 98, 0, 15080695, 352767},
		"formats/openai-chat": {6, 0, 35, 34, 0, 0, 0, 0},
		"formats/claude-code": {10, 0, 16, 55, 2, 0, 2085472, 16397},
	} {
		t.Run(pattern, func(t *testing.T) {
			traces := mustCollect(t, trace.Read(corpus(t, pattern)...))
			var got totals
			distinct := map[string]bool{}
			for _, run := range traces {
				got.add(run)
				distinct[run.ID] = true
			}
			expect(t, "totals", got, want)
			expect(t, "distinct ids", len(distinct), want.Runs)

			shown, err := contracts.Marshal(map[string]any{"traces": traces})
			if err != nil {
				t.Fatal(err)
			}
			if bytes.Contains(shown, []byte("[REDACTED:")) {
				t.Error("something was redacted, but these runs hold no secrets")
			}
			again := mustCollect(t, trace.Decode("shown", bytes.NewReader(shown)))
			expect(t, "digests after writing and reading", digests(again), digests(traces))
		})
	}
}

func digests(traces []*contracts.Trace) []contracts.Digest {
	var digests []contracts.Digest
	for _, t := range traces {
		digests = append(digests, trace.Digest(t))
	}
	return digests
}

func BenchmarkRead(b *testing.B) {
	for _, pattern := range []string{"tau*", "formats/claude-code"} {
		b.Run(pattern, func(b *testing.B) {
			paths := corpus(b, pattern)
			b.ReportAllocs()
			for b.Loop() {
				mustCollect(b, trace.Read(paths...))
			}
		})
	}
}

func BenchmarkDigest(b *testing.B) {
	traces := mustCollect(b, trace.Read(corpus(b, "tau*")...))
	for b.Loop() {
		digests(traces)
	}
}
