package procedure

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

func (a Action) op() operation.Op     { return a.Options[0].Op }
func (a Action) runsTests() bool      { return operation.RunsTests(a.op()) }
func (a Action) isCheck() bool        { return operation.IsCheck(a.op()) }
func (a Action) isEdit() bool         { return a.op().Name == operation.Edit }
func (a Action) isTool() bool         { return !a.op().Shell && !a.isEdit() }
func (a Action) isRequired() bool     { return !a.Optional }
func (a Action) isSame(b Action) bool { return a.op().Name == b.op().Name }

// anyOf returns the action that any of some commands performs. Where test commands
// are only samples, or one for each kind of project, so does any other test command.
func anyOf(options []Command, samples bool) Action {
	a := Action{Options: options}
	allTests := true
	for _, c := range options {
		p := contracts.Pattern{Operation: c.Name}
		if c.Name == operation.Edit {
			p.With = c.Words
		}
		if !slices.ContainsFunc(a.Needs, func(q contracts.Pattern) bool { return q.Operation == p.Operation && slices.Equal(q.With, p.With) }) {
			a.Needs = append(a.Needs, p)
		}
		allTests = allTests && operation.RunsTests(c.Op)
	}
	if allTests && (samples || len(a.Needs) > 2) {
		a.Needs = append(a.Needs, contracts.Pattern{Operation: operation.Tests})
	}
	return a
}

// actionsIn returns the actions that a sentence names. Where granted is set, its opening condition is taken to hold.
func actionsIn(catalog *operation.Catalog, s sentence, granted bool) []Action {
	var actions []Action
	for i, code := range s.spans {
		before, after := s.around(i)
		commands := commandsOf(catalog, code, before)
		if last := len(actions) - 1; len(commands) == 0 && last >= 0 && actions[last].isTool() {
			// In "call a, b or c" the verb holds for all three.
			commands = commandsOf(catalog, code, "call ")
		}
		if file, ok := editedDocument(code, s.text, before); ok {
			commands = []Command{{Op: operation.Op{Name: operation.Edit, Words: []string{file}}, Path: code, Adds: adding.in(s.text)}}
		}
		if len(commands) == 0 || isForbidden(before) || describes(s.text) && !running.in(before) {
			continue
		}
		sample := example.in(s.text)
		if last := len(actions) - 1; last >= 0 && len(commands) == 1 && isAlternative(before, after) {
			merged := anyOf(append(actions[last].Options, commands[0]), sample)
			merged.Optional = actions[last].Optional
			actions[last] = merged
			continue
		}
		hedged := !granted && isConditional(before) || awaiting.in(before) || endsInCondition(after) || failsOnPurpose(s.text)
		for _, c := range commands {
			a := anyOf([]Command{c}, sample)
			// A look-up in parentheses is one way among many to learn something.
			hint := operation.IsFree(c.Name) && inAnAside.in(before)
			a.Optional = hedged || hint || sample && !a.runsTests() || isDispensable(c)
			actions = append(actions, a)
		}
	}
	return actions
}

// isAlternative reports whether a span is joined to the one before it by "or", directly or at the end of a list.
func isAlternative(before, after string) bool {
	gaps := strings.Split(before[strings.LastIndex(before, span)+len(span):]+span+after, span)
	for _, gap := range gaps[:len(gaps)-1] {
		if strings.TrimSpace(gap) != "," {
			return either.in(gap)
		}
	}
	return false
}

// isDispensable reports whether a run can do without a command and still have followed the step.
func isDispensable(c Command) bool {
	return c.Tool != "" && operation.IsIncidental(c.Name) || strings.HasSuffix(c.Name, "watch")
}
