package report

import (
	"html/template"
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// A kind is how states of one sort look. Each has an icon, so colour is never the only sign.
type kind struct {
	// Name is also its class in the style sheet.
	Name    string
	Meaning string
	// icon is SVG path data on a grid of 16 by 16.
	icon string
}

// End states are told apart by their terminal.
const (
	kindDone     = contracts.TerminalDone
	kindStopped  = contracts.TerminalStopped
	kindFallback = contracts.TerminalFallback
	kindUnknown  = "unknown"
)

var kinds = []kind{
	{string(contracts.StateTool), "calls a tool", "M2 4l4 4-4 4M8 12h6"},
	{string(contracts.StateProgram), "runs code, with no model", "M5 4L1 8l4 4M11 4l4 4-4 4M9 3L7 13"},
	{string(contracts.StateModel), "a model writes values", "M8 1q1 6 7 7q-6 1-7 7q-1-6-7-7q6-1 7-7z"},
	{string(contracts.StateJudge), "a model picks a label", "M8 1l7 7-7 7-7-7z"},
	{string(contracts.StateAgent), "a model works with tools", "M14 8a6 6 0 1 1-2-4.5M13 1v3.5H9.5"},
	{string(contracts.StateUser), "asks a person and waits", "M8 2a3 3 0 1 0 .01 0zM2 15q1-4 6-4t6 4"},
	{kindDone, "ends with the work done", "M2 9l4 4 8-10"},
	{kindStopped, "ends with the work undone", "M3 3h10v10H3z"},
	{kindFallback, "hands the run to an agent", "M3 13L13 3M6 3h7v7"},
	{kindUnknown, "is of no known kind", "M3 3l10 10M13 3L3 13"},
}

func (s *source) kindOf(st *contracts.State) *kind {
	name := string(st.Kind)
	if st.Kind == contracts.StateEnd {
		t := s.terminals[st.Terminal]
		if name = t.Kind; t.ClaimsDone() {
			name = kindDone
		}
	}
	if i := slices.IndexFunc(kinds, func(k kind) bool { return k.Name == name }); i >= 0 {
		return &kinds[i]
	}
	return &kinds[len(kinds)-1]
}

// legend returns the kinds that the machine has.
func (s *source) legend() []kind {
	used := map[string]bool{}
	for i := range s.machine.States {
		used[s.kindOf(&s.machine.States[i]).Name] = true
	}
	return slices.DeleteFunc(slices.Clone(kinds), func(k kind) bool { return !used[k.Name] })
}

// Icon renders the icon for use in running text.
func (k kind) Icon() template.HTML {
	var m markup
	m.add(`<svg viewBox="0 0 16 16" aria-hidden="true"><path class="icon" d="%"/></svg>`, k.icon)
	return m.html()
}
