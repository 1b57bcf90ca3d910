package bus_test

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each file of testdata holds a home and a build. They were written by the first commit that could build (d01cce1) and by
// the release cc8a6cb, from examples/release: a build of the text, one with good.jsonl, and then deviating.jsonl published.
func TestWhatEarlierVersionsWroteOpens(t *testing.T) {
	const traces = "../../examples/traces"
	for _, name := range []string{"first", "released"} {
		t.Run(name, func(t *testing.T) {
			dir := untar(t, filepath.Join("testdata", name+".tar.gz"))
			u, build := user{TB: t, home: filepath.Join(dir, "home")}, filepath.Join(dir, "build")
			u.run("check", build)
			for _, target := range []string{build, "release"} {
				expect(t, u.run("replay", target, traces+"/good.jsonl"), map[string]any{"traces.#(conforms==true)#|#": 8})
			}
			u.visit(func(f *fleet) {
				skill, err := f.store.Find(f.ctx, "release")
				must(t, err)
				_, version, err := f.store.Current(f.ctx, skill.Key())
				must(t, err)
				review, err := f.store.Review(f.ctx, version.Review)
				must(t, err)
				if runs := review.Synopsis; runs.Runs.Total() != 8 || runs.Conforming != 8 || review.Check.LongestRun == 0 {
					t.Errorf("the review has become %+v", review)
				}
			})
			file := filepath.Join(dir, "backup.zip")
			u.run("backup", file)
			expect(t, newUser(t).run("restore", file), map[string]any{"skills.0.versions": 2, "skills.0.traces": 12})

			expect(t, u.publish("release", traces), map[string]any{"new": 0, "archived": 12})
			// Today's compiler reads one of the first version's rules differently.
			learned := u.publish("release", traceFile(t, restarts(0, 1)))
			expect(t, learned, map[string]any{"archived": 13})
			if told := strings.Contains(learned.Raw, "only a new build"); told != (name == "first") {
				t.Errorf("a new trace gave %s", learned)
			}
			u.run("rollback", "release")
			u.run("build", "../../examples/release", "-o", build)
		})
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
