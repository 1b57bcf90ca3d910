package compile_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/replay"
)

const shipText = "1. Run `go test ./...`.\n2. Push with `git push`.\n"

func TestAddedRules(t *testing.T) {
	const config = `rules:
  add:
    - kind: before
      on: [git push]
      needs: [go vet ./...]
      because: Vet first.
    - {kind: never, on: [git push --force]}
    - {kind: At-Most, on: [git push], max: 1}
`
	for name, text := range map[string]string{"clean": config, "as Windows saves it": "\ufeff" + strings.ReplaceAll(config, "\n", "\r\n")} {
		m := build(t, source(shipText, text))
		good := run(sh("go test ./...", "ok"), sh("go vet ./...", ""), sh("git push", ""))
		if v := replay.Trace(m, good); !v.Conforms || !v.Fits {
			t.Errorf("%s: %+v", name, v)
		}
		if err := replay.Drive(m, good); err != nil {
			t.Errorf("%s: the graph does not vet: %v", name, err)
		}
		findings := replay.Trace(m, edited(good, 1, 2)).Findings
		if len(findings) != 1 || findings[0].File != contracts.ConfigFile || findings[0].Line != 3 || findings[0].Quote != "Vet first." {
			t.Errorf("%s: findings = %+v, want one that quotes line 3", name, findings)
		}
		if got := broken(m, edited(good, 3, 3, sh("git push -f", ""))); !slices.Equal(got, []contracts.RuleKind{"at_most", "never"}) {
			t.Errorf("%s: a second, forced push breaks %v", name, got)
		}
	}
}

func TestPinnedRuleIsStated(t *testing.T) {
	m := build(t, source(fleetText, `rules:
  add:
    - {kind: condition, on: [update_node_drain], needs: [get_node], key: node_id, if: 'phase == "active"'}
  off: [mined]
`), many(20, fleetRun)...)
	v := replay.Trace(m, edited(fleetRun(101), atLookup, atLookup+1))
	if len(m.Spec.Rules) != 1 || !v.BreaksStated() {
		t.Errorf("rules = %+v, and findings = %+v", m.Spec.Rules, v.Findings)
	}
	if err := replay.Drive(m, fleetRun(101)); err != nil {
		t.Error(err)
	}
}

func TestRulesTurnedOff(t *testing.T) {
	untested := run(sh("git push", ""))
	m := build(t, source(shipText, ""))
	var ids []string
	for _, r := range m.Spec.Rules {
		if r.Step == "step1" {
			ids = append(ids, r.ID)
		}
	}
	if replay.Trace(m, untested).Conforms {
		t.Fatal("the run conforms with the rules on")
	}
	for _, off := range []string{"step1", m.Spec.Steps[0].Clause, strings.Join(ids, ", ")} {
		if v := replay.Trace(build(t, source(shipText, "rules: {off: ["+off+"]}")), untested); !v.Conforms {
			t.Errorf("off: [%s] leaves %+v", off, v.Findings)
		}
	}
}

func TestInputsFeedArguments(t *testing.T) {
	tool := contracts.Tool{Name: "send_page", Params: []contracts.Param{{Name: "team", Type: contracts.TypeString, Required: true}}}
	m := build(t, source("1. Call `send_page`.\n", "inputs: {team: Who is on call}", tool))
	_, effect, err := m.Start(map[string]any{"request": "page them", "team": "storage"})
	if err != nil || effect.Args != `{"team":"storage"}` {
		t.Errorf("first effect has the arguments %s (%v)", effect.Args, err)
	}
}

func TestBadConfig(t *testing.T) {
	for config, want := range map[string]string{
		"rulez: {}":                       "skillwright.yaml:1: field rulez not found",
		"\n\ntools: {deploy: maybe}":      `skillwright.yaml:3: the effect of "deploy" is "maybe"`,
		"inputs: {ok: x}":                 `skillwright.yaml:1: an input cannot be named "ok"`,
		"rules:\n add:\n  - kind: before": "skillwright.yaml:3: ",
		"rules: {add: [{kind: soon}]}":    `unknown kind "soon"`,
		"rules: {add: [{kind: never, on: [a_b], voided_by: [edit]}]}": "voided_by belongs",
		"rules: {off: [step9]}": `skillwright.yaml:1: "step9" is not the id`,
		"rules:\n\t- x":         "skillwright.yaml:2: ",
		"rules: {add: [{kind: condition, on: [a_b], needs: [c_d], if: 'x ='}]}": "column",
	} {
		if _, err := compile.NewDraft(source(shipText, config)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error = %v, want %q in it", config, err, want)
		}
	}
	if _, err := compile.NewDraft(source(shipText, "# nothing yet\n")); err != nil {
		t.Errorf("an empty file: %v", err)
	}
}
