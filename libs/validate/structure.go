package validate

import (
	"fmt"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// structure checks what needs no guard to be evaluated.
func (c *checker) structure() {
	forward, backward := make([][]int, len(c.m.States)), make([][]int, len(c.m.States))
	var ends []int
	for i, s := range c.m.States {
		if s.Kind == contracts.StateEnd {
			ends = append(ends, i)
			continue
		}
		for _, e := range s.Edges {
			forward[i], backward[e.Target] = append(forward[i], e.Target), append(backward[e.Target], i)
		}
	}
	reached, canEnd := flood(forward, c.m.Initial), flood(backward, ends...)
	for i := range c.m.States {
		switch {
		case !reached[i] && i != c.m.Fallback:
			c.at(i, contracts.SeverityError, "unreachable-state", nil, "no edge leads to it from the initial state", "add an edge to it, or remove it")
		case !canEnd[i]:
			c.at(i, contracts.SeverityError, "no-way-to-end", nil, "no end state can be reached from it", "add an edge that leads to an end state")
		}
		c.wiring(i)
	}
	for i := range c.m.Spec.Rules {
		if r := &c.m.Spec.Rules[i]; r.Kind == contracts.RuleEvidence && rule.Binds(r, c.m.States[c.m.Fallback].Terminal) {
			c.at(c.m.Fallback, contracts.SeverityError, "fallback-needs-evidence", nil,
				"any run may end at the fallback, but rule "+r.ID+" asks its terminal for evidence", "give the fallback a terminal of its own")
		}
	}
}

// wiring checks that a state agrees with the rest of the machine about its operation and its inputs.
func (c *checker) wiring(i int) {
	s, known := &c.m.States[i], c.m.Spec.Operations
	if s.Kind == contracts.StateTool && len(known) > 0 && !slices.ContainsFunc(known, func(op contracts.Operation) bool { return op.Name == s.Call.Operation }) {
		c.at(i, contracts.SeverityError, "unknown-operation", nil, fmt.Sprintf("`%s` is not among the machine's operations", s.Call.Operation), "correct the name, or list the operation")
	}
	if s.History || s.Kind != contracts.StateModel && s.Kind != contracts.StateJudge {
		return
	}
	words := operation.Words(s.Prompt)
	for _, v := range c.m.Spec.Variables {
		if v.Input != "" && slices.Contains(words, v.Name) && !slices.Contains(s.Reads, v.Name) {
			c.at(i, contracts.SeverityNote, "input-not-read", nil, "the prompt speaks of the input "+v.Name+", which the state does not read", "add it to the state's reads")
		}
	}
}

// coverage sorts the directive clauses by what, if anything, makes them count.
func (c *checker) coverage() {
	carried, observed := map[string]bool{}, map[string]bool{}
	for _, s := range c.m.States {
		for _, id := range s.Clauses {
			carried[id] = true
			observed[id] = observed[id] || s.Kind == contracts.StateTool || s.Kind == contracts.StateUser
		}
	}
	for _, r := range c.m.Spec.Rules {
		observed[r.Clause] = true
	}
	for _, clause := range c.m.Spec.Clauses {
		switch {
		case !clause.Directive || observed[clause.ID]:
		case carried[clause.ID]:
			c.Unobservable = append(c.Unobservable, clause.ID)
		default:
			c.Uncovered = append(c.Uncovered, clause.ID)
		}
	}
}

// flood marks the nodes of a graph that can be reached from some of them.
func flood(next [][]int, from ...int) []bool {
	marked := make([]bool, len(next))
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if i := queue[0]; !marked[i] {
			marked[i] = true
			queue = append(queue, next[i]...)
		}
	}
	return marked
}
