package validate

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
)

// maxConfigurations bounds the search.
const maxConfigurations = 1_000_000

// A space is the graph of all configurations that a run can be in. Node 0 is the initial one.
type space struct {
	nodes []node
	// branches is parallel to the machine's states.
	branches []*branch
}

type node struct {
	state int
	arcs  []arc
}

// An arc is an edge taken from one configuration.
type arc struct {
	choice
	to int
}

func explore(m *machine.Machine) (*space, error) {
	counters := findCounters(m)
	sp := &space{branches: newBranches(m, counters)}
	var values [][]int64 // parallel to sp.nodes
	index := map[string]int{}
	var key []byte
	visit := func(state int, counts []int64, inc string) int {
		counts = slices.Clone(counts)
		key = binary.AppendUvarint(key[:0], uint64(state))
		for i, k := range counters {
			counts[i] = k.after(counts[i], inc, state)
			key = binary.AppendVarint(key, counts[i])
		}
		n, known := index[string(key)]
		if !known {
			n = len(sp.nodes)
			index[string(key)] = n
			sp.nodes, values = append(sp.nodes, node{state: state}), append(values, counts)
		}
		return n
	}
	initial := make([]int64, len(counters))
	for i, k := range counters {
		initial[i] = k.initial
	}
	visit(m.Initial, initial, "")
	for n := 0; n < len(sp.nodes); n++ {
		if n == maxConfigurations {
			return nil, fmt.Errorf("states and counters make more than %d configurations, too many to check", maxConfigurations)
		}
		s := &m.States[sp.nodes[n].state]
		if s.Kind == contracts.StateEnd {
			continue
		}
		choices := sp.branches[sp.nodes[n].state].choices(values[n])
		arcs := make([]arc, len(choices))
		for i, ch := range choices {
			if ch.edge < 0 {
				arcs[i] = arc{ch, visit(m.Fallback, values[n], "")}
			} else {
				arcs[i] = arc{ch, visit(s.Edges[ch.edge].Target, values[n], s.Edges[ch.edge].Inc)}
			}
		}
		sp.nodes[n].arcs = arcs
	}
	return sp, nil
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
	queue := []visit{{from: -1}}
	for head := 0; head < len(queue); head++ {
		at := queue[head]
		n := &sp.nodes[at.node]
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

// pathTo returns a shortest path to a state.
func (sp *space) pathTo(target int) []int {
	return sp.search(monitor{
		phases: 1,
		faulty: func(state, _ int) bool { return state == target },
		next:   func(int, choice, int) int { return 0 },
	})
}
