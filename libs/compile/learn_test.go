package compile_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/validate"
)

func TestMinedRules(t *testing.T) {
	m := build(t, source(fleetText, ""), many(20, fleetRun)...)
	good := fleetRun(101)
	wrongPhase := good.Events[atLookup]
	wrongPhase.Result = strings.Replace(wrongPhase.Result, "active", "retired", 1)
	newWrite := call("update_node_label", `{'node_id':'node-9201'}`, "ok")
	for name, c := range map[string]struct {
		run  *contracts.Trace
		want []contracts.RuleKind
	}{
		"unseen good run":        {good, nil},
		"extra reads and chat":   {edited(good, atLookup, atLookup, sh("ls", ""), agent("One moment."), good.Events[atLookup]), nil},
		"no sign-in":             {edited(good, atSignIn, atSignIn+1), []contracts.RuleKind{"before", "must", "seen"}},
		"no look-up":             {edited(good, atLookup, atLookup+1), []contracts.RuleKind{"before", "condition"}},
		"look-up of another":     {edited(good, atLookup, atLookup+1, call("get_node", `{'node_id':'node-9201'}`, `{'phase':'active'}`)), []contracts.RuleKind{"before", "condition"}},
		"wrong phase":            {edited(good, atLookup, atLookup+1, wrongPhase), []contracts.RuleKind{"condition"}},
		"no question":            {edited(good, atAsk, atWrite), []contracts.RuleKind{"user_turn"}},
		"question, no answer":    {edited(good, atWrite, atWrite, agent("Are you sure?")), []contracts.RuleKind{"user_turn"}},
		"a check after a yes":    {edited(good, atWrite, atWrite, good.Events[atLookup]), nil},
		"a look-up after chat":   {edited(good, atAsk, atWrite, agent("Anything else?"), user("No."), good.Events[atLookup]), []contracts.RuleKind{"user_turn"}},
		"made-up id":             {edited(good, atWrite, atWrite+1, call("update_node_drain", `{'node_id':'node-1'}`, "ok")), []contracts.RuleKind{"before", "condition", "seen"}},
		"a write no run has had": {edited(good, atWrite, atWrite+1, newWrite), []contracts.RuleKind{"before"}},
	} {
		if got := broken(m, c.run); !slices.Equal(got, c.want) {
			t.Errorf("%s: breaks %v, want %v", name, got, c.want)
		}
	}
}

func TestGraphDoesTheWork(t *testing.T) {
	m := build(t, source(fleetText, ""), many(20, fleetRun)...)
	if agents := states(m, contracts.StateAgent); len(agents) > 0 {
		t.Errorf("the graph leans on the agent state %s", agents[0].ID)
	}
	for i := 100; i < 106; i++ {
		if err := replay.Drive(m, fleetRun(i)); err != nil {
			t.Errorf("run %d: %v", i, err)
		}
	}
	check := validate.Machine(m.Spec)
	for _, r := range m.Spec.Rules {
		if r.Kind != contracts.RuleSeen && !slices.Contains(check.Proved, r.ID) {
			t.Errorf("rule %s is not proved on the graph", r.ID)
		}
	}
	good := fleetRun(101)
	wrongPhase := good.Events[atLookup]
	wrongPhase.Result = strings.Replace(wrongPhase.Result, "active", "retired", 1)
	for name, bad := range map[string]*contracts.Trace{
		"no sign-in":  edited(good, atSignIn, atSignIn+1),
		"no look-up":  edited(good, atLookup, atLookup+1),
		"wrong phase": edited(good, atLookup, atLookup+1, wrongPhase),
	} {
		if replay.Drive(m, bad) == nil {
			t.Errorf("%s: the graph made the write all the same", name)
		}
	}
}

func TestDataFlow(t *testing.T) {
	m := build(t, source(fleetText, ""), many(20, fleetRun)...)
	for _, s := range states(m, contracts.StateModel) {
		if slices.Contains(s.Writes, "operator_id") {
			t.Errorf("state %s asks a model for what the sign-in gave", s.ID)
		}
	}
	for _, s := range states(m, contracts.StateTool) {
		if strings.HasPrefix(s.Call.Tool, "find_") && s.Call.Binds["operator_id"] != "result" {
			t.Errorf("state %s binds %v, and not the operator's id", s.ID, s.Call.Binds)
		}
	}
	if among := m.Variable("node_id").Among; !slices.Contains(among, contracts.Field{Operation: "list_nodes", Path: "nodes.*"}) {
		t.Errorf("node_id is chosen among %v, and not the listed nodes", among)
	}
}

func TestNoiseIsTolerated(t *testing.T) {
	careless := func(i int) *contracts.Trace { return edited(fleetRun(i), atLookup, atLookup+1) }
	few := build(t, source(fleetText, ""), append(many(20, fleetRun), careless(50))...)
	if got := broken(few, careless(101)); !slices.Contains(got, contracts.RuleBefore) {
		t.Errorf("one careless run in 21 undid the rule: %v", got)
	}
	if half := build(t, source(fleetText, ""), append(many(10, fleetRun), many(10, careless)...)...); broken(half, careless(101)) != nil {
		t.Error("a rule that half the good runs break was mined")
	}
	if thin := build(t, source(fleetText, ""), many(2, fleetRun)...); len(thin.Spec.Rules) > 0 {
		t.Errorf("two runs gave the rules %+v", thin.Spec.Rules)
	}
}

func TestWhatTeachesNothing(t *testing.T) {
	s := source(fleetText, "rules:\n  add:\n    - {kind: never, on: [wipe_disk]}\n")
	for name, spoil := range map[string]func(*contracts.Trace){
		"a failed run":            func(t *contracts.Trace) { t.Outcome = contracts.OutcomeFailure },
		"a use of another skill":  func(t *contracts.Trace) { t.Skill = "other" },
		"a run against the text":  func(t *contracts.Trace) { t.Events = append(t.Events, call("wipe_disk", `{}`, "ok")) },
		"a run that was directed": func(t *contracts.Trace) { t.Events[atLookup].Driven = true },
	} {
		runs := many(20, fleetRun)
		for _, r := range runs {
			spoil(r)
		}
		if rules := build(t, s, runs...).Spec.Rules; len(rules) != 1 {
			t.Errorf("%s supports a mined rule: %+v", name, rules[1])
		}
	}
}

func TestOrderAndGroupingDoNotMatter(t *testing.T) {
	d := draft(t, source(fleetText, ""))
	runs := append(many(40, fleetRun), edited(fleetRun(50), atLookup, atLookup+1), edited(fleetRun(51), atAsk, atWrite))
	encode := func(s *compile.Summary) []byte {
		spec, err := d.Machine(s)
		if err != nil {
			t.Fatal(err)
		}
		data, err := contracts.Marshal([]any{s, spec})
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	want := encode(summarize(d, runs))
	for seed := range uint64(10) {
		r := rand.New(rand.NewPCG(seed, 0))
		r.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
		merged := compile.NewSummary()
		for part := range slices.Chunk(runs, 1+r.IntN(9)) {
			data, err := contracts.Marshal(summarize(d, part))
			stored := compile.NewSummary()
			if err != nil || json.Unmarshal(data, stored) != nil {
				t.Fatalf("the summary does not survive JSON: %v", err)
			}
			merged.Merge(stored)
		}
		if !bytes.Equal(encode(merged), want) {
			t.Fatalf("seed %d gives another summary or machine", seed)
		}
	}
}

func TestMoreOfTheSameChangesNothing(t *testing.T) {
	d := draft(t, source(fleetText, ""))
	var sizes []int
	var behaviours []contracts.Digest
	for _, n := range []int{200, 1000} {
		summary := summarize(d, many(n, fleetRun))
		data, _ := contracts.Marshal(summary)
		spec, _ := d.Machine(summary)
		sizes, behaviours = append(sizes, len(data)), append(behaviours, machine.Behaviour(spec))
	}
	if sizes[1] > sizes[0]*11/10 {
		t.Errorf("the summary grew from %d to %d bytes", sizes[0], sizes[1])
	}
	if behaviours[0] != behaviours[1] {
		t.Error("the machine changed")
	}
}

func TestNoValueOfATaskIsLearned(t *testing.T) {
	// Runs of one task make each of its values look constant.
	oneTask := many(30, func(i int) *contracts.Trace { return edited(fleetRun(1), 0, 0, user(fmt.Sprint("hello ", i))) })
	for _, runs := range [][]*contracts.Trace{oneTask, many(30, fleetRun)} {
		spec := build(t, source(fleetText, ""), runs...).Spec
		for i := range spec.Rules {
			spec.Rules[i].Support = nil
		}
		data, _ := contracts.Marshal(spec)
		if found := regexp.MustCompile(`op_7|node-\d|B3\d\d|"555|north|large`).Find(data); found != nil {
			t.Errorf("the machine holds %s", found)
		}
	}
}

func TestEffectsFromTraces(t *testing.T) {
	names := map[string]string{"list_nodes": "alpha", "update_node_drain": "beta", "delete_node": "beta"}
	m := build(t, source(fleetText, "tools: {get_node: Write}"), many(10, func(i int) *contracts.Trace {
		r := fleetRun(i)
		for j, e := range r.Events {
			if name, ok := names[e.Name]; ok {
				r.Events[j].Name = name
			}
		}
		return r
	})...)
	for _, want := range []contracts.Operation{
		{Name: "alpha", Effect: "read", Reason: "in the traces, its results supply later calls and show no change"},
		{Name: "beta", Effect: "write", Reason: "in the traces, its result shows a record changed"},
		{Name: "get_node", Effect: "write", Reason: "skillwright.yaml says so"},
	} {
		if !slices.ContainsFunc(m.Spec.Operations, func(op contracts.Operation) bool { want.Schema = op.Schema; return op == want }) {
			t.Errorf("operations = %+v, want %+v among them", m.Spec.Operations, want)
		}
	}
}

func canaryRun(i int) *contracts.Trace {
	next := call("promote_canary", `{}`, "ok")
	if i%2 == 0 {
		next = call("rollback_canary", `{}`, "ok")
	}
	return run(user(fmt.Sprint("canary ", i)), call("get_health", `{}`, fmt.Sprintf(`{'errors':%d,'took':%d}`, (1-i%2)*(i+3), i+1)), next)
}

func TestAGuardIsLearnedBeforeAJudge(t *testing.T) {
	steps := "1. Call `get_health`.\n2. If it shows errors, call `rollback_canary`.\n3. If it shows none, call `promote_canary`.\n"
	for name, text := range map[string]string{"tools": fleetText, "steps": steps} {
		m := build(t, source(text, ""), many(10, canaryRun)...)
		c, effect, err := m.Start(map[string]any{"request": "go"})
		if err == nil {
			_, effect, err = m.Step(c, machine.Event{Result: operation.Result{Text: `{"errors": 77}`}})
		}
		if err != nil || effect.Call == nil || effect.Call.Tool != "rollback_canary" {
			t.Errorf("%s: errors lead to state %s (%v), want the rollback with no judge between", name, effect.ID, err)
		}
	}
}

func TestLoopsAreBounded(t *testing.T) {
	long := fleetRun(1)
	for range 60 {
		long = edited(long, atLookup, atLookup, long.Events[atLookup])
	}
	short, extended := build(t, source(fleetText, ""), many(20, fleetRun)...), build(t, source(fleetText, ""), append(many(20, fleetRun), long)...)
	if err := replay.Drive(short, long); err == nil || !strings.Contains(err.Error(), "fell back") {
		t.Errorf("driving past the learned bound gave %v, want the fallback", err)
	}
	if v := replay.Trace(short, long); !v.Fits || !v.Conforms {
		t.Errorf("a learned bound was applied in following: %+v", v)
	}
	if err := replay.Drive(extended, long); err != nil {
		t.Errorf("the bound did not grow: %v", err)
	}
}

func TestANewOperationIsLearnedBetweenSteps(t *testing.T) {
	s := source("1. Run `go test ./...`.\n2. Push with `git push`.\n", "")
	good := run(sh("go test ./...", "ok"), sh("git tag v9.9.9", ""), sh("git push", ""))
	if v := replay.Trace(build(t, s), good); !v.Conforms || v.Fits {
		t.Fatalf("before learning: %+v, want it to conform and not fit", v)
	}
	m := build(t, s, good)
	if v := replay.Trace(m, good); !v.Fits {
		t.Errorf("after learning: %+v", v.Misfit)
	}
	if v := replay.Trace(m, edited(good, 1, 2)); !v.Fits || !v.Conforms {
		t.Errorf("the new operation became a duty: %+v", v)
	}
	if err := replay.Drive(m, good); err != nil {
		t.Error(err)
	}
	good.Outcome = contracts.OutcomeUnknown
	if replay.Trace(build(t, s, good), good).Fits {
		t.Error("one run of unknown outcome added a state")
	}
}

// TestLearningPassesItsOwnGate adds random runs one at a time, as publishing does.
func TestLearningPassesItsOwnGate(t *testing.T) {
	texts := []string{fleetText, "1. Call `get_node`.\n2. Think it over.\n", "1. Run `make test`.\n2. If asked, run `git push`.\n"}
	extras := []contracts.Event{
		sh("make test", "ok"), sh("make test", "Error: 1 failed"), sh("git push", ""), sh("./once.sh", ""), call("Edit", `{'file_path':'a.go'}`, "ok"),
		call("send_page", `{'to':'x'}`, "ok"), call("get_zone", `{}`, "Error: down"), call("get_zone", `{}`, "north"), user("And?"),
	}
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 1))
		d, summary := draft(t, source(texts[seed%3], "")), compile.NewSummary()
		var archive []*contracts.Trace
		var parent *machine.Machine
		for i := range 25 {
			spec, err := d.Machine(summary)
			if err != nil {
				t.Fatal(err)
			}
			if f := contracts.FirstError(validate.Machine(spec).Findings); f != nil {
				t.Fatalf("seed %d, run %d: %+v", seed, i, f)
			}
			candidate, _ := machine.New(spec)
			var gate replay.Gate
			for _, old := range archive {
				before, after := replay.Trace(parent, old), replay.Trace(candidate, old)
				gate.Add("", &before, &after)
			}
			if err := gate.Err(); err != nil {
				t.Fatalf("seed %d, run %d: %v", seed, i, err)
			}
			next := edited(fleetRun(i), 2, 2, extras[0])
			for range r.IntN(3) {
				at := 1 + r.IntN(len(next.Events)-1)
				next = edited(next, at, at+r.IntN(2), extras[r.IntN(len(extras))])
			}
			if next.ID = fmt.Sprint(i); r.IntN(2) == 0 {
				next.Outcome = contracts.OutcomeUnknown
			}
			d.Summarize(next, summary)
			parent, archive = candidate, append(archive, next)
		}
	}
}
