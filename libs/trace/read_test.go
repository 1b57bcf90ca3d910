package trace_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/libs/trace"
)

func TestRead(t *testing.T) {
	const anonymous = `[{"role":"user","content":"Hi"}]`
	enterFolder(t, map[string]string{
		"good/b.jsonl":             run("b"),
		"good/a/deep.JSON.gz":      gzipped(run("a")),
		"good/c.json":              gzipped(run("c")),
		"good/notes.md":            "# Notes",
		"good/tools.json":          `[{"type":"function","function":{"name":"tag"}}]`,
		"good/empty.jsonl":         "",
		"good/._b.jsonl":           "\x00\x05",
		"good/.git/x.json":         "{",
		"bad/cut.json":             run("x")[:30],
		"bad/mixed.jsonl":          run("d") + "{}\n",
		"none/tools.json":          "[]",
		"named.txt":                run("e"),
		"twins/monday/run.json":    anonymous,
		"twins/tuesday/run.json":   anonymous,
		"twins/tuesday/other.json": anonymous,
	})
	for paths, want := range map[string]struct{ ids, problems []string }{
		"named.txt good":           {ids: []string{"e", "a", "b", "c"}},
		"good/b.jsonl good ./good": {ids: []string{"b", "a", "c"}},
		"twins":                    {ids: []string{"monday/run.json:1", "other:1", "tuesday/run.json:1"}},
		"bad":                      {[]string{"d"}, []string{"bad/cut.json:1: the record is cut short", "bad/mixed.jsonl:2: unknown format"}},
		"none missing named.txt":   {[]string{"e"}, []string{"none: no traces found", "missing: "}},
		"good/tools.json good/empty.jsonl": {
			problems: []string{"good/tools.json:1: unknown format", "good/empty.jsonl:1: the file is empty"},
		},
	} {
		t.Run(paths, func(t *testing.T) {
			traces, problems := collect(trace.Read(strings.Fields(paths)...))
			expect(t, "ids", ids(traces), want.ids)
			expectProblems(t, problems, want.problems...)
		})
	}
}

func TestReadKeepsTheCause(t *testing.T) {
	var got error
	for _, got = range trace.Read("missing.jsonl") {
		break
	}
	if !errors.Is(got, fs.ErrNotExist) {
		t.Errorf("got %v, want a missing file", got)
	}
}

func TestReadKeepsOrderAndStopsEarly(t *testing.T) {
	files := map[string]string{}
	var want []string
	for file := range 20 {
		for line := range 100 {
			want = append(want, fmt.Sprint(file, "-", line))
			files[fmt.Sprintf("%02d.jsonl", file)] += run(want[len(want)-1])
		}
	}
	enterFolder(t, files)
	expect(t, "ids", ids(mustCollect(t, trace.Read("."))), want)

	// The files ahead are blocked on a full queue by now, and must not block the return.
	for got, err := range trace.Read(".") {
		if err == nil && got.ID == "1-50" {
			return
		}
	}
	t.Error("trace 1-50 was never yielded")
}
