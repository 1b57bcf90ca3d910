package compile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/operation"
)

// drive answers a machine's effects, with the results of its calls in turn, and returns what it ran and how it ended.
// Each judge gives the first label that it has of some.
func drive(t *testing.T, m *machine.Machine, labels []string, failures ...bool) []string {
	t.Helper()
	var did []string
	c, effect, err := m.Start(map[string]any{"request": "go"})
	for err == nil && effect.Kind != contracts.StateEnd {
		ev := machine.Event{Values: map[string]any{"message": "Well?"}}
		switch effect.Kind {
		case contracts.StateTool:
			did = append(did, effect.Call.Operation)
			if len(failures) > 0 {
				ev.Result, failures = operation.Result{Failed: failures[0]}, failures[1:]
			}
		case contracts.StateJudge:
			ev.Text = labels[slices.IndexFunc(labels, func(l string) bool { return slices.Contains(effect.Labels, l) })]
		case contracts.StateAgent, contracts.StateUser:
			did = append(did, string(effect.Kind))
		}
		c, effect, err = m.Step(c, ev)
	}
	if err != nil {
		t.Fatal(err)
	}
	return append(did, effect.ID)
}

func TestControlFlowOfSteps(t *testing.T) {
	const push = "\n9. Push with `git push`.\n"
	for name, c := range map[string]struct {
		text     string
		label    string
		failures []bool
		want     []string
	}{
		"a failed check is mended":      {"1. Run `go test`." + push, "", []bool{true}, []string{"go test", "agent", "go test", "git push", "done"}},
		"a stated bound ends the loop":  {"1. Run `go test`. Retry at most 1 time." + push, "", []bool{true, true}, []string{"go test", "agent", "go test", "stopped"}},
		"a failure stops":               {"1. Run `go test`. If it fails, stop." + push, "", []bool{true}, []string{"go test", "stopped"}},
		"a failure goes back":           {"1. Run `go vet`.\n2. Run `go test`. If it fails, go back to step 1." + push, "", []bool{false, true}, []string{"go vet", "go test", "agent", "go vet", "go test", "git push", "done"}},
		"a failed write is not retried": {"1. Run `go test`." + push, "", []bool{false, true}, []string{"go test", "git push", "fallback"}},
		"a condition that holds":        {"1. If the API changed, run `make docs`." + push, "yes", nil, []string{"make docs", "git push", "done"}},
		"a condition that does not":     {"1. If the API changed, run `make docs`." + push, "no", nil, []string{"git push", "done"}},
		"the user agrees":               {"1. Ask the user for approval." + push, "yes", nil, []string{"user", "git push", "done"}},
		"a judge is unsure of that":     {"1. Ask the user for approval." + push, "unsure", nil, []string{"user", "stopped"}},
	} {
		if got := drive(t, build(t, source(c.text, "")), []string{c.label}, c.failures...); !slices.Equal(got, c.want) {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

// build fails on any finding of the validator.
func TestTangledTextStillGivesASoundMachine(t *testing.T) {
	build(t, source("1. Run `make test`.\n2. Run `go vet`.\n3. Run `go test`. If they fail, go back to step 2. Never push before `make test` is green.\n", ""))
	build(t, source("1. Run `go test`.\n2. `npm run deploy` deploys Only after `./check.sh` succeeds, run `./deploy.sh`.\n", ""))
}

func TestAStopThatOnlyDeniesIsAskedTheOtherWayRound(t *testing.T) {
	for exit, onYes := range map[string]string{
		"If it is not, stop.": "done", "If it isn't, stop.": "done", "If not, stop and tell the user.": "done",
		"If it lists a file, do not continue.": "stopped", "If the branch is not main, stop.": "stopped",
		"Otherwise, if the user is in a hurry, stop.": "stopped",
	} {
		m := build(t, source("1. Check that all is clean with `git status`. "+exit+"\n2. Push with `git push`.\n", ""))
		if did := drive(t, m, []string{"yes"}); did[len(did)-1] != onYes {
			t.Errorf("%s: a yes led to %q", exit, did)
		}
	}
}

func TestALookIsNeverOfTheSkillsOwnFile(t *testing.T) {
	s := source("1. Create `README.md` for the project.\n2. Add a line to `NOTES.md`.\n3. Write the result to `OUT.md`.\n", "")
	s.Bundle.Files = append(s.Bundle.Files, contracts.File{Path: "README.md", Data: []byte("About the skill.\n")})
	var got []string
	for _, state := range states(build(t, s), contracts.StateAgent) {
		for _, look := range state.Looks {
			got = append(got, fmt.Sprint(look.Args, " ", look.Keep))
		}
	}
	if want := []string{`{"file_path":"NOTES.md"} true`, `{"file_path":"OUT.md"} false`}; !slices.Equal(got, want) {
		t.Errorf("the looks are %q, want %q", got, want)
	}
}

func TestAnAgentLooksWhereRunsHaveLooked(t *testing.T) {
	const text = "1. Run `go test`.\n2. Add the changes to `docs/NOTES.md`.\n3. Run `go vet`.\n4. Update `docs/<name>.md`.\n5. Push with `git push`.\n"
	const read, log = `read {"file_path":"docs/NOTES.md"}`, `shell {"command":"git log --oneline --decorate -n 30"}`
	for looking, want := range map[int][]string{3: {read}, 4: {log, read}} {
		m := build(t, source(text, ""), many(8, func(i int) *contracts.Trace {
			r := run(user(fmt.Sprint("Task ", i)), sh("go test", "ok"), call("edit", `{"path":"NOTES.md"}`, ""), sh("go vet", ""), sh("git diff", ""), sh("git push", ""))
			if i < looking {
				return edited(r, 1, 1, sh("git log --output=.profile", ""))
			}
			return r
		})...)
		var got [][]string
		for _, s := range states(m, contracts.StateAgent) {
			if strings.HasSuffix(s.ID, ".work") {
				got = append(got, nil)
			}
			for _, look := range s.Looks {
				got[len(got)-1] = append(got[len(got)-1], fmt.Sprint(look.Tool, " ", look.Args))
			}
		}
		if diff := cmp.Diff([][]string{want, {`shell {"command":"git diff"}`}}, got); diff != "" {
			t.Errorf("with %d runs that read the log:\n%s", looking, diff)
		}
	}
}
