package rule_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// An event is a message or a call.
type event struct {
	user, assistant string
	call            *operation.Call
	result          operation.Result
}

func user(text string) event      { return event{user: text} }
func assistant(text string) event { return event{assistant: text} }
func tool(name, args string) event {
	return event{call: new(operation.Parse(name, args))}
}
func shell(command string) event { return tool("Bash", fmt.Sprintf(`{"command":%q}`, command)) }

func (e event) gives(text string) event {
	e.result.Text = text
	return e
}

func (e event) fails() event {
	e.result.Failed = true
	return e
}

func (e event) apply(s *rule.Set, l *rule.Ledger) []rule.Breach {
	switch {
	case e.call != nil:
		return s.Finish(l, e.call, e.result)
	case e.user != "":
		s.User(l, e.user)
	default:
		s.Assistant(l, e.assistant)
	}
	return nil
}

var (
	ops  = operation.Patterns
	done = contracts.Terminal{ID: "done", Kind: contracts.TerminalDone}

	testFirst = contracts.Rule{Kind: contracts.RuleBefore, On: ops("git push"), Needs: ops("go test"), VoidedBy: ops("edit")}
	readFirst = contracts.Rule{Kind: contracts.RuleBefore, On: ops("close_job"), Needs: ops("get_job"), Key: &contracts.Key{Arg: "job", Of: "id"}}
	newWrites = contracts.Rule{Kind: contracts.RuleBefore, On: ops("close_job"), Needs: ops("get_job"), OnNewWrites: true, SparesFailed: true}
	whileOpen = contracts.Rule{Kind: contracts.RuleCondition, On: ops("close_job"), Needs: ops("get_job"), Key: readFirst.Key, If: `state == "open"`}
	askFirst  = contracts.Rule{Kind: contracts.RuleUserTurn, On: ops("close_job"), Needs: ops("get_job"), VoidedBy: ops("list_jobs")}
	lookAgain = contracts.Rule{Kind: contracts.RuleUserTurn, On: ops("close_job"), VoidedBy: ops("get_job"), SparesConsent: true}
	knownJobs = contracts.Rule{Kind: contracts.RuleSeen, On: ops("close_jobs"), Arg: "jobs.*"}
	mustTest  = contracts.Rule{Kind: contracts.RuleMust, Needs: ops("go test", "get_job")}
	noForce   = contracts.Rule{Kind: contracts.RuleNever, On: []contracts.Pattern{{Operation: "git push", With: []string{"--force"}}}}
	closeOnce = contracts.Rule{Kind: contracts.RuleAtMost, On: ops("close_job"), Max: 1, Key: &contracts.Key{Arg: "job"}}
	pushTwice = contracts.Rule{Kind: contracts.RuleAtMost, On: ops("git push", "git"), Max: 2}
	freshRead = contracts.Rule{Kind: contracts.RuleEvidence, Terminal: "done", Needs: ops("get_job"), VoidedBy: ops("edit")}

	test, push, edit = shell("go test ./..."), shell("git push"), tool("Edit", `{"file_path":"a.go"}`)
	getA, getB       = tool("get_job", `{"id":"a"}`), tool("get_job", `{"id":"b"}`)
	closeA, closeB   = tool("close_job", `{"job":"a"}`), tool("close_job", `{"job":"b"}`)
	ask, yes         = assistant("Shall I close it?"), user("yes")
	proceed          = assistant("Shall I proceed?")
)

const open, shut = `{"state":"open"}`, `{"state":"shut"}`

func newSet(t *testing.T, rules ...contracts.Rule) *rule.Set {
	t.Helper()
	for i := range rules {
		rules[i].ID, rules[i].Origin = rule.ID(rules[i]), contracts.OriginStated
	}
	s, err := rule.NewSet(rules, []contracts.Operation{{Name: "create_note"}})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestRules(t *testing.T) {
	type run = []event
	closeAll := func(jobs string) event { return tool("close_jobs", `{"jobs":`+jobs+`}`) }
	for _, tc := range []struct {
		name string
		rule contracts.Rule
		run  run
		// want is part of the only breach's message, or empty if the rule is kept.
		want string
	}{
		{"before kept", testFirst, run{edit, test, shell("ls"), push}, ""},
		{"before broken", testFirst, run{push, test}, "`git push` came before any successful `go test`"},
		{"before any edit", contracts.Rule{Kind: contracts.RuleBefore, On: testFirst.On, Needs: testFirst.VoidedBy}, run{push}, "before any successful edit"},
		{"before voided", testFirst, run{test, edit, push}, "came after an edit, with no `go test` since"},
		{"before restored", testFirst, run{test, edit, test, push}, ""},
		{"failed edit voids nothing", testFirst, run{test, edit.fails(), push}, ""},
		{"failed check undoes its pass", testFirst, run{test, test.fails(), push}, "`go test` had failed"},
		{"check passes again", testFirst, run{test.fails(), test, push}, ""},
		{"failure hidden by a pipe", testFirst, run{shell("go test | tail").gives("FAIL\tpkg"), push}, "had failed"},
		{"chain in order", testFirst, run{shell("go test && git push")}, ""},
		{"chain out of order", testFirst, run{shell("git push && go test")}, "came before"},
		{"chain stopped by its check", testFirst, run{shell("go test && git push").fails()}, ""},
		{"script goes on after its check", testFirst, run{shell("go test; git push").gives("FAIL")}, "had failed"},
		{"edit within a chain", testFirst, run{shell("go test && echo x > a.go && git push")}, "came after an edit"},

		{"a no to going ahead", askFirst, run{getA, ask, user("No, wait."), closeA}, "had said no"},
		{"a no to another question", askFirst, run{getA, assistant("Any changes before I proceed?"), user("No."), closeA}, ""},
		{"a yes outlasts one more look", lookAgain, run{proceed, yes, getA, closeA}, ""},
		{"a yes is used up", lookAgain, run{proceed, yes, closeA, getB, closeB}, "since the latest look-up"},

		{"same key", readFirst, run{getA, getB, closeA}, ""},
		{"other key", readFirst, run{getB, closeA}, "`get_job` with job a"},
		{"no key", readFirst, run{tool("close_job", `{}`)}, ""},
		{"failed read is no pass", readFirst, run{getA.fails(), closeA}, "came before"},
		{"failed read undoes nothing", readFirst, run{getA, getA.fails(), closeA}, ""},

		{"new write", newWrites, run{tool("delete_job", `{}`)}, "`delete_job` came before"},
		{"new read, listed write and command", newWrites, run{tool("list_jobs", `{}`), tool("create_note", `{}`), push}, ""},
		{"refused call spared", newWrites, run{closeA.fails()}, ""},

		{"condition kept", whileOpen, run{getA.gives(open), getB.gives(shut), closeA}, ""},
		{"condition on lines of text", whileOpen, run{getA.gives("id: a\nstate: open"), closeA}, ""},
		{"condition on the latest", whileOpen, run{getA.gives(open), getA.gives(shut), closeA}, `gave state = "shut"`},
		{"condition without its field", whileOpen, run{getA.gives(`{}`), closeA}, "gave no state"},
		{"condition never shown", whileOpen, run{getB.gives(open), closeA}, "had shown it"},

		{"turn kept", askFirst, run{user("hi"), getA, ask, yes, getB, closeA, closeB}, ""},
		{"opening message is no turn", askFirst, run{user("close a"), closeA}, "before the user had been asked"},
		{"question open", askFirst, run{getA, ask, yes, assistant("**Are you sure?**"), closeA}, "right after a question"},
		{"statement is no question", askFirst, run{getA, ask, yes, assistant("Closing it."), closeA}, ""},
		{"turn too early", askFirst, run{ask, yes, getA, closeA}, "no turn of the user since `get_job`"},
		{"turn voided", askFirst, run{getA, ask, yes, tool("list_jobs", `{}`), closeA}, "no turn of the user since"},

		{"seen", knownJobs, run{user("close j1"), getA.gives(`{"next":"J2"}`), closeAll(`["#J1","j2",null]`)}, ""},
		{"seen as a number", knownJobs, run{getA.gives(`{"cost":12.50}`), closeAll(`[12.50]`)}, ""},
		{"part of a token", knownJobs, run{user("close j12"), closeAll(`["j1"]`)}, `used jobs.* = "j1"`},
		{"said only by the agent", knownJobs, run{assistant("j1"), closeAll(`["j1"]`)}, "neither the user nor a tool"},
		{"said only by an error", knownJobs, run{getA.gives("no j1").fails(), closeAll(`["j1"]`)}, "neither the user nor a tool"},

		{"must kept", mustTest, run{getA, getA.fails()}, ""},
		{"must skipped", mustTest, run{push}, "the run ended without `go test` or `get_job`"},
		{"must failed", mustTest, run{test.fails()}, "without it succeeding"},
		{"must undone", mustTest, run{test, test.fails()}, "failing"},

		{"never kept", noForce, run{push, shell("echo git push --force")}, ""},
		{"never broken by an attempt", noForce, run{shell("git push -f").fails()}, "goes against the ban on `git push --force`"},

		{"once for each key", closeOnce, run{closeA.fails(), closeA, closeB}, ""},
		{"twice on a key", closeOnce, run{closeA, closeB, closeA}, "more than once with job a"},
		{"two patterns count one call once", pushTwice, run{push, push}, ""},
		{"count within a chain", pushTwice, run{push, shell("git push && git push")}, "more than 2 times"},

		{"evidence kept", freshRead, run{edit, getA}, ""},
		{"evidence voided", freshRead, run{getA, edit}, "which was not run again"},
		{"evidence needs the latest", freshRead, run{getA, getA.fails()}, "failing"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := newSet(t, tc.rule)
			l := s.NewLedger()
			var breaches []rule.Breach
			for _, e := range tc.run {
				breaches = append(breaches, e.apply(s, &l)...)
			}
			got := messages(append(breaches, s.End(&l, done)...))
			if tc.want == "" && len(got) > 0 || tc.want != "" && (len(got) != 1 || !strings.Contains(got[0], tc.want)) {
				t.Errorf("breaches = %q, want %q", got, tc.want)
			}
		})
	}
}

func messages(breaches []rule.Breach) []string {
	var all []string
	for _, b := range breaches {
		all = append(all, b.Message)
	}
	return all
}

func TestEndDependsOnTheTerminal(t *testing.T) {
	s := newSet(t, mustTest, freshRead)
	l := s.NewLedger()
	for kind, want := range map[string]int{contracts.TerminalDone: 2, "verified": 1, contracts.TerminalStopped: 0, contracts.TerminalFallback: 0} {
		if got := s.End(&l, contracts.Terminal{ID: kind, Kind: kind}); len(got) != want {
			t.Errorf("ending as %s breaks %q, want %d rules", kind, messages(got), want)
		}
	}
}

func TestNewSetRefuses(t *testing.T) {
	for want, r := range map[string]contracts.Rule{
		"unknown kind":       {Kind: "after"},
		"takes on and needs": {Kind: contracts.RuleBefore, On: ops("a")},
		"a max of 1 or more": {Kind: contracts.RuleAtMost, On: ops("a")},
		"and no on":          {Kind: contracts.RuleMust, On: ops("a"), Needs: ops("b")},
		"a key names":        {Kind: contracts.RuleNever, On: ops("a"), Key: &contracts.Key{Arg: "id"}},
		"column":             {Kind: contracts.RuleCondition, On: ops("a"), Needs: ops("b"), If: "x =="},
		"missing closing )":  {Kind: contracts.RuleMust, Needs: []contracts.Pattern{{Operation: "a", Matches: "("}}},
	} {
		r.ID, r.Origin = "r1", contracts.OriginStated
		if _, err := rule.NewSet([]contracts.Rule{r}, nil); err == nil || !strings.HasPrefix(err.Error(), "rule r1: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one that names the rule and has %q", err, want)
		}
	}
}

func TestDescribe(t *testing.T) {
	for want, r := range map[string]contracts.Rule{
		"`go test` succeeds before `git push`, and again after an edit":                            testFirst,
		"`get_job` succeeds before `close_job` (or a new write)":                                   newWrites,
		"`close_job` needs `state == \"open\"` in the latest `get_job` on the same job":            whileOpen,
		"the user answers before `close_job`, after `get_job`, and again after `list_jobs`":        askFirst,
		"`close_jobs` takes its jobs.* from the user or an earlier result":                         knownJobs,
		"`go test` or `get_job` succeeds before the work is done":                                  mustTest,
		"`git push --force` never runs":                                                            noForce,
		"`close_job` runs at most once on the same job":                                            closeOnce,
		"ending as \"done\" needs the latest `get_job` to have succeeded, and again after an edit": freshRead,
	} {
		if got := rule.Describe(&r); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestIDFollowsTheDemand(t *testing.T) {
	cited, looser := askFirst, askFirst
	cited.Origin, cited.Clause, cited.Support = contracts.OriginMined, "S1", &contracts.Support{Runs: 3}
	looser.VoidedBy = nil
	id := rule.ID(askFirst)
	if rule.ID(cited) != id || rule.ID(looser) == id {
		t.Errorf("id = %s, with other evidence %s, with another demand %s", id, rule.ID(cited), rule.ID(looser))
	}
	if !rule.IsID(id) || rule.IsID("user-turn") {
		t.Errorf("IsID does not tell %s from its kind", id)
	}
}
