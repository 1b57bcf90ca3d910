package procedure_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/procedure"
	"github.com/skillwright/skillwright/libs/rule"
	"github.com/skillwright/skillwright/libs/skill"
)

func open(tb testing.TB, text string) *skill.Skill {
	tb.Helper()
	s, err := skill.Open(bundle(text))
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func read(t *testing.T, text string, tools ...contracts.Tool) *procedure.Procedure {
	t.Helper()
	return procedure.Read(open(t, text), operation.NewCatalog(tools, nil))
}

// outline words a step as its number, its actions and what else was read from it.
func outline(s *procedure.Step) string {
	parts := []string{fmt.Sprint(s.Number), [...]string{"runs", "tells", "studies", "changes"}[s.Work]}
	note := func(holds bool, text string) {
		if holds {
			parts = append(parts, text)
		}
	}
	for _, a := range s.Actions {
		note(!a.Optional, operation.Describe(a.Needs))
		note(a.Optional, "maybe "+operation.Describe(a.Needs))
	}
	note(s.When != "", "sometimes")
	note(s.Asks, "asks")
	note(s.Exit != "", "may exit")
	note(s.StopsOnFailure, "stops on failure")
	note(s.Retries > 0, fmt.Sprint(s.Retries, " retries"))
	if s.Loop != nil {
		parts = append(parts, fmt.Sprintf("back to index %d, on failure %t", s.Loop.To, s.Loop.OnFailure))
	}
	return strings.Join(parts, "; ")
}

func TestSteps(t *testing.T) {
	p := read(t, strings.ReplaceAll(`
1. Run 'git status'. If the tree is dirty, stop.
2. Read the issue.
3. Fix the code.
4. Run 'go test ./...'. If it fails, go back to step 3, at most 3 times.
5. Run 'go vet ./...'. If it fails, stop.
6. If the API changed, update 'docs/api.md'.
7. Ask the user for approval. If they want no tag, skip to step 9.
8. Run 'git tag <version>'. You may then run 'git describe'.
9. Tell the user.
`, "'", "`"))
	want := []string{
		"1; runs; `git status`; may exit",
		"2; studies",
		"3; changes",
		"4; runs; `go test`; 3 retries; back to index 2, on failure true",
		"5; runs; `go vet`; stops on failure",
		"6; studies; sometimes",
		"7; runs; asks",
		"8; runs; `git tag`; maybe `git describe`; sometimes",
		"9; tells",
	}
	var got []string
	for _, step := range p.Steps {
		got = append(got, outline(step))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("steps (-want +got):\n%s", diff)
	}
	if !p.Commands["go test"].Literal || p.Commands["git tag"].Literal {
		t.Errorf("only a command with no placeholder is literal: %+v", p.Commands)
	}
}

func TestRulesOfSentences(t *testing.T) {
	tools := []contracts.Tool{{Name: "get_page"}, {Name: "delete_page"}, {Name: "update_page"}}
	for sentence, want := range map[string]string{
		"Never force-push.":                                          "`git push --force` never runs",
		"Do not call delete_page.":                                   "`delete_page` never runs",
		"Call `get_page` before `update_page`.":                      "`get_page` succeeds before `update_page`",
		"Before you push, run `make lint`.":                          "`make lint` succeeds before `git push`",
		"Until `make lint` passes, do not commit.":                   "`make lint` succeeds before `git commit`",
		"Never commit without running `pytest`.":                     "`pytest` succeeds before `git commit`",
		"Never skip `pytest` before committing.":                     "`pytest` succeeds before `git commit`",
		"Never run `git reset --hard` without asking.":               "the user answers before `git reset --hard`",
		"Get the user's approval before any action that has effect.": "the user answers before `delete_page` or `update_page`",
		"Never call `update_page` more than twice.":                  "`update_page` runs at most 2 times",
		"`make lint` must pass.":                                     "`make lint` succeeds before the work is done",
		"Never run `git push` on main.":                              "",
		"Never push to main without approval.":                       "",
		"Run `git push` only once the review is over.":               "",
		"If the change is large, run `pytest` before committing.":    "",
		"Avoid `git rebase`.":                                        "",
	} {
		var got []string
		for _, r := range read(t, "# Pages\n\n## Rules\n\n- "+sentence, tools...).Rules {
			got = append(got, rule.Describe(&r))
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%s\n got %q\nwant %q", sentence, got, want)
		}
	}
}

func TestCommand(t *testing.T) {
	p := read(t, "# Empty")
	for line, want := range map[string]string{
		"go test ./...": "shell: go test",
		"run_tests.sh":  "shell: run_tests.sh",
		"close_issue":   "close_issue: close_issue",
		"make a b":      "",
		"":              "",
	} {
		var got string
		if c, ok := p.Command(line); ok {
			got = c.Tool + ": " + c.Name
		}
		if got != want {
			t.Errorf("Command(%q) = %q, want %q", line, got, want)
		}
	}
}

func TestTopics(t *testing.T) {
	p := read(t, "# Wiki\n\nAlways be brief.\n\n## Modifying pages\n\nA page must be unlocked to be changed.\n\n## Deleting\n\nIt is final.")
	topics, general, change := p.Topics(), p.Clauses[1].ID, p.Clauses[3].ID
	if got := topics.Section("update_page"); !cmp.Equal(got, []string{change}) {
		t.Errorf("Section = %v, want %s", got, change)
	}
	if got := topics.Clause("update_page", "unlocked"); got != change {
		t.Errorf("Clause = %q, want %s", got, change)
	}
	if got := topics.Directives(map[string]bool{change: true}); !cmp.Equal(got, []string{general}) {
		t.Errorf("Directives = %v, want %s", got, general)
	}
}

// TestLinear counts allocations, which follow the work done and do not depend on the machine's load.
func TestLinear(t *testing.T) {
	for name, unit := range map[string]string{
		"steps":     "1. Run `make a%d`.\n",
		"lists":     "## Part %d\n\n1. Run `make test`.\n2. Run `git push`.\n\n",
		"one step":  "   - Run `make a%d`.\n",
		"spans":     "run `make a%d` or ",
		"sentences": "Never run `make a%d`. ",
		"fences":    "```sh\nmake a%d\n```\n",
	} {
		cost := func(n int) float64 {
			text := []byte("1. Begin.\n")
			for i := range n {
				text = fmt.Appendf(text, unit, i)
			}
			s := open(t, string(text))
			return testing.AllocsPerRun(1, func() { procedure.Read(s, operation.NewCatalog(nil, nil)) })
		}
		if small, large := cost(100), cost(400); large > 5*small {
			t.Errorf("%s: four times the text took %.0f allocations, against %.0f", name, large, small)
		}
	}
}

// FuzzRead requires that whatever loads as a skill compiles to a valid machine.
func FuzzRead(f *testing.F) {
	for _, c := range readCases(f) {
		f.Add(c.skill)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := skill.Open(bundle(text)); err != nil {
			t.Skip(err)
		}
		build(t, text)
	})
}

func BenchmarkRead(b *testing.B) {
	text, err := os.ReadFile("../../examples/release/SKILL.md")
	if err != nil {
		b.Fatal(err)
	}
	s, catalog := open(b, string(text)), operation.NewCatalog(nil, nil)
	for b.Loop() {
		procedure.Read(s, catalog)
	}
}
