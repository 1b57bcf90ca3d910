package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/engine"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/tools"
)

// A world is a scripted model, user and set of tools.
type world struct {
	// replies are the model's, in order. "$ command" is a call of the shell, "@tool args" of another tool, and "!" a refusal by its server.
	replies  []string
	requests []*model.Request
	answers  []string
	// results maps a command, or another tool's name, to its results in order. "FAIL" is a failure and "LOST" a broken connection.
	results map[string][]string
	calls   []string
}

func (w *world) Complete(_ context.Context, r *model.Request) (*model.Reply, error) {
	w.requests = append(w.requests, r)
	if len(w.replies) == 0 {
		return nil, &model.Error{Kind: model.Refused}
	}
	text := w.replies[0]
	w.replies = w.replies[1:]
	reply := &model.Reply{Usage: contracts.Usage{InputTokens: 10, OutputTokens: 1}}
	switch tool, args, _ := strings.Cut(text, " "); text[0] {
	case '!':
		return nil, &model.Error{Kind: model.Refused}
	case '$':
		reply.Calls = []model.Call{{ID: "c", Name: "shell", Args: jsontext.Value(fmt.Sprintf(`{"command":%q}`, args))}}
	case '@':
		reply.Calls = []model.Call{{ID: "c", Name: tool[1:], Args: jsontext.Value(args)}}
	default:
		reply.Text = text
	}
	return reply, nil
}

var toolList = []tools.Tool{
	{Name: "edit", Effect: contracts.EffectWrite},
	{Name: "get_node", Effect: contracts.EffectRead},
	{Name: "get_ticket", Effect: contracts.EffectUnknown},
	{Name: "read", Effect: contracts.EffectRead, Local: true},
	{Name: "set_label", Effect: contracts.EffectWrite, Idempotent: true},
	{Name: "shell", Effect: contracts.EffectUnknown},
	{Name: "write", Effect: contracts.EffectWrite, Local: true},
}

func (w *world) List() []tools.Tool { return toolList }

func (w *world) Find(name string) (tools.Tool, bool) {
	i := slices.IndexFunc(toolList, func(t tools.Tool) bool { return t.Name == name })
	return toolList[max(i, 0)], i >= 0
}

func (w *world) Call(_ context.Context, name string, args jsontext.Value) (operation.Result, error) {
	if name == "shell" {
		name = gjson.GetBytes(args, "command").Str
	}
	w.calls = append(w.calls, name)
	result := "ok"
	if queued := w.results[name]; len(queued) > 0 {
		result, w.results[name] = queued[0], queued[1:]
	}
	if result == "LOST" {
		return operation.Result{}, errors.New("connection lost")
	}
	return operation.Result{Text: result, Failed: result == "FAIL"}, nil
}

// run carries a machine out. It also checks that the outcomes alone give the same run again.
func (w *world) run(t *testing.T, m *machine.Machine, limits contracts.Limits) (*engine.Run, error) {
	t.Helper()
	spec := engine.Spec{Machine: m, Inputs: map[string]any{"request": "Go."}, Limits: limits}
	r, again := must(engine.Start(spec)), must(engine.Start(spec))
	p := &engine.Performer{Model: w, Tools: w}
	for task := r.Next(); task.Kind != engine.Done; task = r.Next() {
		var o contracts.StepOutcome
		if task.Kind == engine.AskUser {
			o.Text, w.answers = w.answers[0], w.answers[1:]
		} else if outcome, err := p.Perform(t.Context(), r); err != nil {
			return r, err
		} else {
			o = outcome
		}
		r.Apply(o)
		again.Apply(*must(roundTrip(o)))
	}
	if diff := cmp.Diff([]any{r.Status(), r.Trace("")}, []any{again.Status(), again.Trace("")}); diff != "" {
		t.Errorf("the outcomes give another run: %s", diff)
	}
	return r, nil
}

func roundTrip(o contracts.StepOutcome) (*contracts.StepOutcome, error) {
	return contracts.Decode[contracts.StepOutcome](must(contracts.Marshal(o)), "")
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func compiled(text string) *machine.Machine {
	draft := must(compile.NewDraft(&contracts.Source{Bundle: contracts.Bundle{Folder: "s", Entry: "SKILL.md", Files: []contracts.File{{Path: "SKILL.md", Data: []byte(text)}}}}))
	return must(machine.New(must(draft.Machine(compile.NewSummary()))))
}

const ship = "1. Run `go test`.\n2. Ask the user for confirmation.\n3. Tag it with `git tag <version>`.\n4. Run `git push`.\n"

func expect(t *testing.T, w *world, r *engine.Run, terminal string, succeeded bool, calls ...string) {
	t.Helper()
	if s := r.Status(); s.Terminal != terminal || s.Succeeded != succeeded || !slices.Equal(w.calls, calls) {
		t.Errorf("ended at %q, succeeded %v (%s), after %q; want %q, %v, %q", s.Terminal, s.Succeeded, s.Reason, w.calls, terminal, succeeded, calls)
	}
}

var confirmAndTag = []string{`{"message":"Ship v1?"}`, `{"answer":"yes"}`, `{"command":"git tag v1"}`}

func TestARunLeavesATraceThatConforms(t *testing.T) {
	m, w := compiled(ship), &world{replies: confirmAndTag, answers: []string{"Yes. password=" + "hunter2-hunter2"}}
	r := must(w.run(t, m, contracts.Limits{}))
	expect(t, w, r, "done", true, "go test", "git tag v1", "git push")
	trace := r.Trace("id")
	if v := replay.Trace(m, trace); !v.Conforms || !v.Fits || !trace.Events[1].Driven || trace.Usage.InputTokens != 30 {
		t.Errorf("verdict %+v of %+v", v, trace)
	}
	if strings.Contains(string(must(contracts.Marshal(trace))), "hunter2") {
		t.Error("the trace holds a secret")
	}
	asking, weighing, tagging := w.requests[0], w.requests[1], w.requests[2]
	history, _, _ := strings.Cut(asking.Messages[0].Text, "\n\n# ")
	if tagging.System != asking.System || !strings.HasPrefix(tagging.Messages[0].Text, history) {
		t.Error("a later request does not begin as the first")
	}
	if prompt := weighing.Messages[0].Text; strings.Contains(prompt, "go test") || !strings.Contains(prompt, "Ship v1?") || !strings.Contains(prompt, "Yes.") {
		t.Errorf("to weigh an answer takes the question and no more, but the prompt is:\n%s", prompt)
	}
}

func TestAnAgentStateIsHeldToTheRulesAndToItsStep(t *testing.T) {
	w := &world{
		results: map[string][]string{"go test": {"FAIL"}},
		replies: []string{"$ git push", "$ sed -i s/a/b/ a.go", "$ go test", "$ git push", "Mended."},
	}
	r := must(w.run(t, compiled("1. Run `go test`.\n2. Run `git push`.\n"), contracts.Limits{}))
	expect(t, w, r, "done", true, "go test", "sed -i s/a/b/ a.go", "go test", "go test", "git push")
	last := w.requests[4].Messages
	if !strings.Contains(last[2].Text, "had failed") || !strings.Contains(last[8].Text, "not part of this step") {
		t.Errorf("the agent was told %q and %q", last[2].Text, last[8].Text)
	}
}

func TestAnAgentThatRepeatsAFailureIsStopped(t *testing.T) {
	w := &world{results: map[string][]string{"ls": slices.Repeat([]string{"FAIL"}, 9)}, replies: slices.Repeat([]string{"$ ls"}, 9)}
	// Three times in its state, and three in the fallback.
	expect(t, w, must(w.run(t, compiled("Look around."), contracts.Limits{})), "", false, slices.Repeat([]string{"ls"}, 6)...)
}

func TestAnEditThatIsAskedForAgainEndsTheState(t *testing.T) {
	w := &world{replies: slices.Repeat([]string{`@edit {"file_path":"a"}`}, 9)}
	expect(t, w, must(w.run(t, compiled("Look around."), contracts.Limits{})), "done", true, "edit")
}

func TestABadReplyIsRepaired(t *testing.T) {
	w := &world{replies: slices.Insert(slices.Clone(confirmAndTag), 1, `{"answer":"perhaps"}`), answers: []string{"Yes."}}
	expect(t, w, must(w.run(t, compiled(ship), contracts.Limits{})), "done", true, "go test", "git tag v1", "git push")
}

func TestACommandIsNotRunWithItsPlaceholder(t *testing.T) {
	replies := slices.Concat(confirmAndTag[:2], []string{`{"command":"git tag <version>"}`, `{"version":"v1; ls"}`, `{"version":"v1"}`})
	w := &world{replies: replies, answers: []string{"Yes."}}
	expect(t, w, must(w.run(t, compiled(ship), contracts.Limits{})), "done", true, "go test", "git tag v1", "git push")
}

func TestTheFallbackObeysTheRules(t *testing.T) {
	w := &world{answers: []string{"Yes."}, replies: []string{
		"!", "$ git tag v1", `@ask_user {"message":"Ship?"}`, "$ git tag v1", "All done.", "$ git push", "Shipped.",
	}}
	r := must(w.run(t, compiled(ship), contracts.Limits{}))
	expect(t, w, r, "fallback", true, "go test", "git tag v1", "git push")
	var actions []contracts.Action
	for _, i := range r.Trace("").Interventions {
		actions = append(actions, i.Action)
	}
	if !slices.Equal(actions, []contracts.Action{contracts.ActionRefusedCall, contracts.ActionRefusedStop}) {
		t.Errorf("interventions = %v", actions)
	}

	w = &world{replies: []string{"!", "Done.", "Done.", "Done."}}
	expect(t, w, must(w.run(t, compiled(ship), contracts.Limits{})), "fallback", false, "go test")
}

func TestAnOutageIsNoAbstention(t *testing.T) {
	// An unsure judge would have ended the run as stopped.
	w := &world{replies: confirmAndTag[:1], answers: []string{"Yes."}}
	r := must(w.run(t, compiled(ship), contracts.Limits{}))
	if expect(t, w, r, "", false, "go test"); r.Trace("").Outcome != contracts.OutcomeFailure {
		t.Error("the trace is not that of a failure")
	}
}

func TestAFallbackThatNoRuleConfirmsIsNoSuccess(t *testing.T) {
	w := &world{replies: []string{"!", "Done."}}
	expect(t, w, must(w.run(t, compiled("Look around."), contracts.Limits{})), "fallback", false)
}

func TestAQuestionWithChoicesStandsUntilOneIsGiven(t *testing.T) {
	m := must(machine.New(&contracts.Machine{
		Initial: "ask", Fallback: "fallback",
		Variables: []contracts.Variable{{Name: "size", Type: contracts.TypeString, Enum: []string{"small", "large"}}},
		States: []contracts.State{
			{ID: "ask", Kind: contracts.StateUser, Prompt: "Which?", Writes: []string{"size"}, Edges: []contracts.Edge{{To: "done"}}},
			{ID: "done", Kind: contracts.StateEnd, Terminal: "done"},
			{ID: "fallback", Kind: contracts.StateEnd, Terminal: "fallback"},
		},
		Terminals: []contracts.Terminal{{ID: "done", Kind: contracts.TerminalDone, Output: []string{"size"}}, {ID: "fallback", Kind: contracts.TerminalFallback}},
	}))
	r := must(engine.Start(engine.Spec{Machine: m}))
	if r.Apply(contracts.StepOutcome{Text: "lrage"}); r.Next().Question != "Which? (small, large)" {
		t.Fatalf("the task is %+v", r.Next())
	}
	if r.Apply(contracts.StepOutcome{Text: " Large"}); r.Status().Output["size"] != "large" {
		t.Errorf("the status is %+v", r.Status())
	}
}

func TestLimits(t *testing.T) {
	for want, limits := range map[string]contracts.Limits{"9 steps": {Steps: 9}, "30 tokens": {Tokens: 30}} {
		w := &world{replies: slices.Repeat([]string{"$ ls"}, 40)}
		if s := must(w.run(t, compiled("Look around."), limits)).Status(); s.Terminal != "" || !strings.HasSuffix(s.Reason, want) || len(w.calls) > 5 {
			t.Errorf("%s: %+v after %d calls", want, s, len(w.calls))
		}
	}
	r := must(engine.Start(engine.Spec{Machine: compiled(ship), Inputs: map[string]any{"request": ""}, Limits: contracts.Limits{Millis: 50}}))
	if r.Apply(contracts.StepOutcome{Millis: 50}); r.Next().Kind != engine.Done {
		t.Error("the run went on past its time")
	}
}

func TestOnlyWhatIsSafeIsTriedAgain(t *testing.T) {
	for reply, repeatable := range map[string]bool{
		"$ go test": true, "$ git status && ls": true, "@get_node {}": true, "@set_label {}": true,
		"$ git push": false, "$ ./get.sh": false, "$ ./ci-deploy.sh": false, "$ make check": false,
		"$ find . -delete": false, "$ echo a >> b": false, "@get_ticket {}": false,
	} {
		t.Run(reply, func(t *testing.T) {
			t.Parallel()
			name := strings.TrimSuffix(strings.TrimLeft(reply, "$@ "), " {}")
			w := &world{replies: []string{reply, "Done."}, results: map[string][]string{name: {"LOST"}}}
			_, err := w.run(t, compiled("Look around."), contracts.Limits{})
			if repeatable && (err != nil || len(w.calls) != 2) || !repeatable && (!errors.Is(err, engine.ErrOutcomeUnknown) || len(w.calls) != 1) {
				t.Errorf("%d calls, and the error %v", len(w.calls), err)
			}
		})
	}
}

func TestAModelIsOfferedOnlyEarlierValues(t *testing.T) {
	m := must(machine.New(must(machine.Decode([]byte(`{
	"format": "skillwright.machine/1", "name": "pick", "initial": "list", "fallback": "out", "rules": [],
	"variables": [{"name": "id", "type": "string", "closed": true, "among": [{"operation": "get_node", "path": "peers.*"}]}, {"name": "label", "type": "string"}],
	"states": [
		{"id": "list", "kind": "tool", "call": {"tool": "get_node", "operation": "get_node"}, "edges": [{"to": "pick"}]},
		{"id": "pick", "kind": "model", "writes": ["id"], "edges": [{"to": "name"}]},
		{"id": "name", "kind": "program", "set": [{"var": "label", "to": "'peer ' + id"}], "edges": [{"to": "done"}]},
		{"id": "done", "kind": "end", "terminal": "done"}, {"id": "out", "kind": "end", "terminal": "out"}],
	"terminals": [{"id": "done", "kind": "done", "output": ["label"]}, {"id": "out", "kind": "fallback"}]}`)))))
	w := &world{results: map[string][]string{"get_node": {`{"peers":["n1",22]}`}}, replies: []string{`{"id":"n3"}`, `{"id":"22"}`}}
	r := must(w.run(t, m, contracts.Limits{}))
	if offered := gjson.GetBytes(w.requests[0].Schema, "properties.id.enum").Raw; offered != `["n1","22"]` || r.Status().Output["label"] != "peer 22" {
		t.Errorf("offered %s, and gave out %v", offered, r.Status().Output)
	}
}

func TestCheckNamesWhatIsMissing(t *testing.T) {
	for want, text := range map[string]string{"--model": ship, "--mcp": "1. Call `mcp__x__send_page`.\n"} {
		if err := (&engine.Performer{Tools: new(world)}).Check(compiled(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want it to name %s", err, want)
		}
	}
}
