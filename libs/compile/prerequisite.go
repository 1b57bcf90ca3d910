package compile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/mine"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/procedure"
)

// meet lays out a prerequisite, in whichever way a judge picks if there are several.
func (b *builder) meet(p path, at place, need *prerequisite) outcome {
	options := append([]procedure.Command{need.Command}, need.others...)
	at.clauses = need.clauses
	var all outcome
	for i, start := range b.pick(p, at.sub("which"), options) {
		c := need.call
		c.Command, c.given, c.conditions = options[i], maps.Clone(c.given), slices.Clone(c.conditions)
		out := b.call(start, at.sub(c.Name), c)
		all = outcome{nil, all.succeeded.join(out.succeeded), all.failed.join(out.failed), all.refused.join(out.refused)}
	}
	all.succeeded.done = append(slices.Clip(all.succeeded.done), need.Name)
	return all
}

// pick returns a path for each of some commands.
func (b *builder) pick(p path, at place, options []procedure.Command) []path {
	if len(options) == 1 {
		return []path{p}
	}
	labels := make([]string, len(options))
	for i, c := range options {
		labels[i] = cmp.Or(c.Text, c.Name)
	}
	return b.judge(p, at, "Which of these suits the task?", labels...)
}

// reuse reports whether the call just made is the prerequisite already, and if so gives c the same key.
func (b *builder) reuse(p path, c *call, need *prerequisite) bool {
	if p.latest == nil || p.latest.Call.Operation != need.Name {
		return false
	}
	if need.key == nil {
		return true
	}
	key := p.latest.Call.Args[need.key.Earlier()].Var
	if key != "" {
		c.given[need.key.Arg] = key
	}
	return key != ""
}

// require narrows the success of a path's latest call by some conditions, and returns the path on which they fail.
func (b *builder) require(p path, conditions []string) path {
	n := p.latest
	if conditions = slices.DeleteFunc(conditions, func(condition string) bool { return !b.bindFields(n, condition) }); len(conditions) == 0 {
		return path{}
	}
	n.edges[0].If = allOf(append([]string{n.edges[0].If}, conditions...))
	refused := &contracts.Edge{If: varOK}
	n.edges = slices.Insert(n.edges, 1, refused)
	p.exits, p.latest = []*string{&refused.To}, nil
	return p
}

// A prerequisite is a call that some rules want before another.
type prerequisite struct {
	call
	// others holds the commands that would do as well.
	others  []procedure.Command
	key     *contracts.Key
	clauses []string
}

// prerequisites returns what the rules want before a call, and the path has not already done.
func (b *builder) prerequisites(p path, c call) []*prerequisite {
	var needs []*prerequisite
	for _, r := range b.rulesOn(c.Command, contracts.RuleBefore, contracts.RuleCondition) {
		command, key := b.commandFor(r.Needs[0]), r.Key
		if key != nil && (key.Listed || !slices.ContainsFunc(b.params(c.Command), func(p mine.Param) bool { return p.Name == key.Arg })) {
			key = nil
		}
		fresh := key != nil || r.Kind == contracts.RuleCondition && r.Key == nil && b.isRead(command.Op) || len(r.VoidedBy) > 0 && r.Step == ""
		switch {
		case !fresh && p.has(r.Needs), command.Name == c.Name, slices.Contains(c.within, command.Name), len(c.within) == maxNesting:
			continue
		case r.Origin == contracts.OriginMined && !b.isRead(command.Op) && key == nil:
			// A write is not made on the strength of a habit. The stepper keeps the rule instead.
			continue
		}
		i := slices.IndexFunc(needs, func(n *prerequisite) bool { return n.Name == command.Name })
		if i < 0 {
			i, needs = len(needs), append(needs, &prerequisite{call: call{Command: command, within: append(slices.Clip(c.within), c.Name)}})
		}
		if len(needs[i].others) == 0 {
			for _, other := range r.Needs[1:] {
				if !operation.IsWildcard(other.Operation) {
					needs[i].others = append(needs[i].others, b.commandFor(other))
				}
			}
		}
		needs[i].key = cmp.Or(needs[i].key, key)
		if r.If != "" && key == r.Key {
			needs[i].conditions = append(needs[i].conditions, r.If)
		}
		if r.Clause != "" && !slices.Contains(needs[i].clauses, r.Clause) {
			needs[i].clauses = append(needs[i].clauses, r.Clause)
		}
	}
	return needs
}

// maxNesting is how deep prerequisites of prerequisites are laid out.
const maxNesting = 4

func (b *builder) commandFor(p contracts.Pattern) procedure.Command {
	c := b.command(p.Operation)
	if p.Operation == operation.Edit {
		c.Words = p.With
	}
	return c
}

// has reports whether the path has done one of some operations.
func (p path) has(patterns []contracts.Pattern) bool {
	return slices.ContainsFunc(patterns, func(pattern contracts.Pattern) bool { return slices.Contains(p.done, pattern.Operation) })
}
