package efsm

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/jsonfile"
	"github.com/skillwright/skillwright/libs/operation"
)

// Defaults that the format gives.
const (
	defaultFallback = "FALLBACK"
	defaultMaxSteps = 24
	defaultAbstain  = "abstain"
	legacyAbstain   = "弃权"
	noOpTool        = "skill2fsm_begin"
)

// Import converts an efsm-v1 file. What is wrong with the machine, rather than with the file, is left to the validator.
func Import(data []byte) (*contracts.Machine, error) {
	var f file
	if err := jsonfile.Unmarshal(data, &f); err != nil {
		return nil, err
	}
	if f.SkillID == "" || f.Initial == "" {
		return nil, errors.New("an efsm-v1 machine needs skill_id and initial")
	}
	m := &contracts.Machine{
		Format: contracts.MachineFormat, Name: f.SkillID, Initial: f.Initial,
		Fallback: cmp.Or(f.Fallback, defaultFallback), MaxSteps: cmp.Or(f.MaxSteps, defaultMaxSteps),
	}
	for _, v := range f.Variables {
		m.Variables = append(m.Variables, v.convert())
	}
	for _, t := range f.Terminals {
		m.Terminals = append(m.Terminals, contracts.Terminal(t))
	}
	// The order of the keys is the author's order of the states.
	for id := range gjson.GetBytes(data, "states").ForEach {
		if s, ok := f.States[id.Str]; ok {
			m.States = append(m.States, s.convert(id.Str))
		}
	}
	declareVariables(m)
	declareEnds(m)
	for _, p := range f.Prohibitions {
		rules, err := p.convert(m.Terminals)
		if err != nil {
			return nil, fmt.Errorf("prohibition %s: %w", p.ID, err)
		}
		m.Rules = append(m.Rules, rules...)
	}
	return m, nil
}

func (v variable) convert() contracts.Variable {
	out := contracts.Variable{
		Name: v.Name, Type: contracts.Type(cmp.Or(v.Type, "string")),
		Input: v.InitFrom[strings.LastIndexByte(v.InitFrom, '.')+1:],
	}
	if len(v.Init) > 0 && v.Init.Kind() != 'n' {
		out.Init = v.Init
	}
	return out
}

func (s state) convert(id string) contracts.State {
	a := s.Action
	out := contracts.State{
		ID: id, Kind: contracts.StateKind(a.Kind), Prompt: cmp.Or(a.Prompt, a.Question),
		Reads: a.Reads, Writes: a.Writes, Speaks: a.Observable, Terminal: a.Terminal,
	}
	switch {
	case out.Kind == contracts.StateEnd:
		return contracts.State{ID: id, Kind: out.Kind, Terminal: a.Terminal}
	case out.Kind == contracts.StateTool && a.Name == noOpTool:
		out.Kind, out.Writes = contracts.StateProgram, nil
	case out.Kind == contracts.StateTool:
		out.Call, out.Writes = a.call(), nil
	case out.Kind == contracts.StateJudge:
		out.Labels, out.Abstain, out.Writes = a.Labels, a.abstain(), a.Writes[:min(len(a.Writes), 1)]
		parts := []string{out.Prompt}
		for _, example := range a.Examples {
			parts = append(parts, example.String())
		}
		out.Prompt = strings.Join(parts, "\n\nExample: ")
	}
	// Default edges are tried last, wherever they were written.
	for _, guarded := range []bool{true, false} {
		for _, t := range s.Transitions {
			if (t.If != "") == guarded {
				out.Edges = append(out.Edges, contracts.Edge{If: translate(t.If), To: t.To, Inc: t.Inc})
			}
		}
	}
	return out
}

func (a action) abstain() string {
	for _, label := range slices.Backward(a.Labels) {
		if a.Abstain == "" && (label == defaultAbstain || label == legacyAbstain) {
			return label
		}
	}
	return cmp.Or(a.Abstain, defaultAbstain)
}

// resultParts maps the fields that every built-in tool returns to ours.
var resultParts = map[string]string{"ok": "ok", "returncode": "exit_code", "stdout": "output", "stderr": "error"}

func (a action) call() *contracts.Call {
	call := &contracts.Call{Tool: a.Name, Operation: operation.OfTool(a.Name), Args: map[string]contracts.Arg{}, Binds: map[string]string{}}
	for name, value := range a.Input {
		if placeholder().Match(value) {
			call.Args[name] = contracts.Arg{Template: value}
		} else {
			call.Args[name] = contracts.Arg{Const: value}
		}
	}
	fields := map[string]string{}
	for _, field := range slices.Sorted(maps.Keys(a.Binds)) {
		fields[a.Binds[field]] = field
	}
	for _, variable := range a.Writes {
		field := cmp.Or(fields[variable], variable)
		call.Binds[variable] = cmp.Or(resultParts[field], "result."+field)
	}
	return call
}
