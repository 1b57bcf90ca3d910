package machine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/operation"
)

// show gives a follower one event: "user", "$ command" or the name of a tool. A final ! makes a call fail.
func show(f *machine.Follower, event string) (broken int) {
	if event == "user" {
		f.Assistant("Close it?")
		f.User("yes")
		return 0
	}
	event, failed := strings.CutSuffix(event, "!")
	call := operation.Parse(event, `{}`)
	if command, ok := strings.CutPrefix(event, "$ "); ok {
		call = operation.Parse("Bash", fmt.Sprintf(`{"command": %q}`, command))
	}
	return len(f.Finish(&call, operation.Result{Failed: failed}))
}

func TestFollower(t *testing.T) {
	const goesOn = "the run ended where the graph goes on"
	deploy, triage := load(t, deployFile), load(t, triageFile)
	for _, tc := range []struct {
		name   string
		m      *machine.Machine
		run    string
		broken int
		misfit string
	}{
		{"straight", deploy, "$ go test, deploy_service", 0, ""},
		{"reading between steps", deploy, "Read, $ git status, $ go test, Grep, $ cat a.go, deploy_service, Read", 0, ""},
		{"past the loop's bound", deploy, strings.Repeat("$ go test!, Edit, ", 5) + "$ go test, deploy_service", 0, ""},
		{"failed call forgotten", deploy, "$ go test, $ git push!, deploy_service!, deploy_service", 0, ""},
		{"call repeated", deploy, "$ go test, deploy_service, deploy_service", 0, ""},
		{"step skipped", deploy, "deploy_service", 1, "the graph cannot run `deploy_service` at this point"},
		{"guard sees the failure", deploy, "$ go test!, deploy_service", 1, "the graph cannot run `deploy_service` at this point"},
		{"conforms and does not fit", deploy, "$ go test, $ git push, deploy_service", 0, "the graph has no state for `git push`"},
		{"agent keeps to its operations", deploy, "$ go test!, $ git push", 0, "the graph has no state for `git push`"},
		{"rules outlive a misfit", deploy, "$ git push, deploy_service", 1, "the graph has no state for `git push`"},
		{"fits and does not conform", deploy, "$ go test, $ go test!, Edit, deploy_service!, $ go test, deploy_service", 1, ""},
		{"unfinished", deploy, "$ go test", 0, goesOn},
		{"fallback is no end", deploy, "$ go test, deploy_service!", 0, goesOn},
		{"through model, user and judge", triage, "list_jobs, user, close_job, Edit, Edit", 0, ""},
		{"stopped", triage, "user, list_jobs", 0, ""},
		{"no user's turn", triage, "list_jobs, close_job", 1, "the graph cannot run `close_job` at this point"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f, broken := tc.m.Follow(), 0
			for event := range strings.SplitSeq(tc.run, ", ") {
				saved := encode(t, f.Progress)
				f.Propose(new(operation.Parse("Bash", `{"command": "go test && git push"}`)))
				f.End()
				show(tc.m.Resume(f.Progress), event)
				if got := encode(t, f.Progress); got != saved {
					t.Fatalf("before %s, looking ahead changed %s to %s", event, saved, got)
				}
				resumed := tc.m.Resume(decode[machine.Progress](t, saved))
				n := show(f, event)
				if show(resumed, event) != n || encode(t, resumed.Progress) != encode(t, f.Progress) {
					t.Fatalf("at %s, a follower resumed from JSON differs", event)
				}
				broken += n
			}
			if breaches, misfit := f.End(); broken+len(breaches) != tc.broken || misfit != tc.misfit {
				t.Errorf("%d breaches and the misfit %q, want %d and %q", broken+len(breaches), misfit, tc.broken, tc.misfit)
			}
		})
	}
}

func TestLeads(t *testing.T) {
	const agreed, closing, stopped = 3, 4, 8
	m := load(t, triageFile)
	for label, want := range map[string][]int{"": {closing, stopped}, "yes": {closing}, "unsure": {stopped}} {
		if got := m.Leads(agreed, label); !slices.Equal(got, want) {
			t.Errorf("the label %q leads to %v, want %v", label, got, want)
		}
	}
}

func TestConcerns(t *testing.T) {
	m := deployMachine()
	for skill, want := range map[string]bool{"": true, "Deploy": true, "ops:deploy": true, "deploy:ops": false, "triage": false} {
		if m.Concerns(&contracts.Trace{Skill: skill}) != want {
			t.Errorf("Concerns(%q) = %v", skill, !want)
		}
	}
}
