package trace_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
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

		"formats/codex/checkpoint-rewind.jsonl":                  {1, 0, 3, 0, 0, 0, 87708, 15},
		"formats/codex/context-compaction.jsonl":                 {1, 0, 1, 0, 0, 0, 30256, 5},
		"formats/codex/interrupted-turn.jsonl":                   {1, 0, 2, 0, 0, 0, 29417, 15},
		"formats/codex/pomodoro-timer.jsonl":                     {1, 0, 3, 18, 1, 0, 215755, 14976},
		"formats/codex/self-correction-iteration.jsonl":          {1, 0, 1, 2, 1, 0, 91191, 75},
		"formats/codex/tool-gate-permission-prompt.jsonl":        {1, 0, 1, 2, 1, 1, 22724, 177},
		"formats/gemini-cli/checkpoint-rewind.jsonl":             {1, 0, 2, 4, 0, 0, 73882, 2206},
		"formats/gemini-cli/context-compaction.jsonl":            {1, 0, 2, 0, 0, 0, 23426, 286},
		"formats/gemini-cli/long-agentic-session-stress.jsonl":   {1, 0, 4, 1, 0, 0, 58030, 566},
		"formats/gemini-cli/pomodoro-timer.json":                 {1, 0, 5, 11, 1, 0, 120730, 6223},
		"formats/gemini-cli/self-correction-iteration.jsonl":     {1, 0, 1, 2, 1, 0, 35870, 663},
		"formats/opencode/export-cleanup.synthetic.json":         {1, 0, 1, 1, 1, 0, 0, 0},
		"formats/opencode/export-tool-calls.synthetic.json":      {1, 0, 1, 1, 0, 0, 0, 0},
		"formats/opencode/parts-context-compaction.jsonl":        {1, 0, 2, 0, 0, 0, 43885, 95},
		"formats/opencode/parts-foreground-subagent.jsonl":       {1, 0, 1, 1, 0, 0, 43021, 51},
		"formats/opencode/parts-self-correction-iteration.jsonl": {1, 0, 1, 3, 0, 0, 85062, 87},
		"formats/atif/hermes-v1.2.json":                          {1, 0, 1, 32, 0, 0, 0, 0},
		"formats/atif/hermes-v1.7.json":                          {1, 0, 1, 32, 0, 0, 887910, 8071},
		"formats/atif/tool-calls.synthetic.json":                 {1, 0, 1, 2, 0, 0, 0, 0},
		"formats/anthropic-messages/basic.*":                     {1, 0, 1, 1, 0, 0, 514, 19},
		"formats/anthropic-messages/tool-call-error.*":           {1, 0, 1, 2, 1, 0, 580, 21},
		"formats/otel/genai-jaeger.json":                         {1, 0, 1, 1, 0, 0, 3776, 130},
		"formats/otel/genai-tempo-otlp.json":                     {1, 0, 1, 1, 0, 0, 4648, 129},
		"formats/otel/openinference-langgraph.json.gz":           {1, 0, 1, 2, 0, 0, 0, 0},
		"formats/otel/openinference-smolagents.json":             {1, 0, 5, 2, 0, 1, 17952, 7122},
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
			// Only these runs hold secrets: the passwords in some tests that the agent read.
			expect(t, "something is redacted", bytes.Contains(shown, []byte("[REDACTED:")), strings.Contains(pattern, "hermes"))
			again := mustCollect(t, trace.Decode("shown", bytes.NewReader(shown)))
			expect(t, "digests after writing and reading", digests(again), digests(traces))
		})
	}
}

func TestCorpusInAnUnsupportedFormat(t *testing.T) {
	paths := corpus(t, "formats/swe-agent/*.traj")
	traces, problems := collect(trace.Read(paths...))
	expect(t, "traces", traces, nil)
	expectProblems(t, problems, filepath.ToSlash(paths[0])+":1: unknown format; expected a trace of one of these")
}

func TestCorpusShellCallsShowTheirCommands(t *testing.T) {
	for pattern, want := range map[string][]string{
		"formats/codex/self-*":      {"cat", "ls"},
		"formats/codex/tool-gate-*": {"edit", "wc", "od", "edit", "wc", "od"},
		"formats/gemini-cli/self-*": {"false", "echo"},
	} {
		var got []string
		for _, e := range mustCollect(t, trace.Read(corpus(t, pattern)...))[0].Events {
			if e.Kind != contracts.EventTool {
				continue
			}
			for _, op := range operation.Parse(e.Name, string(e.Args)).Ops {
				got = append(got, op.Name)
			}
		}
		expect(t, pattern, got, want)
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
