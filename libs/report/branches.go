package report

import (
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/layout"
)

// hubWidth is how many different ways onward make a state a hub. Side by side,
// so many would be wider than a screen.
const hubWidth = 6

// A partition divides the states between the main sheet and the branches of
// hubs, each of which is drawn by itself so that they can wrap like words. An
// edge between sheets is a stub, so any partition gives a true picture.
type partition struct {
	main []int
	fans []fan
}

// A fan is a hub and its branches.
type fan struct {
	hub int
	// A branch begins with its head, a successor of the hub, and holds the states that only that leads to.
	branches [][]int
}

// The owner of a state is the head of its branch, or one of these.
const (
	unreached = -1
	inMain    = -2
)

// A divider works a partition out. States are known by their positions in the machine.
type divider struct {
	// next holds the different states that each leads to, without those from which it was reached.
	next  [][]int
	isHub []bool
	owner []int
}

func (s *source) partition() partition {
	states := s.machine.States
	d := s.newDivider()
	for _, id := range []string{s.machine.Initial, s.machine.Fallback} {
		if i, ok := s.states[id]; ok {
			d.claim(i, inMain)
		}
	}

	// All heads are marked before any branch grows, so that none swallows another.
	heads := make([][]int, len(states))
	for hub := range states {
		for _, i := range d.next[hub] {
			switch {
			case !d.isHub[hub] || d.owner[i] != unreached:
			case d.isHub[i] || states[i].Kind == contracts.StateEnd:
				d.owner[i] = inMain
			default:
				d.owner[i], heads[hub] = i, append(heads[hub], i)
			}
		}
	}
	for _, head := range slices.Concat(heads...) {
		for _, i := range d.next[head] {
			d.claim(i, head)
		}
	}

	var p partition
	tails := make([][]int, len(states))
	for i, head := range d.owner {
		if head < 0 {
			p.main = append(p.main, i)
		} else if head != i {
			tails[head] = append(tails[head], i)
		}
	}
	for _, hub := range p.main {
		f := fan{hub: hub}
		for _, head := range heads[hub] {
			f.branches = append(f.branches, append([]int{head}, tails[head]...))
		}
		if f.branches != nil {
			p.fans = append(p.fans, f)
		}
	}
	return p
}

func (s *source) newDivider() *divider {
	states := s.machine.States
	n := len(states)
	// The search for cycles starts at node 0, so that one leads to the initial state, and state i is node i+1.
	var edges []layout.Edge
	if i, ok := s.states[s.machine.Initial]; ok {
		edges = append(edges, layout.Edge{To: i + 1})
	}
	for i := range states {
		for _, e := range states[i].Edges {
			if j, ok := s.states[e.To]; ok {
				edges = append(edges, layout.Edge{From: i + 1, To: j + 1})
			}
		}
	}
	ranks := layout.Ranks(n+1, edges)[1:]
	d := &divider{
		next:  make([][]int, n),
		isHub: make([]bool, n), owner: slices.Repeat([]int{unreached}, n),
	}
	listedBy, ways := slices.Repeat([]int{none}, n), make([]int, n)
	for _, e := range edges {
		if i, j := e.From-1, e.To-1; i != none && ranks[j] > ranks[i] && listedBy[j] != i {
			listedBy[j], d.next[i] = i, append(d.next[i], j)
			if states[j].Kind != contracts.StateEnd {
				ways[i]++
			}
			d.isHub[i] = ways[i] >= hubWidth
		}
	}
	return d
}

// claim gives a state and those after it to an owner, as far as the next hub or head.
// One that two owners reach goes to the main sheet, so each changes hands at most twice.
func (d *divider) claim(i, by int) {
	if d.owner[i] == by || d.owner[i] == inMain || d.owner[i] == i {
		return
	}
	if d.owner[i] != unreached || d.isHub[i] {
		by = inMain
	}
	if d.owner[i] = by; !d.isHub[i] {
		for _, j := range d.next[i] {
			d.claim(j, by)
		}
	}
}
