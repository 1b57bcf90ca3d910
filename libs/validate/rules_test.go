package validate_test

import (
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/validate"
)

var testFirst = contracts.Rule{Kind: contracts.RuleBefore, On: ops("git push"), Needs: ops("go test"), VoidedBy: ops("edit")}

func TestOperationsOfOneCallCountInOrder(t *testing.T) {
	expectProved(t, withRules(newMachine(shell("a", "echo x > a.go && go test && git push", "done")), testFirst), "r1")
	expect(t, withRules(newMachine(shell("a", "git push && go test", "done")), testFirst), "error rule-broken at a via a")
	expect(t, withRules(newMachine(shell("a", "git push && git push", "done")), contracts.Rule{Kind: contracts.RuleAtMost, On: ops("git push"), Max: 1}),
		"warning rule-broken at a via a")
}

func TestUnknownWorkIsNeitherProvedNorRefuted(t *testing.T) {
	once := contracts.Rule{Kind: contracts.RuleAtMost, On: ops("git push"), Max: 1}
	lasting := contracts.Rule{Kind: contracts.RuleBefore, On: ops("git push"), Needs: ops("go test")}
	around := func(middle contracts.State) *contracts.Machine {
		return withRules(newMachine(shell("a", "go test", "b if ok", "stopped"), middle, shell("c", "git push", "done")), testFirst, once, lasting)
	}
	expectProved(t, around(shell("b", "git tag v1", "c")), "r1", "r2", "r3")
	expectProved(t, around(shell("b", "git tag ${request}", "c if ok", "stopped")), "r3")
	expectProved(t, around(agent("b", "c")))
}

func TestOnlyAnAgentThatIsThereForItCanMeetARule(t *testing.T) {
	spec := withRules(newMachine(agent("a", "b"), shell("b", "git push", "done")), testFirst)
	expect(t, spec, "error rule-broken at b via a b")
	spec.States[0].Allow = []string{"go"}
	expectProved(t, spec)
}

func TestKeys(t *testing.T) {
	keyed := func(key contracts.Key, states ...contracts.State) *contracts.Machine {
		return withRules(newMachine(states...), contracts.Rule{Kind: contracts.RuleBefore, On: ops("put"), Needs: ops("get"), Key: &key})
	}
	id := contracts.Key{Arg: "id"}
	pick, get, put := model("pick", "text", "get"), tool("get", "text", "put if ok", "stopped"), tool("put", "text", "done")
	expectProved(t, keyed(id, pick, get, put), "r1")
	expectProved(t, keyed(id, pick, get, tool("put", "request", "done")))
	expectProved(t, keyed(contracts.Key{Arg: "id.to", Of: "id.from"}, pick, get, put))
	expectProved(t, keyed(id, pick, tool("get", "text", "again if ok", "stopped"), model("again", "text", "put"), put))
	expectProved(t, keyed(id, tool("get", "n", "put+n if ok", "stopped"), tool("put", "n", "done")))
}

func TestConditionNeedsAGuardThatImpliesIt(t *testing.T) {
	guarded := func(guard string) *contracts.Machine {
		return withRules(newMachine(tool("get", "", "put if "+guard, "stopped"), tool("put", "", "done")),
			contracts.Rule{Kind: contracts.RuleCondition, On: ops("put"), Needs: ops("get"), If: "field in ['new', 'open']"})
	}
	expectProved(t, guarded("ok and field == 'open'"), "r1")
	expectProved(t, guarded("ok and field != 'shut'"))
}

func TestUserTurn(t *testing.T) {
	turn := contracts.Rule{Kind: contracts.RuleUserTurn, On: ops("put"), VoidedBy: ops("get")}
	expectProved(t, withRules(newMachine(tool("get", "", "ask"), user("ask", "put"), tool("put", "", "done")), turn), "r1")
	expect(t, withRules(newMachine(user("ask", "get"), tool("get", "", "put"), tool("put", "", "done")), turn), "error rule-broken at put via ask get put")
}

func TestSeenNeedsAClosedVariable(t *testing.T) {
	spec := withRules(newMachine(model("pick", "text", "put"), tool("put", "text", "done")), contracts.Rule{Kind: contracts.RuleSeen, On: ops("put"), Arg: "id"})
	expectProved(t, spec)
	variable(spec, "text").Closed = true
	expectProved(t, spec, "r1")
	spec.States[0] = contracts.State{ID: "pick", Kind: contracts.StateProgram, Set: []contracts.Assignment{{Var: "text", To: "'made up'"}}, Edges: spec.States[0].Edges}
	expectProved(t, spec)
}

func TestRuleOnNewWritesIsNotProvedPastOne(t *testing.T) {
	expectProved(t, withRules(newMachine(tool("delete_job", "", "done")), contracts.Rule{Kind: contracts.RuleUserTurn, On: ops("put"), OnNewWrites: true}))
}

func TestWarnings(t *testing.T) {
	spec := withRules(newMachine(shell("a", "git push", "done")), testFirst, contracts.Rule{Kind: contracts.RuleNever, On: ops("rm")})
	spec.Rules[0].ID, spec.Rules[0].Origin = "r2", contracts.OriginMined
	expect(t, spec, "warning duplicate-id", "warning rule-broken at a via a")
	expect(t, newMachine(tool("a", "", "done if field > 1", "stopped")), "warning guard-can-fail at a via a")
}

func TestUpdateKeepsStatedRules(t *testing.T) {
	parent := withRules(newMachine(agent("a", "done")), testFirst, verified)
	parent.Rules[1].Origin = contracts.OriginMined
	for name, tc := range map[string]struct {
		change func(*contracts.Rule)
		lost   int
	}{
		"renamed":  {func(r *contracts.Rule) { r.ID, r.Support = "other", &contracts.Support{Runs: 9} }, 0},
		"weakened": {func(r *contracts.Rule) { r.VoidedBy = nil }, 1},
		"demoted":  {func(r *contracts.Rule) { r.Origin = contracts.OriginMined }, 1},
	} {
		candidate := withRules(newMachine(agent("a", "done")), testFirst)
		tc.change(&candidate.Rules[0])
		if findings := validate.Update(parent, candidate); len(findings) != tc.lost || tc.lost > 0 && findings[0].Code != "stated-rule-lost" {
			t.Errorf("%s: findings = %+v", name, findings)
		}
	}
}
