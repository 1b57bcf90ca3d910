package layout

import "slices"

// Ranks gives each of n nodes the highest row that lies below all its
// predecessors. Edges that close a cycle, as seen from node 0, point upwards.
// No edge joins two different nodes of one row.
func Ranks(n int, edges []Edge) []int {
	next := make([][]int, n)
	for _, e := range edges {
		if e.To != Stub {
			next[e.From] = append(next[e.From], e.To)
		}
	}

	// In a depth-first search, an edge closes a cycle exactly if its source finishes no later than its target.
	finished := make([]int, 0, n)
	finish := make([]int, n)
	seen := make([]bool, n)
	var visit func(int)
	visit = func(v int) {
		if seen[v] {
			return
		}
		seen[v] = true
		for _, w := range next[v] {
			visit(w)
		}
		finish[v] = len(finished)
		finished = append(finished, v)
	}
	for v := range n {
		visit(v)
	}

	ranks := make([]int, n)
	for _, v := range slices.Backward(finished) {
		for _, w := range next[v] {
			if finish[w] < finish[v] {
				ranks[w] = max(ranks[w], ranks[v]+1)
			}
		}
	}
	return ranks
}
