package validate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/validate"
)

var ops = operation.Patterns

// newMachine returns a machine that starts at the first of some states. It adds the
// fallback, the ends done and stopped where an edge leads to them, and variables:
// the input request, the counters n and m, and ok, label, text, level and field.
func newMachine(states ...contracts.State) *contracts.Machine {
	spec := &contracts.Machine{
		Initial: states[0].ID, Fallback: "fallback", States: states,
		Variables: []contracts.Variable{
			{Name: "request", Type: contracts.TypeString, Input: "request"},
			{Name: "n", Type: contracts.TypeInteger, Init: []byte("0")},
			{Name: "m", Type: contracts.TypeInteger, Init: []byte("0")},
			{Name: "ok", Type: contracts.TypeBoolean},
			{Name: "label", Type: contracts.TypeString},
			{Name: "text", Type: contracts.TypeString},
			{Name: "level", Type: contracts.TypeNumber},
			{Name: "field", Type: contracts.TypeAny},
		},
	}
	for _, end := range []string{"done", "stopped", "fallback"} {
		spec.Terminals = append(spec.Terminals, contracts.Terminal{ID: end, Kind: end})
		leadsThere := func(s contracts.State) bool {
			return slices.ContainsFunc(s.Edges, func(e contracts.Edge) bool { return e.To == end })
		}
		if end == spec.Fallback || slices.ContainsFunc(states, leadsThere) {
			spec.States = append(spec.States, contracts.State{ID: end, Kind: contracts.StateEnd, Terminal: end})
		}
	}
	return spec
}

func withRules(spec *contracts.Machine, rules ...contracts.Rule) *contracts.Machine {
	for _, r := range rules {
		r.ID, r.Origin = fmt.Sprint("r", len(spec.Rules)+1), contracts.OriginStated
		spec.Rules = append(spec.Rules, r)
	}
	return spec
}

func variable(spec *contracts.Machine, name string) *contracts.Variable {
	return &spec.Variables[slices.IndexFunc(spec.Variables, func(v contracts.Variable) bool { return v.Name == name })]
}

// edges reads each text as "target[+counter][ if guard]".
func edges(texts []string) []contracts.Edge {
	all := make([]contracts.Edge, len(texts))
	for i, text := range texts {
		text, all[i].If, _ = strings.Cut(text, " if ")
		all[i].To, all[i].Inc, _ = strings.Cut(text, "+")
	}
	return all
}

// tool calls the tool id, with the variable key as its argument id unless key is empty. It binds ok and field.
func tool(id, key string, to ...string) contracts.State {
	call := &contracts.Call{Tool: id, Operation: id, Args: map[string]contracts.Arg{}, Binds: map[string]string{"ok": "ok", "field": "result.field"}}
	if key != "" {
		call.Args["id"] = contracts.Arg{Var: key}
	}
	return contracts.State{ID: id, Kind: contracts.StateTool, Call: call, Edges: edges(to)}
}

// shell runs a command, which may have placeholders, and binds ok.
func shell(id, command string, to ...string) contracts.State {
	arg := contracts.Arg{Const: fmt.Appendf(nil, "%q", command)}
	if strings.Contains(command, "${") {
		arg = contracts.Arg{Template: arg.Const}
	}
	written, _ := operation.ParseWritten(command)
	call := &contracts.Call{Tool: "shell", Operation: written[0].Name, Args: map[string]contracts.Arg{"command": arg}, Binds: map[string]string{"ok": "ok"}}
	return contracts.State{ID: id, Kind: contracts.StateTool, Call: call, Edges: edges(to)}
}

func model(id, writes string, to ...string) contracts.State {
	return contracts.State{ID: id, Kind: contracts.StateModel, Writes: strings.Fields(writes), Edges: edges(to)}
}

func judge(id string, to ...string) contracts.State {
	return contracts.State{ID: id, Kind: contracts.StateJudge, Writes: []string{"label"}, Labels: []string{"yes", "no", "unsure"}, Abstain: "unsure", Edges: edges(to)}
}

func agent(id string, to ...string) contracts.State {
	return contracts.State{ID: id, Kind: contracts.StateAgent, Edges: edges(to)}
}

func user(id string, to ...string) contracts.State {
	return contracts.State{ID: id, Kind: contracts.StateUser, Edges: edges(to)}
}

// expect checks that a machine has exactly some findings, each written "severity code[ at state][ via path]".
func expect(t *testing.T, spec *contracts.Machine, want ...string) contracts.Check {
	t.Helper()
	check := validate.Machine(spec)
	var got []string
	for _, f := range check.Findings {
		text := string(f.Severity) + " " + f.Code
		if f.State != "" {
			text += " at " + f.State
		}
		if len(f.Path) > 0 {
			text += " via " + strings.Join(f.Path, " ")
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("findings:\n got %q\nwant %q", got, want)
	}
	return check
}

// expectProved checks that a machine has no findings, and that exactly some of its rules are proved.
func expectProved(t *testing.T, spec *contracts.Machine, want ...string) {
	t.Helper()
	if got := expect(t, spec).Proved; !slices.Equal(got, want) {
		t.Errorf("proved %q, want %q", got, want)
	}
}
