package layout

import (
	"cmp"
	"slices"
)

// sweeps bounds the search for an order. Few graphs gain from more.
const sweeps = 8

// order arranges each layer so that few links cross. It starts from a
// depth-first order, sweeps down and up, and keeps the best order that it meets.
func (g *graph) order() {
	g.orderDepthFirst()
	best := make([]int, len(g.vertices))
	keep := func() {
		for i, v := range g.vertices {
			best[i] = v.index
		}
	}
	keep()
	fewest := g.crossings()
	for i := 0; i < sweeps && fewest > 0; i++ {
		g.sweep(i%2 == 1, i%4 >= 2)
		if n := g.crossings(); n < fewest {
			fewest = n
			keep()
		}
	}
	for i, v := range g.vertices {
		v.index = best[i]
		g.layers[v.layer][v.index] = v
	}
}

// orderDepthFirst draws a tree without crossings, with children in the order of their links.
func (g *graph) orderDepthFirst() {
	for _, v := range g.vertices {
		v.index = -1
	}
	filled := make([]int, len(g.layers))
	var visit func(*vertex)
	visit = func(v *vertex) {
		if v.index >= 0 {
			return
		}
		v.index = filled[v.layer]
		filled[v.layer]++
		g.layers[v.layer][v.index] = v
		for _, l := range v.down {
			visit(l.bottom)
		}
	}
	for _, v := range g.vertices {
		if len(v.up) == 0 {
			visit(v)
		}
	}
}

// sweep sorts each layer in turn by its neighbours on one side. Turning ties
// round lets an edge move to the other side of a path that it would have to cross.
func (g *graph) sweep(by side, turnTies bool) {
	layers := slices.All(g.layers)
	if by == below {
		layers = slices.Backward(g.layers)
	}
	for _, layer := range layers {
		sortByNeighbours(layer, by, turnTies)
	}
	for _, layer := range layers {
		untangle(layer)
	}
}

// sortByNeighbours sorts a layer by the mean position of each vertex's
// neighbours. A vertex that has none stays with the one to its left.
func sortByNeighbours(layer []*vertex, by side, turnTies bool) {
	key := -1.0
	for _, v := range layer {
		if links := v.links(by); len(links) > 0 {
			sum := 0
			for _, l := range links {
				sum += l.end(by).index
			}
			key = float64(sum) / float64(len(links))
		}
		v.key = key
	}
	if turnTies {
		slices.Reverse(layer)
	}
	slices.SortStableFunc(layer, func(a, b *vertex) int { return cmp.Compare(a.key, b.key) })
	for i, v := range layer {
		v.index = i
	}
}

// untangle swaps neighbours wherever that saves crossings.
func untangle(layer []*vertex) {
	for i := 1; i < len(layer); i++ {
		if a, b := layer[i-1], layer[i]; gain(a, b, above)+gain(a, b, below) > 0 {
			layer[i-1], layer[i] = b, a
			a.index, b.index = i, i-1
		}
	}
}

// gain counts the crossings on one side that are saved by swapping left and right.
func gain(left, right *vertex, s side) int {
	n := 0
	for _, a := range left.links(s) {
		for _, b := range right.links(s) {
			n += cmp.Compare(a.end(s).index, b.end(s).index)
		}
	}
	return n
}

// crossings counts the pairs of links that cross, with a Fenwick tree over each lower layer.
func (g *graph) crossings() int {
	var tree []int
	n := 0
	for i := 1; i < len(g.layers); i++ {
		tree = append(tree[:0], make([]int, len(g.layers[i])+1)...)
		entered := 0
		for _, v := range g.layers[i-1] {
			for _, l := range v.down {
				n += entered
				for j := l.bottom.index + 1; j > 0; j -= j & -j {
					n -= tree[j]
				}
			}
			for _, l := range v.down {
				entered++
				for j := l.bottom.index + 1; j < len(tree); j += j & -j {
					tree[j]++
				}
			}
		}
	}
	return n
}
