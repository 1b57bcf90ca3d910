package retail

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/model/modeltest"
	"github.com/skillwright/skillwright/libs/sandbox"
	"github.com/skillwright/skillwright/libs/trace"
	"github.com/skillwright/skillwright/tests/retail/policy"
)

const corpus = "../../../shared/corpus"

var (
	taskCount = flag.Int("tasks", 6, "how many study tasks the scripted model is given")
	keep      = flag.String("keep", "", "a folder in which to keep the experiment's files")
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func load(t *testing.T) *Corpus {
	t.Helper()
	if _, err := os.Stat(corpus); err != nil {
		t.Skipf("the corpus is not beside the repository: %v", err)
	}
	return must(Load(corpus))
}

func TestNoUntouchedCustomerIsStudiedOrLearnedFrom(t *testing.T) {
	c := load(t)
	seen := must(c.teachingRuns())
	for _, task := range c.Tasks(Study) {
		seen = fmt.Appendf(seen, "%s %s\n", task.Instruction, task.Changes)
	}
	for _, task := range c.Tasks(Untouched) {
		if bytes.Contains(seen, []byte(task.Customer)) {
			t.Errorf("the customer of task %d is not untouched", task.Number)
		}
	}
	if n := len(c.Tasks(Untouched)); n < 60 || !bytes.Contains(seen, []byte("find_user_id_by_email")) {
		t.Errorf("%d tasks are untouched, and %d bytes may be seen", n, len(seen))
	}
}

// The recorded agents are strong, and do break the policy: a checker must find both.
func TestTheCheckerOnRecordedRuns(t *testing.T) {
	load(t)
	kinds, runs, clean := map[policy.Kind]int{}, 0, 0
	for run, err := range trace.Read(corpus+"/traces/tau-retail", corpus+"/traces/tau2-retail") {
		breaches := must(policy.Check(must(contracts.Marshal(must(run, err)))))
		for _, b := range breaches {
			kinds[b.Kind]++
		}
		if runs++; len(breaches) == 0 {
			clean++
		}
	}
	if t.Logf("%d of %d runs have no breach: %v", clean, runs, kinds); clean < runs*2/3 || kinds[policy.WrongStatus] < 8 {
		t.Error("want two runs in three clean, and the eight calls that the tools refused for an order's status")
	}
}

func TestTheCustomerAnswersWhatIsAsked(t *testing.T) {
	task := &Task{Identity: "I am Ann.", Request: "Cancel it.", Actions: make([]Action, 1)}
	for message, want := range map[string]string{
		"Please confirm your email address.":                        "I am Ann.",
		"I will cancel #W1. Do you want to proceed? (yes/no)":       "Yes",
		"Please confirm the new address: Elm St, zip 10001.":        "Yes",
		"Would you like me to cancel it?":                           "Yes",
		"Which order do you mean?":                                  "Please go on",
		"I will look that up now.":                                  "Please go on",
		"It has been cancelled. You will get a confirmation email.": "",
		"Done. Would you like me to help with anything else?":       "",
	} {
		script, got := task.answers(), ""
		if i := slices.IndexFunc(script, func(a contracts.EvalAnswer) bool {
			return must(regexp.MatchString(a.When, message)) && (a.Unless == "" || !must(regexp.MatchString(a.Unless, message)))
		}); i >= 0 {
			got = script[i].Say
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("to %q the customer says %q", message, got)
		}
	}
}

// experiment runs the script that make runs, on a scripted model.
func experiment(t *testing.T, name, dir, address string, settings ...string) error {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the experiment is a bash script")
	}
	cmd := exec.CommandContext(t.Context(), "../../scripts/experiment.sh", name, "--jobs", "2")
	// In the sandbox, each run of the release would compile Go's standard library afresh.
	if name == "release" || sandbox.Available() != nil {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	cmd.Env = slices.Concat(os.Environ(), []string{
		"OUT=" + dir, "PART=study", "FIRST=1", fmt.Sprint("TASKS=", *taskCount), "REPEATS=1", "ARMS=", "CORPUS=", "MODEL=openai/scripted", "OPENAI_BASE_URL=" + address,
	}, settings)
	out, err := cmd.CombinedOutput()
	t.Logf("%s", out)
	return err
}

func TestTheWholeExperiment(t *testing.T) {
	o, dir := oracle{Corpus: load(t)}, cmp.Or(*keep, t.TempDir())
	var asked atomic.Int64
	address := modeltest.Serve(t, func(r *model.Request) (*model.Reply, error) {
		if asked.Add(1) == 20 {
			return nil, &model.Error{Kind: model.Refused, Message: "no credit"}
		}
		// In the first task the tool loop does not ask, and in the second it does nothing.
		switch shown := transcript(r); {
		case len(r.Tools) > 0 && strings.Contains(shown, o.Tasks(Study)[0].opening()):
			return oracle{o.Corpus, true}.answer(r)
		case len(r.Tools) > 0 && strings.Contains(shown, o.Tasks(Study)[1].opening()):
			return &model.Reply{Text: move{}.message()}, nil
		}
		return o.answer(r)
	})
	if experiment(t, "retail", dir, address) == nil {
		t.Fatal("a refusal of the model went unnoticed")
	}
	if err := experiment(t, "retail", dir, address); err != nil {
		t.Fatal(err)
	}

	n := *taskCount
	if lines := bytes.Count(must(os.ReadFile(filepath.Join(dir, "results.jsonl"))), []byte("\n")); lines != 4*n+1 {
		t.Errorf("%d runs were made, want one for each task and arm, and one again", lines)
	}
	report := gjson.ParseBytes(must(os.ReadFile(filepath.Join(dir, "all.json"))))
	for path, want := range map[string]string{
		"arms.#.arm":                    `["skill","graph","programs","machine"]`,
		"arms.#.figures.success.value":  fmt.Sprintf("[%v,1,1,1]", float64(n-1)/float64(n)),
		"arms.#.figures.breaches.value": fmt.Sprintf("[%v,0,0,0]", 1/float64(n)),
	} {
		if got := report.Get(path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	if single := gjson.GetBytes(must(os.ReadFile(filepath.Join(dir, "one-action.json"))), "scored").Int(); single == 0 || int(single) >= n {
		t.Errorf("%d of %d tasks have one action", single, n)
	}
	for line := range bytes.Lines(must(os.ReadFile(filepath.Join(dir, "results.jsonl")))) {
		if r := gjson.ParseBytes(line); r.Get("reason").Exists() || r.Get("arm").Str == "graph" && r.Get("trace.programs").Exists() {
			t.Errorf("task %s in the %s arm fell back, or ran a program that it lacks: %s", r.Get("task"), r.Get("arm"), r.Get("reason"))
		}
	}
}
