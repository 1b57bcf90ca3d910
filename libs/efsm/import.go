package efsm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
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
		m.States = append(m.States, f.States[id.Str].convert(id.Str))
	}
	declareImplied(m)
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
		// The format never checks types, so a declared one may not be that of the value.
		if !guard.HasType(guard.FromJSON(gjson.ParseBytes(v.Init)), out.Type) {
			out.Type = contracts.TypeAny
		}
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
	case out.Kind == contracts.StateTool && a.Name == noOpTool:
		out.Kind, out.Writes = contracts.StateProgram, nil
	case out.Kind == contracts.StateTool:
		out.Call, out.Writes = a.call(), nil
	case out.Kind == contracts.StateJudge:
		out.Labels, out.Abstain, out.Writes = a.Labels, a.abstain(), a.Writes[:min(len(a.Writes), 1)]
		for _, example := range a.Examples {
			out.Prompt += "\n\nExample: " + example.String()
		}
	}
	// Default edges are tried last, wherever they were written.
	for _, guarded := range []bool{true, false} {
		for _, t := range s.Transitions {
			if (t.If != "") == guarded {
				out.Edges = append(out.Edges, contracts.Edge{If: unchain(t.If), To: t.To, Inc: t.Inc})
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
		if bytes.Contains(value, []byte("${")) {
			call.Args[name] = contracts.Arg{Template: value}
		} else {
			call.Args[name] = contracts.Arg{Const: value}
		}
	}
	for _, variable := range a.Writes {
		field := variable
		for _, from := range slices.Sorted(maps.Keys(a.Binds)) {
			if a.Binds[from] == variable {
				field = from
			}
		}
		call.Binds[variable] = cmp.Or(resultParts[field], "result."+field)
	}
	return call
}

// declareImplied declares what the format lets a machine use undeclared.
func declareImplied(m *contracts.Machine) {
	declared := map[string]bool{}
	for _, v := range m.Variables {
		declared[v.Name] = true
	}
	declare := func(name string, t contracts.Type) {
		if name != "" && !declared[name] {
			declared[name] = true
			m.Variables = append(m.Variables, contracts.Variable{Name: name, Type: t})
		}
	}
	for _, s := range m.States {
		for _, name := range s.Writes {
			declare(name, contracts.TypeAny)
		}
		if s.Call != nil {
			for _, name := range slices.Sorted(maps.Keys(s.Call.Binds)) {
				declare(name, contracts.TypeAny)
			}
		}
		for _, e := range s.Edges {
			declare(e.Inc, contracts.TypeInteger)
		}
		if s.Kind == contracts.StateEnd && !slices.ContainsFunc(m.Terminals, func(t contracts.Terminal) bool { return t.ID == s.Terminal }) {
			m.Terminals = append(m.Terminals, contracts.Terminal{ID: s.Terminal})
		}
	}
	if !slices.ContainsFunc(m.States, func(s contracts.State) bool { return s.ID == m.Fallback }) {
		m.States = append(m.States, contracts.State{ID: m.Fallback, Kind: contracts.StateEnd, Terminal: m.Fallback})
		m.Terminals = append(m.Terminals, contracts.Terminal{ID: m.Fallback, Kind: contracts.TerminalFallback})
	}
}

func (p prohibition) convert(terminals []contracts.Terminal) ([]contracts.Rule, error) {
	pattern := gjson.ParseBytes(p.Pattern)
	tool := func(r gjson.Result) []contracts.Pattern {
		return []contracts.Pattern{{Operation: operation.OfTool(r.Str)}}
	}
	text := func(expr string) []contracts.Pattern {
		return []contracts.Pattern{{Operation: operation.Any, Matches: expr}}
	}
	var rules []contracts.Rule
	switch kind := pattern.Get("only_when.terminal_kind"); {
	case p.Check == "absent":
		rules = append(rules, contracts.Rule{Kind: contracts.RuleNever, On: text(regexp.QuoteMeta(pattern.Str))})
	case p.Check == "regex":
		rules = append(rules, contracts.Rule{Kind: contracts.RuleNever, On: text(pattern.Str)})
	case p.Check == "present":
		rules = append(rules, contracts.Rule{Kind: contracts.RuleMust, Needs: text(regexp.QuoteMeta(pattern.Str))})
	case p.Check == "forbid_action" && !pattern.Get("equal").Exists():
		rules = append(rules, contracts.Rule{Kind: contracts.RuleNever, On: tool(pattern.Get("name"))})
	case p.Check == "require_before" && kind.Exists():
		for _, t := range terminals {
			for _, needed := range pattern.Get("requires").Array() {
				if t.Kind == kind.Str {
					rules = append(rules, contracts.Rule{Kind: contracts.RuleEvidence, Terminal: t.ID, Needs: tool(needed)})
				}
			}
		}
	case p.Check == "require_before":
		for _, needed := range pattern.Get("requires").Array() {
			rules = append(rules, contracts.Rule{Kind: contracts.RuleBefore, On: tool(pattern.Get("action")), Needs: tool(needed)})
		}
	default:
		// Dropping it would quietly allow what the author forbade.
		return nil, fmt.Errorf("no rule can say this %q check; remove it to import the machine", p.Check)
	}
	for i := range rules {
		rules[i].ID, rules[i].Origin = p.ID, contracts.OriginStated
		if i > 0 {
			rules[i].ID = fmt.Sprintf("%s.%d", p.ID, i+1)
		}
	}
	return rules, nil
}
