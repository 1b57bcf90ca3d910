// Package layout draws a directed graph in layers, from top to bottom.
//
// It follows Sugiyama's method. [Ranks] puts each node in a row, ignoring the
// edges that close a cycle. [Draw] then slips a layer for labels between each
// two rows, gives every edge a vertex in each layer that it passes, orders the
// layers to reduce crossings, lines vertices up in columns, and joins them with
// horizontal and vertical strokes.
//
// Nodes and labels never overlap, and an edge passes through no box but its own
// label. Equal graphs give equal drawings. The work is near-linear in the number
// of nodes plus the rows that edges span, so a caller bounds it by turning long
// edges into stubs between the two calls.
package layout

// Stub is the target of an edge that ends at its own label, just below its source.
const Stub = -1

// A Size is the extent of a box, in pixels.
type Size struct{ W, H int }

// A Point is a position. Y grows downwards.
type Point struct{ X, Y int }

// A Box is a rectangle, given by its top left corner.
type Box struct {
	Point
	Size
}

// A Node is a box to place in a row.
type Node struct {
	Size
	// Rank is the row, from 0 at the top.
	Rank int
}

// An Edge joins two nodes, given by their indices.
type Edge struct {
	From, To int
	// Label is the room to keep for the edge's label, which may be none.
	Label Size
}

// A Route is the way that an edge takes.
type Route struct {
	// Points are its ends and corners, from the source's border to the target's.
	Points []Point
	// Label lies on the line, in the layer next to the source.
	Label Box
}

// A Drawing holds a box for each node and a route for each edge, in their order.
type Drawing struct {
	Size
	Nodes  []Box
	Routes []Route
}

// Draw lays a graph out. An edge within one row is drawn as a stub.
func Draw(nodes []Node, edges []Edge) Drawing {
	g := newGraph(nodes, edges)
	g.order()
	var d Drawing
	d.W = g.place()
	g.attach()
	d.H = g.stack()
	d.Nodes = make([]Box, len(nodes))
	for i, v := range g.vertices[:len(nodes)] {
		d.Nodes[i] = v.box()
	}
	d.Routes = make([]Route, len(edges))
	for i, c := range g.chains {
		d.Routes[i] = c.route()
	}
	return d
}
