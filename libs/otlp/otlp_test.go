package otlp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/libs/trace"
)

// span returns the call of a tool, which has the span's id for its name.
func span(trace, id, parent string) string {
	return fmt.Sprintf(`{"traceId": %q, "spanId": %q, "parentSpanId": %q, "startTimeUnixNano": "%d", "attributes": [
		{"key": "gen_ai.operation.name", "value": {"stringValue": "execute_tool"}},
		{"key": "gen_ai.tool.name", "value": {"stringValue": %[2]q}}]}`, trace, id, parent, id[0])
}

func export(spans ...string) []byte {
	return []byte(`{"resourceSpans": [{"scopeSpans": [{"spans": [` + strings.Join(spans, ",") + `]}]}]}`)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// withGatherer gives a test a gatherer, and a function that stores an export.
func withGatherer(t *testing.T, test func(ctx context.Context, g *Gatherer, add func(spans ...string))) {
	t.Helper()
	must(t, bus.Run(t.Context(), bus.Config{Dir: t.TempDir(), NoSync: true}, func(ctx context.Context, b *bus.Bus) (err error) {
		g := &Gatherer{Bus: b}
		g.Store, err = store.Open(ctx, b)
		must(t, err)
		g.Spans, err = store.OpenSpans(ctx, b)
		must(t, err)
		test(ctx, g, func(spans ...string) {
			pieces, err := SplitJSON(export(spans...))
			must(t, err)
			for _, p := range pieces {
				must(t, g.Spans.Add(ctx, "skill", p.Trace, p.Root, p.Spans))
			}
		})
		return nil
	}))
}

func TestOnlyWholeTracesArePublished(t *testing.T) {
	withGatherer(t, func(ctx context.Context, g *Gatherer, add func(...string)) {
		sent := make(chan contracts.Message, 10)
		stop, err := g.Bus.Overhear(contracts.TopicTraceRecorded, func(m contracts.Message) { sent <- m })
		must(t, err)
		defer stop()

		wantNext := func(want string) {
			t.Helper()
			lines, err := g.Store.Read(ctx, *(<-sent).(*contracts.TraceRecorded).Batch)
			must(t, err)
			got := ""
			for run, err := range trace.Decode("", bytes.NewReader(lines)) {
				must(t, err)
				for _, e := range run.Events {
					got += e.Name
				}
				got += ";"
			}
			if got != want {
				t.Errorf("published the calls %q, want %q", got, want)
			}
		}
		before, later := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)

		add(span("whole", "b", "a"), span("rootless", "y", "x"), `{"traceId": "no run", "spanId": "1"}`)
		must(t, g.Gather(ctx, later, true))
		add(span("whole", "b", "a"), span("whole", "a", ""))
		must(t, g.Gather(ctx, before, true))
		add(span("whole", "c", "a"))
		rival, err := g.Spans.Quiet(ctx, later, true)
		must(t, err)
		must(t, g.Gather(ctx, later, true))
		wantNext("abc;")

		if _, err := join(g.Spans.Pieces(ctx, rival[0])); !errors.Is(err, store.ErrGone) {
			t.Errorf("a replica that came second read the pile with the error %v", err)
		}
		must(t, g.Gather(ctx, later, false))
		wantNext("y;")

		// Spans that are late, or are sent again, make no run of their own.
		add(span("whole", "d", "a"), span("whole", "b", "a"))
		must(t, g.Gather(ctx, later, false))
		wantNext("abcd;")
		if left, err := g.Spans.Quiet(ctx, later, false); len(left) > 0 || err != nil {
			t.Errorf("piles are left: %v, %v", left, err)
		}
	})
}

func TestSecretThatOneExportNamesIsKeptInNone(t *testing.T) {
	const secret = "q7Zk29xLm4Pw"
	saying := func(id, text string) string {
		return strings.Replace(span("t", id, ""), fmt.Sprintf(`"stringValue": %q`, id), fmt.Sprintf(`"stringValue": %q`, text), 1)
	}
	bare, named := saying("a", "login --as="+secret), saying("b", "DB_PASSWORD="+secret)
	for name, rounds := range map[string][][]string{
		"named in time":   {{bare, named}},
		"named late":      {{bare}, {named}},
		"used again late": {{named}, {bare}},
	} {
		t.Run(name, func(t *testing.T) {
			withGatherer(t, func(ctx context.Context, g *Gatherer, add func(...string)) {
				later := time.Now().Add(time.Hour)
				for _, exports := range rounds {
					for _, span := range exports {
						add(span)
					}
					must(t, g.Gather(ctx, later, true))
				}
				// A new pile begins with all that is still stored of its trace.
				add(span("t", "c", ""))
				piles, err := g.Spans.Quiet(ctx, later, true)
				must(t, err)
				var stored []byte
				for piece, err := range g.Spans.Pieces(ctx, piles[0]) {
					must(t, err)
					stored = append(stored, piece...)
				}
				if bytes.Contains(stored, []byte(secret)) || bytes.Count(stored, []byte("[REDACTED:")) != 2 {
					t.Errorf("stored:\n%s", stored)
				}
			})
		})
	}
}

func TestJoinedSpansAreCutToFitMessages(t *testing.T) {
	line := func(size int) []byte { return append(bytes.Repeat([]byte("x"), size-1), '\n') }
	want := [][]byte{line(pieceBytes + 1), slices.Concat(line(pieceBytes/2), line(pieceBytes/2)), line(10)}
	if got := cut(slices.Concat(want...)); !slices.EqualFunc(got, want, bytes.Equal) {
		t.Errorf("cut into %d other pieces", len(got))
	}
}

func TestIdsOfBothEncodingsAgree(t *testing.T) {
	pieces, err := SplitJSON(export(span("AAECAwQFBgcICQoLDA0ODw==", "b", "a"), span("000102030405060708090A0B0C0D0E0F", "a", "")))
	if err != nil || len(pieces) != 1 || !pieces[0].Root {
		t.Errorf("pieces %v, error %v", pieces, err)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(export(span("t", "a", ""), span("u", "b", "a")))
	f.Add([]byte("\n\x0a\x12\x08\x12\x06\n\x01t\x12\x01s"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, split := range []func([]byte) ([]*Piece, error){SplitJSON, SplitProtobuf} {
			pieces, _ := split(data)
			for _, p := range pieces {
				joined, err := join(func(yield func([]byte, error) bool) { yield(p.Spans, nil) })
				if err != nil || !jsontext.Value(exportOf(joined)).IsValid(jsontext.AllowInvalidUTF8(true)) {
					t.Errorf("a piece joins to %q, %v", joined, err)
				}
			}
		}
	})
}
