package validate

import (
	"fmt"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
)

// edges reports the edges that no run takes, and the states where a run can find none to take.
func (c *checker) edges() {
	// takers holds, by state and edge, the nearest node from which the edge is taken.
	takers := make([]map[int]int, len(c.m.States))
	for i, n := range slices.Backward(c.space.nodes) {
		if takers[n.state] == nil {
			takers[n.state] = map[int]int{}
		}
		for _, a := range n.arcs {
			takers[n.state][a.edge] = i
		}
	}
	for i, s := range c.m.States {
		if takers[i] == nil || s.Kind == contracts.StateEnd {
			continue
		}
		hasDefault := slices.ContainsFunc(s.Edges, func(e machine.Edge) bool { return e.Guard == nil })
		switch n, stuck := takers[i][noEdge]; {
		case stuck:
			c.at(i, contracts.SeverityError, "no-default-edge", c.space.pathTo(n), "for some values none of its guards holds", "add an edge without a guard")
		case !hasDefault:
			c.at(i, contracts.SeverityWarning, "no-default-edge", nil, "it has no default edge, although its guards cover every value", "drop the last guard")
		}
		if n, fails := takers[i][guardFails]; fails {
			c.at(i, contracts.SeverityWarning, "guard-can-fail", c.space.pathTo(n), "a guard can meet a value of the wrong type, which sends the run to the fallback", "test the value before ordering or indexing it")
		}
		for j, e := range s.Edges {
			switch _, taken := takers[i][j]; {
			case taken:
			case e.Guard == nil:
				c.at(i, contracts.SeverityWarning, "dead-edge", nil, "the default edge to "+e.To+" is never taken: an earlier edge always applies", "remove it, and drop the last guard")
			case c.space.branches[i].holds[j]:
				c.at(i, contracts.SeverityWarning, "shadowed-edge", nil, fmt.Sprintf("the edge to %s is never taken: whenever `%s` holds, so does an earlier guard", e.To, e.If), "move it up, or remove it")
			default:
				c.at(i, contracts.SeverityWarning, "dead-edge", nil, fmt.Sprintf("the edge to %s is never taken: `%s` holds on no run", e.To, e.If), "correct the guard, or remove the edge")
			}
		}
	}
}

// termination finds the longest run, or a loop that can go on for ever.
func (c *checker) termination() {
	type frame struct{ node, arc int }
	const open = -1
	// longest holds the length of the longest run from each node: 0 before its visit, and open during it.
	longest := make([]int, len(c.space.nodes))
	stack := []frame{{}}
	longest[0] = open
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		arcs := c.space.nodes[top.node].arcs
		if top.arc == len(arcs) {
			longest[top.node] = 1
			for _, a := range arcs {
				longest[top.node] = max(longest[top.node], 1+longest[a.to])
			}
			stack = stack[:len(stack)-1]
			continue
		}
		to := arcs[top.arc].to
		top.arc++
		switch longest[to] {
		case 0:
			longest[to] = open
			stack = append(stack, frame{node: to})
		case open:
			state := c.space.nodes[to].state
			path := c.space.pathTo(to)
			for _, f := range stack[slices.IndexFunc(stack, func(f frame) bool { return f.node == to })+1:] {
				path = append(path, c.space.nodes[f.node].state)
			}
			c.at(state, contracts.SeverityError, "unbounded-loop", append(path, state), "a run can come back to it for ever", "count the loop with `inc`, and leave it when the counter reaches a bound")
			return
		}
	}
	c.LongestRun = longest[0]
	if limit := c.m.Spec.MaxSteps; limit > 0 && c.LongestRun > limit {
		c.report(contracts.Finding{
			Severity: contracts.SeverityWarning, Code: "outruns-limit",
			Message: fmt.Sprintf("the longest run takes %d steps, but max_steps stops it at %d", c.LongestRun, limit),
			Fix:     fmt.Sprintf("raise max_steps to %d, or lower the loops' bounds", c.LongestRun),
		})
	}
}
