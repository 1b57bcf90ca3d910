package report

import (
	"html/template"

	"github.com/skillwright/skillwright/contracts"
)

// A graph is the machine as it is drawn: a main sheet, and one for each branch of a hub.
type graph struct {
	States int
	Legend []kind
	Main   template.HTML
	Fans   []drawnFan
	Cards  template.HTML
}

type drawnFan struct {
	Hub      link
	Branches []template.HTML
}

func (s *source) graph() graph {
	p := s.partition()
	main, states := s.mainSheet(p).draw()
	g := graph{States: len(s.machine.States), Legend: s.legend(), Main: main}
	for _, f := range p.fans {
		drawn := drawnFan{Hub: s.stateLink(s.machine.States[f.hub].ID)}
		for _, branch := range f.branches {
			picture, more := s.branchSheet(f.hub, branch).draw()
			drawn.Branches, states = append(drawn.Branches, picture), append(states, more...)
		}
		g.Fans = append(g.Fans, drawn)
	}
	g.Cards = s.cards(states)
	return g
}

// mainSheet draws the states outside all branches. One box stands for the
// branches of each hub, with an arrow to every state that they lead back to.
func (s *source) mainSheet(p partition) *sheet {
	sh := s.newSheet(p.main)
	if _, ok := s.states[s.machine.Initial]; ok {
		sh.enter(none, contracts.Edge{To: s.machine.Initial})
	}
	type entry struct{ hub, head int }
	drawnByBranch := map[entry]bool{}
	for i, f := range p.fans {
		box := sh.addFan(i, len(f.branches))
		sh.summarise(sh.boxOf[f.hub], box)
		led := map[int]bool{}
		for _, branch := range f.branches {
			drawnByBranch[entry{f.hub, branch[0]}] = true
			for _, state := range branch {
				for _, e := range s.machine.States[state].Edges {
					if to, ok := sh.find(e.To); ok && !led[to] && e.To != s.machine.Fallback {
						led[to] = true
						sh.summarise(box, to)
					}
				}
			}
		}
	}
	for _, state := range p.main {
		for _, e := range s.machine.States[state].Edges {
			if to, ok := s.states[e.To]; !ok || !drawnByBranch[entry{state, to}] {
				sh.connect(state, e)
			}
		}
	}
	return sh
}

// branchSheet draws one branch, under the hub's edges into it.
func (s *source) branchSheet(hub int, branch []int) *sheet {
	sh := s.newSheet(branch)
	for _, e := range s.machine.States[hub].Edges {
		if e.To == s.machine.States[branch[0]].ID {
			sh.enter(hub, e)
		}
	}
	for _, state := range branch {
		for _, e := range s.machine.States[state].Edges {
			sh.connect(state, e)
		}
	}
	return sh
}
