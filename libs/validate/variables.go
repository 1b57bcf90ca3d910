package validate

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
)

// variables looks for a path on which a variable is read before anything has written it.
func (c *checker) variables() {
	n := len(c.m.States)
	writes, guarded := make([][]string, n), make([][]string, n)
	for i := range c.m.States {
		writes[i], guarded[i] = writesOf(&c.m.States[i]), namesIn(guardsOf(&c.m.States[i]))
	}
	for _, v := range c.m.Spec.Variables {
		blank := string(v.Init) == `""`
		if v.Input != "" || v.Optional || len(v.Init) > 0 && !blank {
			continue
		}
		reads, sets := make([]bool, n), make([]bool, n)
		for i := range c.m.States {
			s := &c.m.States[i]
			sets[i] = slices.Contains(writes[i], v.Name)
			reads[i] = slices.Contains(s.Needs, v.Name) || slices.Contains(s.Terminal.Output, v.Name) ||
				!blank && !sets[i] && slices.Contains(guarded[i], v.Name)
		}
		path := c.space.search(monitor{
			phases: 1,
			faulty: func(state, _ int) bool { return reads[state] },
			next: func(state int, by choice, _ int) int {
				s := &c.m.States[state]
				if sets[state] && (!by.failed || !needsSuccess(s, v.Name)) || by.edge >= 0 && s.Edges[by.edge].Inc == v.Name {
					return -1
				}
				return 0
			},
		})
		switch {
		case path == nil:
		case blank:
			c.at(path[len(path)-1], contracts.SeverityWarning, "read-before-write", path, v.Name+" can still hold its empty initial value here", "write it on every path, or give it a value that says so")
		default:
			c.at(path[len(path)-1], contracts.SeverityError, "read-before-write", path, v.Name+" can be read here before anything has written it", "write it on every path, or give it an initial value")
		}
	}
	for i, s := range c.m.States {
		for _, name := range s.Terminal.Output {
			if c.m.Variable(name) == nil {
				c.at(i, contracts.SeverityError, "unknown-variable", nil, "its terminal outputs "+name+", which nothing declares or writes", "correct the terminal's output")
			}
		}
	}
}

// needsSuccess reports whether a tool state gives a variable a value only when its call succeeds.
func needsSuccess(s *machine.State, name string) bool {
	return strings.HasPrefix(s.Call.Binds[name], machine.BindResult)
}
