package engine_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/program"
)

// desk returns a machine that runs a program, and then labels nodes for as long as its judge wants.
func desk(t *testing.T, source string) *machine.Machine {
	t.Helper()
	ops := []contracts.Operation{{Name: "get_node", Effect: contracts.EffectRead}, {Name: "set_label", Effect: contracts.EffectWrite}}
	job := program.Job{Tools: []string{"get_node"}, Operations: ops, Contract: contracts.Contract{
		Name: "fetch", Effects: []contracts.ToolEffect{{Tool: "get_node", Effect: contracts.EffectRead}},
	}}
	to := func(id string) []contracts.Edge { return []contracts.Edge{{To: id}} }
	call := func(tool, arg string) *contracts.Call {
		return &contracts.Call{Tool: tool, Operation: tool, Args: map[string]contracts.Arg{arg: {Var: arg}}}
	}
	return must(machine.New(&contracts.Machine{
		Initial: "fetch", Fallback: "fallback", Operations: ops,
		// With no examples, this certifies any source at all.
		Programs: []contracts.Program{*must(job.Validate(t.Context(), source, contracts.ProgramScript))},
		Variables: []contracts.Variable{
			{Name: "ok", Type: contracts.TypeBoolean},
			{Name: "choice", Type: contracts.TypeString},
			{Name: "node", Type: contracts.TypeString},
			{Name: "message", Type: contracts.TypeString},
			{Name: "label", Type: contracts.TypeString, Enum: []string{"red", "blue"}},
		},
		Clauses: []contracts.Clause{{ID: "S1", Text: "Busy nodes are red."}},
		States: []contracts.State{
			{ID: "fetch", Kind: contracts.StateProgram, Run: &contracts.Invocation{Program: "fetch", OK: "ok"}, Edges: to("decide")},
			{
				ID: "decide", Kind: contracts.StateJudge, Ahead: true, Writes: []string{"choice"}, Labels: []string{"label", "finish"}, Abstain: "finish",
				Edges: []contracts.Edge{{If: `choice == "label"`, To: "which"}, {To: "tell"}},
			},
			{ID: "which", Kind: contracts.StateModel, Writes: []string{"node"}, Edges: to("look")},
			{ID: "look", Kind: contracts.StateTool, Call: call("get_node", "node"), Edges: to("fill")},
			{ID: "fill", Kind: contracts.StateModel, Clauses: []string{"S1"}, Writes: []string{"label"}, Edges: to("set")},
			{ID: "set", Kind: contracts.StateTool, Call: call("set_label", "label"), Edges: to("decide")},
			{ID: "tell", Kind: contracts.StateModel, Speaks: true, Writes: []string{"message"}, Edges: to("done")},
			{ID: "done", Kind: contracts.StateEnd, Terminal: "done"},
			{ID: "fallback", Kind: contracts.StateEnd, Terminal: "fallback"},
		},
		Terminals: []contracts.Terminal{{ID: "done", Kind: "done"}, {ID: "fallback", Kind: "fallback"}},
	}))
}

const (
	fetchTwo = "def run():\n    for node in [\"a\", \"b\"]:\n        tool(\"get_node\", node = node)\n    return {}\n"
	finish   = `{"actions":[{"action":"finish","message":"All done."}]}`
)

func TestAProgramsCallsAreTasksAndItsFailureIsNotTheRuns(t *testing.T) {
	for source, want := range map[string]struct {
		result contracts.ProgramResult
		calls  []string
	}{
		fetchTwo: {contracts.ProgramSucceeded, []string{"get_node", "get_node"}},
		"def run():\n    return {} if tool(\"get_node\", node = \"a\") else None\n":         {contracts.ProgramDeclined, []string{"get_node"}},
		"def run():\n    tool(\"set_label\", label = \"red\")\n":                            {contracts.ProgramFailed, nil},
		"def run():\n    tool(\"get_node\", node = \"a\")\n    while True:\n        pass\n": {contracts.ProgramFailed, []string{"get_node"}},
	} {
		w := &world{replies: []string{finish}, results: map[string][]string{"get_node": {"FAIL"}}}
		m := desk(t, source)
		r := must(w.run(t, m, contracts.Limits{}))
		expect(t, w, r, "done", true, want.calls...)
		if diff := cmp.Diff([]contracts.ProgramRun{{Program: m.Spec.Programs[0].Digest(), Result: want.result}}, r.Trace("").Programs); diff != "" {
			t.Errorf("%s%s", source, diff)
		}
	}
}

func TestAJudgeWritesAheadOnlyWhatItCanKnow(t *testing.T) {
	const ahead, mended = `{"actions":[{"action":"label","node":"a","label":"red"}]}`, `{"label":"blue"}`
	for name, test := range map[string]struct {
		replies, results []string
		label            string
	}{
		"nothing new":         {[]string{ahead, finish}, []string{"busy", "idle", "busy"}, "red"},
		"a changed record":    {[]string{ahead, mended, finish}, []string{"busy", "idle", "idle"}, "blue"},
		"a failed look-up":    {[]string{ahead, mended, finish}, []string{"FAIL", "idle", "FAIL"}, "blue"},
		"a value left out":    {[]string{`{"actions":[{"action":"label","node":"a"}]}`, mended, finish}, nil, "blue"},
		"the key left out":    {[]string{`{"actions":[{"action":"label","label":"red"}]}`, `{"node":"a"}`, mended, finish}, nil, "blue"},
		"a value not allowed": {[]string{`{"actions":[{"action":"label","node":"a","label":"pink"}]}`, `{"node":"a"}`, mended, finish}, nil, "blue"},
		"only a label":        {[]string{`{"actions":[{"action":"label"}]}`, `{"node":"a"}`, mended, `{"actions":[{"action":"finish"}]}`, `{"message":"All done."}`}, nil, "blue"},
	} {
		t.Run(name, func(t *testing.T) {
			w := &world{replies: test.replies, results: map[string][]string{"get_node": test.results}}
			r := must(w.run(t, desk(t, fetchTwo), contracts.Limits{}))
			expect(t, w, r, "done", true, "get_node", "get_node", "get_node", "set_label")
			if args := r.Events()[3].Args; len(w.requests) != len(test.replies) || !strings.Contains(string(args), test.label) || r.Status().Said != "All done." {
				t.Errorf("%d requests gave the call %s, and the message %q", len(w.requests), args, r.Status().Said)
			}
			if !strings.Contains(w.requests[0].System, "Busy nodes are red.") {
				t.Error("the judge was not shown the clause of a state that it answers for")
			}
		})
	}
}
