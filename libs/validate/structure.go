package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/skillwright/skillwright/contracts"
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
	}
	c.names()
	c.fallback()
	for i := range c.m.States {
		c.prompt(i)
	}
}

// names checks the names that machine.New does not need to resolve.
func (c *checker) names() {
	listed := map[string]bool{}
	for _, op := range c.m.Spec.Operations {
		listed[op.Name] = true
	}
	for i, s := range c.m.States {
		if s.Call != nil && len(listed) > 0 && !listed[s.Call.Operation] {
			c.at(i, contracts.SeverityError, "unknown-operation", nil, fmt.Sprintf("`%s` is not among the machine's operations", s.Call.Operation), "correct the name, or list the operation")
		}
	}
	taken := map[string]bool{}
	for _, r := range c.m.Spec.Rules {
		if taken[r.ID] {
			c.report(contracts.Finding{Severity: contracts.SeverityWarning, Code: "duplicate-id", Message: fmt.Sprintf("two rules are named %q", r.ID), Fix: "rename one of them"})
		}
		taken[r.ID] = true
	}
}

// fallback checks that nothing is claimed or asked of the one end that any run may come to.
func (c *checker) fallback() {
	const fix = "give the fallback a terminal of its own, of kind fallback"
	terminal := c.m.States[c.m.Fallback].Terminal
	if terminal.ClaimsDone() {
		c.at(c.m.Fallback, contracts.SeverityError, "bad-fallback", nil, "any run may end at the fallback, but its terminal says that the work is done", fix)
	}
	for _, r := range c.m.Spec.Rules {
		if r.Kind == contracts.RuleEvidence && r.Terminal == terminal.ID {
			c.at(c.m.Fallback, contracts.SeverityError, "fallback-needs-evidence", nil, "any run may end at the fallback, but rule "+r.ID+" asks its terminal for evidence", fix)
		}
	}
}

// prompt checks that a model is shown the inputs that its prompt speaks of.
func (c *checker) prompt(i int) {
	s := &c.m.States[i]
	if s.History || s.Kind != contracts.StateModel && s.Kind != contracts.StateJudge {
		return
	}
	settled := slices.Clone(s.Reads)
	for word := range strings.FieldsFuncSeq(s.Prompt, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if v := cmp.Or(c.m.Variable(word), c.m.Variable(strings.ToLower(word))); v != nil && v.Input != "" && !slices.Contains(settled, v.Name) {
			c.at(i, contracts.SeverityNote, "input-not-read", nil, "the prompt speaks of the input "+v.Name+", which the state does not read", "add it to the state's reads")
			settled = append(settled, v.Name)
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
