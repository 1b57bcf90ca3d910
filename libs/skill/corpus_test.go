package skill_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sourcegraph/conc/iter"

	"github.com/skillwright/skillwright/libs/skill"
)

const corpus = "../../../shared/corpus/skills"

func findCorpus(tb testing.TB) []string {
	tb.Helper()
	if _, err := os.Stat(corpus); err != nil {
		tb.Skipf("the corpus of public skills is not beside this checkout: %v", err)
	}
	paths, err := skill.Find(corpus)
	must(tb, err)
	if len(paths) == 0 {
		tb.Fatal("found no skill in the corpus")
	}
	return paths
}

func lintAll(paths []string) []skill.Report {
	return iter.Map(paths, func(path *string) skill.Report { return skill.Lint(*path) })
}

func TestCorpusClausesCiteTheirSource(t *testing.T) {
	for _, path := range findCorpus(t) {
		t.Run(strings.TrimPrefix(path, corpus+"/"), func(t *testing.T) {
			s, err := skill.Load(path)
			must(t, err)
			if s.Name == "" || len(s.Outline) == 0 {
				t.Errorf("got the name %q and %d clauses", s.Name, len(s.Outline))
			}
			checkInvariants(t, s)
			roundTrip(t, s)
			data, err := s.ReadFile(s.Entry)
			must(t, err)
			lines := strings.Split(strings.ReplaceAll(string(data), `\|`, "|"), "\n")
			for c := range s.Clauses() {
				cited := strings.Join(lines[c.Line-1:c.EndLine], "\n")
				for word := range strings.FieldsSeq(strings.ReplaceAll(c.Text, `\|`, "|")) {
					if !strings.Contains(cited, word) {
						t.Errorf("%s: %q is not on those lines", describe(c), word)
					}
				}
			}
		})
	}
}

// Published skills mostly work, so a linter that objects to many of them is wrong.
func TestCorpusLintsQuietly(t *testing.T) {
	reports := lintAll(findCorpus(t))
	const missingPerReference = 0.01
	references, missing := 0, 0
	for _, r := range reports {
		if !r.Loaded || r.Tokens == nil || r.Tokens.Activation == 0 {
			t.Errorf("%s: got %+v", r.Path, r.Findings)
		}
		references += len(r.References)
		for _, f := range r.Findings {
			if _, err := os.Stat(f.File); err != nil || !strings.HasPrefix(f.File, r.Path+string(filepath.Separator)) {
				t.Errorf("%+v: want a file of the skill that can be opened", f)
			}
			if f.Code == "link-missing" || f.Code == "path-missing" {
				missing++
			}
		}
	}
	if float64(missing) >= missingPerReference*float64(references) {
		t.Errorf("%d of %d references are reported as missing", missing, references)
	}
}

// Only the first iteration loads the vocabulary and fills the cache of tokens,
// so -benchtime=1x -run=NONE measures what one command takes.
func BenchmarkLintCorpus(b *testing.B) {
	for b.Loop() {
		lintAll(findCorpus(b))
	}
}

func BenchmarkOpen(b *testing.B) {
	text := header + strings.Repeat("## Step\n\n1. Run `go test ./...`, as [the guide](guide.md) says.\n2. Stop if it **fails**.\n\n", 200)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, err := open(text)
		must(b, err)
	}
}
