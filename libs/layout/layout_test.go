package layout_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/skillwright/skillwright/libs/layout"
)

var card = layout.Size{W: 120, H: 40}

// ranked returns n nodes of one size, in the rows that the edges give them.
func ranked(n int, edges []layout.Edge) []layout.Node {
	nodes := make([]layout.Node, n)
	for i, rank := range layout.Ranks(n, edges) {
		nodes[i] = layout.Node{Size: card, Rank: rank}
	}
	return nodes
}

func between(pairs ...[2]int) []layout.Edge {
	edges := make([]layout.Edge, len(pairs))
	for i, p := range pairs {
		edges[i] = layout.Edge{From: p[0], To: p[1]}
	}
	return edges
}

// random returns a graph with cycles, loops, parallel edges, stubs and loose parts.
func random(seed uint64) ([]layout.Node, []layout.Edge) {
	r := rand.New(rand.NewPCG(seed, 0))
	n := 1 + r.IntN(25)
	edges := make([]layout.Edge, r.IntN(2*n+1))
	for i := range edges {
		edges[i] = layout.Edge{From: r.IntN(n), To: r.IntN(n+1) - 1}
		if r.IntN(2) == 0 {
			edges[i].Label = layout.Size{W: 10 + r.IntN(150), H: 10 + r.IntN(40)}
		}
	}
	nodes := ranked(n, edges)
	for i := range nodes {
		nodes[i].Size = layout.Size{W: 10 + r.IntN(200), H: 10 + r.IntN(60)}
	}
	return nodes, edges
}

func overlap(a, b layout.Box) bool {
	return a.X < b.X+b.W && b.X < a.X+a.W && a.Y < b.Y+b.H && b.Y < a.Y+a.H
}

func onBorder(p layout.Point, b layout.Box) bool {
	return b.X <= p.X && p.X <= b.X+b.W && (p.Y == b.Y || p.Y == b.Y+b.H)
}

// strokes returns the straight parts of a route, as boxes without width or without height.
func strokes(r layout.Route) []layout.Box {
	var boxes []layout.Box
	for i, q := range r.Points[1:] {
		p := r.Points[i]
		corner := layout.Point{X: min(p.X, q.X), Y: min(p.Y, q.Y)}
		boxes = append(boxes, layout.Box{Point: corner, Size: layout.Size{W: max(p.X, q.X) - corner.X, H: max(p.Y, q.Y) - corner.Y}})
	}
	return boxes
}

func crossings(d layout.Drawing) int {
	n := 0
	for i, r := range d.Routes {
		for _, other := range d.Routes[:i] {
			for _, a := range strokes(r) {
				if slices.ContainsFunc(strokes(other), func(b layout.Box) bool { return overlap(a, b) }) {
					n++
				}
			}
		}
	}
	return n
}

func TestDrawKeepsItsInvariants(t *testing.T) {
	for seed := range uint64(500) {
		nodes, edges := random(seed)
		d := layout.Draw(nodes, edges)
		if !reflect.DeepEqual(d, layout.Draw(nodes, edges)) {
			t.Fatalf("seed %d: two drawings of one graph differ", seed)
		}

		boxes := slices.Clone(d.Nodes)
		for _, r := range d.Routes {
			boxes = append(boxes, r.Label)
		}
		for i, b := range boxes {
			if b.X < 0 || b.Y < 0 || b.X+b.W > d.W || b.Y+b.H > d.H {
				t.Fatalf("seed %d: box %v lies outside %v", seed, b, d.Size)
			}
			if j := slices.IndexFunc(boxes[:i], func(o layout.Box) bool { return overlap(b, o) }); j >= 0 {
				t.Fatalf("seed %d: boxes %v and %v overlap", seed, b, boxes[j])
			}
		}

		for i, e := range edges {
			r := d.Routes[i]
			target := r.Label
			if e.To != layout.Stub && e.To != e.From {
				target = d.Nodes[e.To]
			}
			if !onBorder(r.Points[0], d.Nodes[e.From]) || !onBorder(r.Points[len(r.Points)-1], target) {
				t.Fatalf("seed %d: route %v does not join %v to %v", seed, r.Points, d.Nodes[e.From], target)
			}
			for _, s := range strokes(r) {
				if s.W > 0 && s.H > 0 {
					t.Fatalf("seed %d: route %v has a slanted stroke", seed, r.Points)
				}
				if j := slices.IndexFunc(boxes, func(b layout.Box) bool { return b != r.Label && overlap(s, b) }); j >= 0 {
					t.Fatalf("seed %d: route %v passes through %v", seed, r.Points, boxes[j])
				}
			}
		}
	}
}

func TestRanksTurnsOnlyEdgesThatCloseACycleUpwards(t *testing.T) {
	got := layout.Ranks(5, between([2]int{0, 3}, [2]int{0, 1}, [2]int{1, 2}, [2]int{2, 1}, [2]int{2, 2}, [2]int{2, 3}, [2]int{3, layout.Stub}))
	if want := []int{0, 1, 2, 3, 0}; !slices.Equal(got, want) {
		t.Errorf("Ranks = %v, want %v", got, want)
	}
}

func TestDrawRemovesCrossings(t *testing.T) {
	// Depth first, the middle row is 1 2 3, and 2 → 5 crosses 3 → 4.
	edges := between([2]int{0, 1}, [2]int{0, 2}, [2]int{0, 3}, [2]int{1, 4}, [2]int{2, 5}, [2]int{3, 4})
	if n := crossings(layout.Draw(ranked(6, edges), edges)); n != 0 {
		t.Errorf("%d crossings, want none", n)
	}
}

// retries returns a path on which every third node can go back or give up.
func retries(n int) []layout.Edge {
	var edges []layout.Edge
	label := layout.Size{W: 90, H: 20}
	for i := 1; i < n; i++ {
		edges = append(edges, layout.Edge{From: i - 1, To: i})
		if i%3 == 2 {
			edges = append(edges, layout.Edge{From: i, To: i - 2, Label: label}, layout.Edge{From: i, To: layout.Stub, Label: label})
		}
	}
	return edges
}

func TestDrawKeepsTheLongestPathStraight(t *testing.T) {
	edges := retries(30)
	d := layout.Draw(ranked(30, edges), edges)
	for i, b := range d.Nodes {
		if b.X != d.Nodes[0].X {
			t.Errorf("node %d is at x = %d, and the first at %d", i, b.X, d.Nodes[0].X)
		}
	}
	if n := crossings(d); n != 0 {
		t.Errorf("%d crossings, want none", n)
	}
}

func TestDrawAcceptsAnEmptyGraph(t *testing.T) {
	if d := layout.Draw(nil, nil); d.Size != (layout.Size{}) {
		t.Errorf("size = %v, want none", d.Size)
	}
}

func Example() {
	edges := []layout.Edge{{From: 0, To: 1}, {From: 1, To: 0}}
	var nodes []layout.Node
	for _, rank := range layout.Ranks(2, edges) {
		nodes = append(nodes, layout.Node{Size: layout.Size{W: 100, H: 40}, Rank: rank})
	}
	d := layout.Draw(nodes, edges)
	fmt.Println(d.Nodes)
	fmt.Println(d.Routes[0].Points, d.Routes[1].Points)
	// Output:
	// [{{0 0} {100 40}} {{0 66} {100 40}}]
	// [{50 40} {50 66}] [{36 66} {36 40}]
}

func BenchmarkDraw(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprintf("nodes=%d", n), func(b *testing.B) {
			edges := retries(n)
			for b.Loop() {
				layout.Draw(ranked(n, edges), edges)
			}
		})
	}
}
