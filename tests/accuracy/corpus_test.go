// Package accuracy measures the compiler on real runs that it has not seen.
package accuracy

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/skill"
	"github.com/skillwright/skillwright/libs/trace"
	"github.com/skillwright/skillwright/libs/validate"
)

const corpus = "../../../shared/corpus"

// A domain is a written procedure, its tools, and runs of it from both generations of the benchmark.
type domain struct {
	name   string
	source *contracts.Source
	draft  *compile.Draft
	runs   []*contracts.Trace
}

var domainNames = []string{"retail", "airline"}

func needCorpus(tb testing.TB) {
	tb.Helper()
	if _, err := os.Stat(corpus); err != nil {
		tb.Skipf("the corpus is not beside the repository: %v", err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func loadDomain(tb testing.TB, name string) *domain {
	tb.Helper()
	needCorpus(tb)
	dir := filepath.Join(corpus, "traces", "tau2-"+name)
	d := &domain{name: name, source: &contracts.Source{
		Format: contracts.SourceFormat,
		Bundle: must(must(skill.Load(filepath.Join(dir, "policy.md"))).Pack()),
		Tools:  must(operation.ReadTools(filepath.Join(dir, "tools.json"))),
	}}
	d.draft = must(compile.NewDraft(d.source))
	for t, err := range trace.Read(dir, filepath.Join(corpus, "traces", "tau-"+name)) {
		d.runs = append(d.runs, must(t, err))
	}
	return d
}

// learn compiles a machine from some runs, and fails unless the validator passes it.
func learn(tb testing.TB, draft *compile.Draft, runs []*contracts.Trace) *machine.Machine {
	tb.Helper()
	summary := compile.NewSummary()
	for _, t := range runs {
		draft.Summarize(t, summary)
	}
	spec := must(draft.Machine(summary))
	if f := contracts.FirstError(validate.Machine(spec).Findings); f != nil {
		tb.Fatalf("the compiled machine is invalid: %+v", f)
	}
	return must(machine.New(spec))
}

var (
	customerInRecord = regexp.MustCompile(`"user_id": "(\w+)"`)
	customerID       = regexp.MustCompile(`\b[a-z]+_[a-z]+_\d{3,4}\b`)
)

// customer returns whom a run serves: the owner of the first record that it reads, or else the first such id in it.
func customer(t *contracts.Trace) string {
	for _, e := range t.Events {
		if match := customerInRecord.FindStringSubmatch(e.Result); match != nil && !e.Error {
			return match[1]
		}
	}
	for _, e := range t.Events {
		if id := customerID.FindString(e.Text + e.Result); id != "" {
			return id
		}
	}
	return ""
}

// isHeldOut picks the third of the customers on which nothing is tuned.
func isHeldOut(t *contracts.Trace) bool { return sha256.Sum256([]byte(customer(t)))[0]%3 == 0 }

// fold puts a run's customer in one of n folds, in a way that differs with the round.
func fold(t *contracts.Trace, round, n int) int {
	return int(sha256.Sum256([]byte(customer(t)))[1+round]) % n
}

func partition(runs []*contracts.Trace, in func(*contracts.Trace) bool) (yes, no []*contracts.Trace) {
	for _, t := range runs {
		if in(t) {
			yes = append(yes, t)
		} else {
			no = append(no, t)
		}
	}
	return yes, no
}
