package report

import (
	"cmp"
	"html/template"
	"maps"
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

// An arrow stands for edges of one state to one target, or for the way into or out of a fan.
type arrow struct {
	// from and to are boxes. The latter is layout.Stub for an arrow that names its target instead.
	from, to int
	// state is the position of the state whose edges they are, or none.
	state  int
	target string
	edges  []contracts.Edge
	label  []line
}

// A line is a line of an arrow's label, with its class in the style sheet.
type line struct{ text, class string }

func (s *source) newSheet(states []int) *sheet {
	sh := &sheet{source: s, boxes: []box{{state: none, fan: none}}, boxOf: make(map[int]int, len(states))}
	scope := s.scope(states)
	for _, i := range states {
		st := &s.machine.States[i]
		name := shortName(st, scope)
		sh.boxOf[i] = len(sh.boxes)
		sh.boxes = append(sh.boxes, box{i, none, title(name), strings.Join(wrap(s.caption(st, name), captionCells, 1), "")})
	}
	return sh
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
	sh.arrows = append(sh.arrows, arrow{from: 0, to: to, state: state, target: e.To, edges: []contracts.Edge{e}})
}

// connect adds an edge. It is a stub if it leaves the sheet, loops, or gives up.
// Edges that follow each other to one target share an arrow.
func (sh *sheet) connect(state int, e contracts.Edge) {
	from := sh.boxOf[state]
	if n := len(sh.arrows); n > 0 {
		if last := &sh.arrows[n-1]; last.from == from && last.state == state && last.target == e.To {
			last.edges = append(last.edges, e)
			return
		}
	}
	to, ok := sh.find(e.To)
	if !ok || to == from || e.To == sh.machine.Fallback {
		to = layout.Stub
	}
	sh.arrows = append(sh.arrows, arrow{from: from, to: to, state: state, target: e.To, edges: []contracts.Edge{e}})
}

// summarise adds an arrow to or from the box of a fan.
func (sh *sheet) summarise(from, to int) {
	a := arrow{from: from, to: to, state: none}
	if state := sh.boxes[to].state; state != none {
		a.target = sh.machine.States[state].ID
	}
	sh.arrows = append(sh.arrows, a)
}

// draw lays the sheet out and renders it. It also returns its states as they are drawn, from the top down.
func (sh *sheet) draw() (template.HTML, []int) {
	edges := make([]layout.Edge, len(sh.arrows))
	entering := make([]int, len(sh.boxes))
	for i, a := range sh.arrows {
		edges[i] = layout.Edge{From: a.from, To: a.to}
		if a.to != layout.Stub {
			entering[a.to]++
		}
	}
	ranks := sh.rowsByStep(layout.Ranks(len(sh.boxes), edges))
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
	d := layout.Draw(sh.nodes(ranks), edges)
	states := slices.SortedFunc(maps.Keys(sh.boxOf), func(a, b int) int {
		a, b = sh.boxOf[a], sh.boxOf[b]
		return cmp.Or(cmp.Compare(ranks[a], ranks[b]), cmp.Compare(d.Nodes[a].X, d.Nodes[b].X))
	})
	return sh.svg(d, ranks), states
}

// nodes sizes the boxes. They are equally wide, except in a row that is short of room.
func (sh *sheet) nodes(ranks []int) []layout.Node {
	nodes := make([]layout.Node, len(sh.boxes))
	abreast := make([]int, len(sh.boxes))
	widest := 0
	for i, b := range sh.boxes {
		nodes[i] = layout.Node{Size: b.size(), Rank: ranks[i]}
		abreast[ranks[i]]++
		widest = max(widest, nodes[i].W)
	}
	for i := 1; i < len(nodes); i++ {
		if abreast[ranks[i]] <= 2 {
			nodes[i].W = widest
		}
	}
	return nodes
}
