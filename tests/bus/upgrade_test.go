package bus_test

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/libs/build"
)

// Each file of testdata holds a home and a build, as the commit of its name wrote them: the first that could build, and each release.
// They are of examples/release: a build of the text, one with good.jsonl, and then deviating.jsonl published. The last also has a patch, and a run in a queue.
func TestWhatEarlierVersionsWroteOpens(t *testing.T) {
	const traces = "../../examples/traces"
	for name, want := range map[string]struct{ versions, runs int }{"d01cce1": {2, 0}, "cc8a6cb": {2, 0}, "41e1f51": {3, 1}} {
		t.Run(name, func(t *testing.T) {
			dir := untar(t, filepath.Join("testdata", name+".tar.gz"))
			u, folder := user{TB: t, home: filepath.Join(dir, "home")}, filepath.Join(dir, "build")
			u.run("check", folder)
			for _, target := range []string{folder, "release"} {
				expect(t, u.run("replay", target, traces+"/good.jsonl"), map[string]any{"traces.#(conforms==true)#|#": 8})
			}
			u.visit(func(f *fleet) { checkReviews(t, f) })
			runs := u.run("runs", "list").Get("runs.#.run").Array()
			for _, run := range runs {
				expect(t, u.run("runs", "show", run.Str), map[string]any{"name": "release", "phase": "queued"})
			}
			if len(runs) != want.runs {
				t.Errorf("the runs are %v", runs)
			}
			file := filepath.Join(dir, "backup.zip")
			u.run("backup", file)
			expect(t, newUser(t).run("restore", file), map[string]any{"skills.0.versions": want.versions, "skills.0.traces": 12})

			expect(t, u.publish("release", traces), map[string]any{"new": 0, "archived": 12})
			// Today's compiler reads one of the first version's rules differently.
			learned := u.publish("release", traceFile(t, restarts(0, 1)))
			expect(t, learned, map[string]any{"archived": 13})
			if told := strings.Contains(learned.Raw, "only a new build"); told != (name == "d01cce1") {
				t.Errorf("a new trace gave %s", learned)
			}
			u.run("rollback", "release")
			u.run("build", "../../examples/release", "-o", folder)
		})
	}
}

// checkReviews holds the review and the report of each version to the traces that it was made from, of which eight conform.
func checkReviews(t *testing.T, f *fleet) {
	t.Helper()
	skill, err := f.store.Find(f.ctx, "release")
	must(t, err)
	current, _, err := f.store.Current(f.ctx, skill.Key())
	must(t, err)
	history, err := f.store.History(f.ctx, current)
	must(t, err)
	for _, v := range history {
		review, err := f.store.Review(f.ctx, v.Review)
		must(t, err)
		if runs := review.Synopsis; runs.Runs.Total() != v.Traces || runs.Conforming != min(v.Traces, 8) || review.Check.LongestRun == 0 {
			t.Errorf("the review of %d traces has become %+v", v.Traces, review)
		}
		page, err := build.Report(f.ctx, f.store, v.Version)
		must(t, err)
		if want := fmt.Sprint("8 of ", v.Traces); v.Traces > 0 && !strings.Contains(string(page), want) {
			t.Errorf("the report does not say %q", want)
		}
	}
}

func untar(tb testing.TB, name string) (dir string) {
	tb.Helper()
	file, err := os.Open(name)
	must(tb, err)
	defer file.Close()
	plain, err := gzip.NewReader(file)
	must(tb, err)
	dir = tb.TempDir()
	for members := tar.NewReader(plain); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return dir
		}
		must(tb, err)
		if path := filepath.Join(dir, header.Name); header.Typeflag == tar.TypeDir {
			must(tb, os.MkdirAll(path, 0o700))
		} else {
			data, err := io.ReadAll(members)
			must(tb, err)
			writeFile(tb, path, data)
		}
	}
}
