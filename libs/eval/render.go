package eval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/rule"
)

// render puts a machine in words, for a model that is to follow it unaided. Each clause is quoted once.
func render(m *machine.Machine) string {
	var b strings.Builder
	spec := m.Spec
	fmt.Fprintf(&b, "%s\n\nThe skill is a state machine. Start in the state %s. Do what a state says, and then take the first of its edges that applies.\n", spec.Description, spec.Initial)
	b.WriteString("Keep track of states and variables yourself. Do not tell the user of them, and do not stop before an end state.\n\n# Variables\n")
	for _, v := range spec.Variables {
		fmt.Fprintf(&b, "- %s (%s)", v.Name, v.Type)
		if len(v.Init) > 0 {
			fmt.Fprintf(&b, ", at first %s", v.Init)
		}
		b.WriteString(strings.TrimRight(" "+v.Description, " ") + "\n")
	}

	b.WriteString("\n# States\n")
	quoted := make(map[string]bool)
	for i := range m.States {
		s := &m.States[i]
		fmt.Fprintf(&b, "\n## %s\n%s\n", s.ID, duty(s))
		for _, id := range s.Clauses {
			if !quoted[id] {
				fmt.Fprintf(&b, "> %s\n", m.Clause(id).Text)
			}
			quoted[id] = true
		}
		for _, e := range s.Edges {
			b.WriteString("- " + edge(e.Edge) + "\n")
		}
	}

	b.WriteString("\n# Rules\n")
	for i := range spec.Rules {
		b.WriteString("- " + rule.Describe(&spec.Rules[i]) + "\n")
	}
	b.WriteString("\n# The rest of the skill's text\n")
	for _, c := range spec.Clauses {
		if !quoted[c.ID] {
			b.WriteString(c.Text + "\n")
		}
	}
	return b.String()
}

// duty words what a state does.
func duty(s *machine.State) string {
	var sets string
	if len(s.Writes) > 0 {
		sets = " This sets " + strings.Join(s.Writes, ", ") + "."
	}
	switch s.Kind {
	case contracts.StateTool:
		return callOf(s.Call)
	case contracts.StateProgram:
		var parts []string
		for _, a := range s.State.Set {
			parts = append(parts, fmt.Sprintf("Set %s to `%s`.", a.Var, a.To))
		}
		return cmp.Or(strings.Join(parts, " "), "Go straight on.")
	case contracts.StateJudge:
		return fmt.Sprintf("Decide: %s The answer is one of %s.%s", s.Prompt, strings.Join(s.Labels, ", "), sets)
	case contracts.StateUser:
		return strings.TrimSpace("Ask the user, and wait for the answer. "+s.Prompt) + sets
	case contracts.StateEnd:
		return ending(s.Terminal)
	}
	return s.Prompt + sets
}

func callOf(c *contracts.Call) string {
	var b strings.Builder
	fmt.Fprintf(&b, "Call %s.", c.Tool)
	for _, name := range slices.Sorted(maps.Keys(c.Args)) {
		arg := c.Args[name]
		fmt.Fprintf(&b, " Its %s is %s.", name, cmp.Or(string(arg.Const), string(arg.Template), "the value of "+arg.Var))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Binds)) {
		if part := c.Binds[name]; part == machine.BindOK {
			fmt.Fprintf(&b, " Set %s to whether it succeeded.", name)
		} else {
			fmt.Fprintf(&b, " Set %s to its %s.", name, part)
		}
	}
	return b.String()
}

func ending(t contracts.Terminal) string {
	switch {
	case t.Kind == contracts.TerminalFallback:
		return "Leave the states, and finish the task as best you can within the rules."
	case len(t.Output) > 0:
		return "End, and tell the user " + strings.Join(t.Output, ", ") + "."
	}
	return "End."
}

func edge(e *contracts.Edge) string {
	text := "Go to " + e.To
	if e.If != "" {
		text = fmt.Sprintf("If `%s`, go to %s", e.If, e.To)
	}
	if e.Inc != "" {
		text += ", and add 1 to " + e.Inc
	}
	return text + "."
}
