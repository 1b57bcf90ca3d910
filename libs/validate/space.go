package validate

import (
	"encoding/binary"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
)

// A space is the graph of all configurations that a run can be in.
type space struct {
	// nodes is in breadth-first order from the initial configuration.
	nodes []node
	// branches is parallel to the machine's states.
	branches []*branch
	budget   *budget
}

type node struct {
	state int
	// from is the node before it on a shortest path, or -1.
	from int
	arcs []arc
}

// An arc is an edge taken from one configuration.
type arc struct {
	choice
	to int
}

// explore returns the space of a machine, or part of it if the budget runs out.
func explore(m *machine.Machine, b *budget) *space {
	counters := findCounters(m, b)
	sp := &space{branches: newBranches(m, counters, b), budget: b}
	// A key holds a node's state and counts as varints. keys is parallel to sp.nodes.
	var keys []string
	var key []byte
	index := map[string]int{}
	counts := make([]int64, len(counters))
	visit := func(from, state int, inc string) int {
		key = binary.AppendVarint(key[:0], int64(state))
		for i, k := range counters {
			key = binary.AppendVarint(key, k.after(counts[i], inc, state))
		}
		n, known := index[string(key)]
		if !known {
			n = len(sp.nodes)
			sp.nodes, keys = append(sp.nodes, node{state: state, from: from}), append(keys, string(key))
			index[keys[n]] = n
		}
		return n
	}
	for i, k := range counters {
		counts[i] = k.initial
	}
	// The nodes are their own queue, which grows as it is read.
	for n := visit(-1, m.Initial, ""); n < len(sp.nodes); n++ {
		s := &m.States[sp.nodes[n].state]
		if s.Kind == contracts.StateEnd {
			continue
		}
		key = append(key[:0], keys[n]...)
		readCounts(counts, key)
		choices := sp.branches[sp.nodes[n].state].choices(counts, b)
		if !b.spend((1 + len(choices)) * (lookUpCost + len(counters))) {
			break
		}
		arcs := make([]arc, len(choices))
		for i, ch := range choices {
			if ch.edge < 0 {
				arcs[i] = arc{ch, visit(n, m.Fallback, "")}
			} else {
				arcs[i] = arc{ch, visit(n, s.Edges[ch.edge].Target, s.Edges[ch.edge].Inc)}
			}
		}
		sp.nodes[n].arcs = arcs
	}
	return sp
}

func readCounts(counts []int64, key []byte) {
	_, size := binary.Varint(key)
	for i := range counts {
		key = key[size:]
		counts[i], size = binary.Varint(key)
	}
}

// pathTo returns the states on a shortest path to a node.
func (sp *space) pathTo(n int) []int {
	var path []int
	for ; n >= 0 && sp.budget.spend(lookUpCost); n = sp.nodes[n].from {
		path = append(path, sp.nodes[n].state)
	}
	slices.Reverse(path)
	return path
}

// A monitor is a small automaton that reads a path. It starts in its phase 0.
type monitor struct {
	phases int
	// faulty reports whether entering a state in a phase is the fault looked for.
	faulty func(state, phase int) bool
	// next returns the phase after leaving a state, or -1 if no fault can follow.
	next func(state int, by choice, phase int) int
}

// search returns the states on a shortest path to a fault, or nil.
func (sp *space) search(mon monitor) []int {
	type visit struct{ node, phase, from int }
	seen := make([]bool, len(sp.nodes)*mon.phases)
	seen[0] = true
	sp.budget.spend(len(seen) / 16)
	queue := []visit{{from: -1}}
	for head := 0; head < len(queue); head++ {
		at := queue[head]
		n := &sp.nodes[at.node]
		if !sp.budget.spend(4 + 2*len(n.arcs)) {
			return nil
		}
		if mon.faulty(n.state, at.phase) {
			var path []int
			for i := head; i >= 0; i = queue[i].from {
				path = append(path, sp.nodes[queue[i].node].state)
			}
			slices.Reverse(path)
			return path
		}
		for _, a := range n.arcs {
			if phase := mon.next(n.state, a.choice, at.phase); phase >= 0 && !seen[a.to*mon.phases+phase] {
				seen[a.to*mon.phases+phase] = true
				queue = append(queue, visit{a.to, phase, head})
			}
		}
	}
	return nil
}
