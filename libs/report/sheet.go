package report

import (
	"cmp"
	"html/template"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/layout"
)

// An edge becomes a stub that names its target if it spans more than maxSpan
// rows, or more than crowdedSpan on its way to a box with crowd or more edges in.
const maxSpan, crowdedSpan, crowd = 8, 2, 5

// none stands for no state.
const none = -1

// A sheet is one picture. Its box 0 is the point at the top where runs come in.
type sheet struct {
	*source
	boxes  []box
	arrows []arrow
	// boxOf maps the position of a state to its box.
	boxOf map[int]int
}

// A box is a state, the branches of a hub, or the way in.
type box struct {
	// state is a position in the machine, and fan one in the partition. Either may be none.
	state, fan int
	title      []string
	caption    string
}

// An arrow is an edge of the machine, or a line that sums several up.
type arrow struct {
	// from and to are boxes. The latter is layout.Stub for an arrow that names its target instead.
	from, to int
	// state is the position of the state whose edge it is, or none.
	state int
	edge  contracts.Edge
	label []line
}

// A line is a line of an arrow's label, with its class in the style sheet.
type line struct{ text, class string }

func (s *source) newSheet(states []int) *sheet {
	sh := &sheet{source: s, boxes: []box{{state: none, fan: none}}, boxOf: make(map[int]int, len(states))}
	for _, i := range states {
		st := &s.machine.States[i]
		sh.boxOf[i] = len(sh.boxes)
		sh.boxes = append(sh.boxes, box{i, none, wrap(st.ID, titleCells, 2), strings.Join(wrap(s.caption(st), captionCells, 1), "")})
	}
	return sh
}

// caption says in a few words what a state does.
func (s *source) caption(st *contracts.State) string {
	var detail string
	switch {
	case st.Call != nil:
		detail = cmp.Or(st.Call.Operation, st.Call.Tool)
		if detail == st.ID {
			detail = string(s.effects[detail])
		}
	case len(st.Set) > 0:
		detail = st.Set[0].Var
	case st.Kind == contracts.StateEnd:
		detail = s.kindOf(st).Name
	case st.Kind == contracts.StateAgent && len(st.Allow) > 0:
		detail = strings.Join(st.Allow, ", ")
	default:
		detail = strings.Join(st.Writes, ", ")
	}
	if detail == "" || detail == st.ID {
		return string(st.Kind)
	}
	return string(st.Kind) + " · " + detail
}

func (sh *sheet) addFan(fan, branches int) int {
	sh.boxes = append(sh.boxes, box{none, fan, []string{count(branches, "branch")}, "drawn below"})
	return len(sh.boxes) - 1
}

// find returns the box of a state, if it is on this sheet.
func (sh *sheet) find(id string) (int, bool) {
	state, ok := sh.states[id]
	b, here := sh.boxOf[state]
	return b, ok && here
}

// enter adds an arrow from the top of the sheet, for an edge of the given state.
func (sh *sheet) enter(state int, e contracts.Edge) {
	to, _ := sh.find(e.To)
	sh.arrows = append(sh.arrows, arrow{from: 0, to: to, state: state, edge: e})
}

// connect adds an edge. It is a stub if it leaves the sheet, loops, or gives up.
func (sh *sheet) connect(from, state int, e contracts.Edge) {
	to, ok := sh.find(e.To)
	if !ok || to == from || e.To == sh.machine.Fallback {
		to = layout.Stub
	}
	sh.arrows = append(sh.arrows, arrow{from: from, to: to, state: state, edge: e})
}

// summarise adds an arrow to or from the box of a fan.
func (sh *sheet) summarise(from, to int) {
	a := arrow{from: from, to: to, state: none}
	if state := sh.boxes[to].state; state != none {
		a.edge.To = sh.machine.States[state].ID
	}
	sh.arrows = append(sh.arrows, a)
}

// draw lays the sheet out and renders it.
func (sh *sheet) draw() template.HTML {
	edges := make([]layout.Edge, len(sh.arrows))
	entering := make([]int, len(sh.boxes))
	for i, a := range sh.arrows {
		edges[i] = layout.Edge{From: a.from, To: a.to}
		if a.to != layout.Stub {
			entering[a.to]++
		}
	}
	ranks := layout.Ranks(len(sh.boxes), edges)
	// Only stubs lead to the fallback, which would leave it at the top.
	if b, ok := sh.find(sh.machine.Fallback); ok && entering[b] == 0 {
		ranks[b] = slices.Max(ranks)
	}

	for i := range sh.arrows {
		a, upward := &sh.arrows[i], false
		if a.to != layout.Stub {
			span := ranks[a.to] - ranks[a.from]
			upward, span = span < 0, max(span, -span)
			if span > maxSpan || span > crowdedSpan && entering[a.to] >= crowd {
				a.to = layout.Stub
			}
		}
		a.label = sh.label(a, upward)
		edges[i].To, edges[i].Label = a.to, labelSize(a.label)
	}
	nodes := make([]layout.Node, len(sh.boxes))
	for i, b := range sh.boxes {
		nodes[i] = layout.Node{Size: b.size(), Rank: ranks[i]}
	}
	return sh.svg(layout.Draw(nodes, edges), ranks)
}

// label returns an arrow's guard, its counter and, for a stub, its target.
func (sh *sheet) label(a *arrow, upward bool) []line {
	var lines []line
	add := func(text, class string, maxLines int) {
		for _, text := range wrap(text, labelCells, maxLines) {
			lines = append(lines, line{text, class})
		}
	}
	add(a.edge.If, "guard", 3)
	if a.edge.Inc != "" {
		add("+1 "+a.edge.Inc, "inc", 1)
	}
	if a.to == layout.Stub {
		switch to, ok := sh.states[a.edge.To]; {
		case ok && to == a.state:
			add("↺ again", "target", 1)
		case upward:
			add("↑ "+a.edge.To, "target", 1)
		default:
			add("→ "+a.edge.To, "target", 1)
		}
	}
	return lines
}
