package layout

import (
	"cmp"
	"slices"
)

const (
	portGap   = 14 // between two links at a node's border, where there is room
	portInset = 20 // from a node's corner to the nearest link
	trackGap  = 8  // between two horizontal strokes
	clearance = 13 // from a layer to the nearest horizontal stroke: enough for an arrowhead
)

// attach decides where each link meets its two vertices.
func (g *graph) attach() {
	for _, v := range g.vertices {
		v.spread(above)
		v.spread(below)
	}
	// A stub needs no bend if its label lies under its port, though not centred there.
	for _, c := range g.chains {
		if l, v := &c.links[0], c.label; len(v.down) == 0 && max(l.x0-v.x, v.x-l.x0) <= v.W/2-portInset/2 {
			l.x1 = l.x0
		}
	}
}

// spread sets the links of one side along v's border, each as near to its other end as it can be.
func (v *vertex) spread(s side) {
	links := v.links(s)
	if !v.node {
		for _, l := range links {
			*l.port(s) = v.x
		}
		return
	}
	slices.SortFunc(links, func(a, b *link) int { return cmp.Compare(a.end(s).index, b.end(s).index) })
	reach := max(0, v.W/2-portInset)
	gap := min(portGap, 2*reach/max(1, len(links)-1))
	lo := v.x - reach
	for i, l := range links {
		hi := v.x + reach - gap*(len(links)-1-i)
		want := l.end(s).x
		x := min(max(want, lo), hi)
		// The outermost links may use half of the inset, if that saves them a tiny jog.
		if outward := want < x && i == 0 || want > x && i == len(links)-1; outward && max(want-v.x, v.x-want) <= v.W/2-portInset/2 {
			x = want
		}
		*l.port(s), lo = x, x+gap
	}
}

// port is the x at which a link leaves a vertex that has it on side s.
func (l *link) port(s side) *int {
	if s == below {
		return &l.x0
	}
	return &l.x1
}

// stack sets the y of every vertex and horizontal stroke, and returns the height of the drawing.
func (g *graph) stack() int {
	y := 0
	var bent []*link
	for i, layer := range g.layers {
		height := 0
		bent = bent[:0]
		for _, v := range layer {
			height = max(height, v.H)
			for _, l := range v.up {
				if l.x0 != l.x1 {
					bent = append(bent, l)
				}
			}
		}
		if i > 0 {
			y += clearance
		}
		if len(bent) > 0 {
			y = lay(bent, y) + clearance
		}
		for _, v := range layer {
			v.y = y + height/2
		}
		y += height
	}
	return y
}

// lay gives the horizontal strokes between two layers their y, from top on, and
// returns the lowest. Of two strokes that head the same way, the one that
// starts further ahead lies higher, so they cross only if their ends do.
func lay(bent []*link, top int) int {
	slices.SortStableFunc(bent, func(a, b *link) int {
		ha, hb := cmp.Compare(a.x1, a.x0), cmp.Compare(b.x1, b.x0)
		return cmp.Or(cmp.Compare(ha, hb), cmp.Compare(b.x0*hb, a.x0*ha))
	})
	// Each track keeps only the span of its strokes, which wastes little since they arrive in order.
	type span struct{ lo, hi int }
	var tracks []span
	for _, l := range bent {
		s := span{min(l.x0, l.x1), max(l.x0, l.x1)}
		t := len(tracks)
		for t > 0 && (tracks[t-1].hi+trackGap <= s.lo || s.hi+trackGap <= tracks[t-1].lo) {
			t--
		}
		if t == len(tracks) {
			tracks = append(tracks, s)
		}
		tracks[t] = span{min(tracks[t].lo, s.lo), max(tracks[t].hi, s.hi)}
		l.y = top + t*trackGap
	}
	return top + (len(tracks)-1)*trackGap
}

func (c chain) route() Route {
	first, last := c.links[0], c.links[len(c.links)-1]
	points := []Point{{first.x0, first.top.box().Y + first.top.H}}
	for _, l := range c.links {
		if l.x0 != l.x1 {
			points = append(points, Point{l.x0, l.y}, Point{l.x1, l.y})
		}
	}
	points = append(points, Point{last.x1, last.bottom.box().Y})
	if c.upward {
		slices.Reverse(points)
	}
	return Route{points, c.label.box()}
}
