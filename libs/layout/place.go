package layout

import (
	"cmp"
	"math"
	"slices"
)

const (
	nodeGap = 28 // between two nodes of a row
	lineGap = 14 // between any other neighbours
	// relaxations is how often each column is moved towards those it is linked to.
	relaxations = 6
)

// A column is a run of vertices that vertical links join, and that therefore share their x.
type column struct {
	vertices []*vertex
	x        int
	// waiting counts the vertices whose left neighbour has no place yet.
	waiting int
}

// place sets the x of every vertex, and returns the width of the drawing.
func (g *graph) place() int {
	columns := g.pack(g.align())
	var pulls []int
	for range relaxations {
		slices.Reverse(columns)
		for _, c := range columns {
			pulls = c.pulls(pulls[:0])
			if n := len(pulls); n > 0 {
				slices.Sort(pulls)
				lo, hi := g.room(c)
				c.x = min(max((pulls[(n-1)/2]+pulls[n/2])/2, lo), hi)
			}
		}
	}

	left, width := math.MaxInt, 0
	for _, v := range g.vertices {
		left = min(left, v.column.x-v.W/2)
	}
	for _, v := range g.vertices {
		v.x = v.column.x - left
		width = max(width, v.box().X+v.W)
	}
	return width
}

// align forms the columns. Between two layers it takes the heaviest links that
// neither cross nor share an end, so the columns can be ordered from left to right.
func (g *graph) align() []*column {
	var columns []*column
	var links, taken []*link
	for _, layer := range g.layers {
		links, taken = links[:0], taken[:0]
		for _, v := range layer {
			links = append(links, v.up...)
		}
		slices.SortStableFunc(links, func(a, b *link) int { return cmp.Compare(b.weight, a.weight) })
		for _, l := range links {
			i, shared := slices.BinarySearchFunc(taken, l, func(a, b *link) int { return cmp.Compare(a.top.index, b.top.index) })
			crossed := i > 0 && taken[i-1].bottom.index >= l.bottom.index || i < len(taken) && taken[i].bottom.index <= l.bottom.index
			if l.weight > 0 && !shared && !crossed {
				taken = slices.Insert(taken, i, l)
				l.bottom.column = l.top.column
			}
		}
		for _, v := range layer {
			if v.column == nil {
				v.column = new(column)
				columns = append(columns, v.column)
			}
			v.column.vertices = append(v.column.vertices, v)
			if v.index > 0 {
				v.column.waiting++
			}
		}
	}
	return columns
}

// pack sets each column as far left as it can go, and returns them from left to right.
func (g *graph) pack(columns []*column) []*column {
	placed := slices.DeleteFunc(columns, func(c *column) bool { return c.waiting > 0 })
	for i := 0; i < len(placed); i++ {
		for _, v := range placed[i].vertices {
			if layer := g.layers[v.layer]; v.index+1 < len(layer) {
				right := layer[v.index+1]
				c := right.column
				c.x = max(c.x, v.column.x+distance(v, right))
				if c.waiting--; c.waiting == 0 {
					placed = append(placed, c)
				}
			}
		}
	}
	return placed
}

// pulls appends the x of each other column that a link leads to.
func (c *column) pulls(xs []int) []int {
	for _, v := range c.vertices {
		for _, s := range [...]side{above, below} {
			for _, l := range v.links(s) {
				// A stub follows its source and must not hold it back.
				if other := l.end(s); other.column != c && (other.node || len(other.down) > 0) {
					xs = append(xs, other.column.x)
				}
			}
		}
	}
	return xs
}

// room returns the range in which a column can move without touching its neighbours.
func (g *graph) room(c *column) (lo, hi int) {
	lo, hi = math.MinInt, math.MaxInt
	for _, v := range c.vertices {
		layer := g.layers[v.layer]
		if v.index > 0 {
			left := layer[v.index-1]
			lo = max(lo, left.column.x+distance(left, v))
		}
		if v.index+1 < len(layer) {
			right := layer[v.index+1]
			hi = min(hi, right.column.x-distance(v, right))
		}
	}
	return lo, hi
}

// distance is the least that the centres of two neighbours lie apart.
func distance(a, b *vertex) int {
	if a.node && b.node {
		return (a.W+b.W)/2 + nodeGap
	}
	return (a.W+b.W)/2 + lineGap
}
