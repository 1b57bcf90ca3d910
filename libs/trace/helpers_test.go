package trace_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/trace"
)

// collect returns the traces and the messages of the problems.
func collect(results iter.Seq2[*contracts.Trace, error]) (traces []*contracts.Trace, problems []string) {
	for t, err := range results {
		if err != nil {
			problems = append(problems, filepath.ToSlash(err.Error()))
		} else {
			traces = append(traces, t)
		}
	}
	return traces, problems
}

func mustCollect(tb testing.TB, results iter.Seq2[*contracts.Trace, error]) []*contracts.Trace {
	tb.Helper()
	traces, problems := collect(results)
	if problems != nil {
		tb.Fatalf("problems: %q", problems)
	}
	return traces
}

func decode(text string) iter.Seq2[*contracts.Trace, error] {
	return trace.Decode("runs.jsonl", strings.NewReader(text))
}

func decodeOne(t *testing.T, text string) *contracts.Trace {
	t.Helper()
	traces := mustCollect(t, decode(text))
	if len(traces) != 1 {
		t.Fatalf("got %d traces, want 1", len(traces))
	}
	return traces[0]
}

// outline writes each event on a line.
func outline(t *contracts.Trace) []string {
	var events []string
	for _, e := range t.Events {
		line := fmt.Sprintf("%s: %s", e.Kind, e.Text)
		if e.Kind == contracts.EventTool {
			line = fmt.Sprintf("%s%s -> %s", e.Name, e.Args, e.Result)
		}
		if e.Error {
			line += " !error"
		}
		if e.Denied {
			line += " !denied"
		}
		if e.Unfinished {
			line += "!unfinished"
		}
		events = append(events, line)
	}
	return events
}

func ids(traces []*contracts.Trace) []string {
	var ids []string
	for _, t := range traces {
		ids = append(ids, t.ID)
	}
	return ids
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// expectProblems checks how each problem begins.
func expectProblems(t *testing.T, got []string, want ...string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if strings.HasPrefix(got[i], want[i]) {
			got[i] = want[i]
		}
	}
	expect(t, "problems", got, want)
}

// A recording is some text in one of the formats, and the traces that it holds.
type recording struct {
	name, text string
	// want has the events of each trace by its id, and then its outcome and tokens if it has any.
	want map[string][]string
}

func checkRecordings(t *testing.T, recordings []recording) {
	t.Helper()
	for _, tt := range recordings {
		t.Run(tt.name, func(t *testing.T) {
			got := map[string][]string{}
			var uses []*contracts.Trace
			for _, run := range mustCollect(t, decode(tt.text)) {
				if got[run.ID] = outline(run); run.Outcome != contracts.OutcomeUnknown {
					got[run.ID] = append(got[run.ID], string(run.Outcome))
				}
				if run.Usage != (contracts.Usage{}) {
					got[run.ID] = append(got[run.ID], fmt.Sprintf("tokens %d+%d", run.Usage.InputTokens, run.Usage.OutputTokens))
				}
				if run.Skill != "" {
					uses = append(uses, run)
				}
			}
			expect(t, "traces", got, tt.want)
			enterFolder(t, map[string]string{"runs.jsonl": tt.text})
			expect(t, "uses", mustCollect(t, trace.Uses(".")), uses)
		})
	}
}

func lines(lines ...string) string { return strings.Join(lines, "\n") + "\n" }

// run returns a line of the simplest format.
func run(id string) string {
	return `{"id":"` + id + `","messages":[{"role":"user","content":"Cut a release"}]}` + "\n"
}

func gzipped(text string) string {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	_, _ = z.Write([]byte(text)) // writing to memory cannot fail
	_ = z.Close()
	return b.String()
}

// enterFolder makes the working directory a new folder with these files.
func enterFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
