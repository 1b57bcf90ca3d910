package efsm

import (
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
)

// declareVariables declares what the format lets a machine use undeclared, and
// corrects the declared types that it lets a machine ignore.
func declareVariables(m *contracts.Machine) {
	places := map[string]int{}
	for i, v := range m.Variables {
		places[v.Name] = i
	}
	declare := func(v contracts.Variable) *contracts.Variable {
		if _, ok := places[v.Name]; !ok {
			places[v.Name], m.Variables = len(m.Variables), append(m.Variables, v)
		}
		return &m.Variables[places[v.Name]]
	}
	for _, s := range m.States {
		for _, name := range writes(&s) {
			v := declare(contracts.Variable{Name: name, Type: contracts.TypeAny})
			if s.Kind == contracts.StateJudge || s.Kind == contracts.StateUser {
				widen(v, "")
			}
		}
	}
	for _, s := range m.States {
		for _, e := range s.Edges {
			if e.Inc != "" {
				declare(contracts.Variable{Name: e.Inc}).Type = contracts.TypeInteger
			}
		}
	}
	for _, s := range m.States {
		for _, name := range reads(&s) {
			// Every input of a task is a variable, so that is what one must be which nothing writes.
			declare(contracts.Variable{Name: name, Type: contracts.TypeAny, Input: name})
		}
	}
	for i, v := range m.Variables {
		if len(v.Init) > 0 {
			widen(&m.Variables[i], guard.FromJSON(gjson.ParseBytes(v.Init)))
		}
	}
}

// widen lets a variable hold a value.
func widen(v *contracts.Variable, value guard.Value) {
	if !guard.HasType(value, v.Type) {
		v.Type = contracts.TypeAny
	}
}

func writes(s *contracts.State) []string {
	if s.Call != nil {
		return slices.Sorted(maps.Keys(s.Call.Binds))
	}
	return s.Writes
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)\}`) })

func reads(s *contracts.State) []string {
	names := slices.Clone(s.Reads)
	if s.Call != nil {
		for _, arg := range slices.Sorted(maps.Keys(s.Call.Args)) {
			for _, match := range placeholder().FindAllSubmatch(s.Call.Args[arg].Template, -1) {
				names = append(names, string(match[1]))
			}
		}
	}
	for _, e := range s.Edges {
		if expr, err := guard.Parse(e.If); err == nil {
			names = append(names, expr.Names()...)
		}
	}
	return names
}

// declareEnds declares the terminals and the fallback that the format lets a machine leave out.
func declareEnds(m *contracts.Machine) {
	if !slices.ContainsFunc(m.States, func(s contracts.State) bool { return s.ID == m.Fallback }) {
		m.States = append(m.States, contracts.State{ID: m.Fallback, Kind: contracts.StateEnd, Terminal: m.Fallback})
	}
	places := map[string]int{}
	for i, t := range m.Terminals {
		places[t.ID] = i
	}
	for _, s := range m.States {
		if s.Kind != contracts.StateEnd {
			continue
		}
		if _, ok := places[s.Terminal]; !ok {
			places[s.Terminal], m.Terminals = len(m.Terminals), append(m.Terminals, contracts.Terminal{ID: s.Terminal})
		}
		if t := &m.Terminals[places[s.Terminal]]; s.ID == m.Fallback && t.Kind == "" {
			t.Kind = contracts.TerminalFallback
		}
	}
}
