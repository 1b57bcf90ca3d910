package layout

import (
	"math"
	"slices"
)

// A graph is a drawing under way. Row r of the nodes is layer 2r, and the odd layers hold labels.
type graph struct {
	// vertices begins with the nodes, in their order.
	vertices []*vertex
	layers   [][]*vertex
	chains   []chain
}

// A vertex is a node, a label, or a point at which an edge passes a layer.
type vertex struct {
	Size
	node     bool
	layer    int
	index    int // in the layer, from the left
	x, y     int // of the centre
	up, down []*link
	column   *column
	key      float64 // what a layer is sorted by
}

func (v *vertex) box() Box { return Box{Point{v.x - v.W/2, v.y - v.H/2}, v.Size} }

// A link is the part of an edge between two neighbouring layers.
type link struct {
	top, bottom *vertex
	// weight says how much it matters that the link is vertical. At 0 it is not tried.
	weight int
	// The link leaves top at x0, runs across at y, and enters bottom at x1.
	x0, y, x1 int
}

// A chain is an edge, as its links from the top down.
type chain struct {
	links  []link
	label  *vertex
	upward bool
}

// Weights of links. An edge is a skip if another reaches its target from a lower
// row. The weight of any other edge forward grows with the rows that follow
// it, which makes the longest path the straight one.
const (
	weightReturn = iota
	weightStub
	weightSkip
	weightNext
	weightInner = math.MaxInt
)

func newGraph(nodes []Node, edges []Edge) *graph {
	g := &graph{chains: make([]chain, len(edges))}
	for _, n := range nodes {
		g.add(2*n.Rank, n.Size).node = true
	}
	depth := g.rowsBelow(nodes, edges)
	nearest := make([]int, len(nodes)) // the lowest row above from which an edge comes
	for _, e := range edges {
		if e.To != Stub && nodes[e.From].Rank < nodes[e.To].Rank {
			nearest[e.To] = max(nearest[e.To], nodes[e.From].Rank)
		}
	}

	// Returns come first and stubs last, which sets them on opposite sides of the way forward.
	var returns, forward, stubs []int
	for i, e := range edges {
		switch {
		case e.To == Stub || nodes[e.To].Rank == nodes[e.From].Rank:
			stubs = append(stubs, i)
		case nodes[e.To].Rank < nodes[e.From].Rank:
			returns = append(returns, i)
		default:
			forward = append(forward, i)
		}
	}
	for _, i := range returns {
		e := edges[i]
		from := g.vertices[e.From]
		label := g.add(from.layer-1, e.Label)
		g.chains[i] = chain{g.join(g.vertices[e.To], label, from, weightReturn), label, true}
	}
	for _, i := range forward {
		e := edges[i]
		from, to := g.vertices[e.From], g.vertices[e.To]
		label, weight := g.add(from.layer+1, e.Label), weightSkip
		if nodes[e.From].Rank == nearest[e.To] {
			weight = weightNext + depth[e.To]
		}
		g.chains[i] = chain{g.join(from, label, to, weight), label, false}
	}
	for _, i := range stubs {
		from := g.vertices[edges[i].From]
		label := g.add(from.layer+1, edges[i].Label)
		g.chains[i] = chain{g.join(from, label, label, weightStub), label, false}
	}
	return g
}

// rowsBelow counts for each node the rows that a path from it goes on for.
// The graph must hold nothing but the nodes yet.
func (g *graph) rowsBelow(nodes []Node, edges []Edge) []int {
	leaving := make([][]Edge, len(g.layers))
	for _, e := range edges {
		if r := nodes[e.From].Rank; e.To != Stub && nodes[e.To].Rank > r {
			leaving[r] = append(leaving[r], e)
		}
	}
	depth := make([]int, len(nodes))
	for _, row := range slices.Backward(leaving) {
		for _, e := range row {
			depth[e.From] = max(depth[e.From], depth[e.To]+nodes[e.To].Rank-nodes[e.From].Rank)
		}
	}
	return depth
}

func (g *graph) add(layer int, size Size) *vertex {
	for len(g.layers) <= layer {
		g.layers = append(g.layers, nil)
	}
	v := &vertex{Size: size, layer: layer, index: len(g.layers[layer])}
	g.vertices = append(g.vertices, v)
	g.layers[layer] = append(g.layers[layer], v)
	return v
}

// join links top to bottom by way of label, and of a new point in every other layer between them.
func (g *graph) join(top, label, bottom *vertex, weight int) []link {
	links := make([]link, bottom.layer-top.layer)
	for i := range links {
		var next *vertex
		switch top.layer + 1 {
		case label.layer:
			next = label
		case bottom.layer:
			next = bottom
		default:
			next = g.add(top.layer+1, Size{})
		}
		l := &links[i]
		*l = link{top: top, bottom: next, weight: weight}
		if !top.node && !next.node {
			l.weight = weightInner
		}
		top.down, next.up = append(top.down, l), append(next.up, l)
		top = next
	}
	return links
}

// A side is a direction in which a vertex has links.
type side bool

const (
	above side = false
	below side = true
)

func (v *vertex) links(s side) []*link {
	if s == below {
		return v.down
	}
	return v.up
}

func (l *link) end(s side) *vertex {
	if s == below {
		return l.bottom
	}
	return l.top
}
