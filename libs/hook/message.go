package hook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/rule"
)

// signature starts all that the hook says to an agent. The rest is plain statement, which models trust more than orders.
const signature = "Skillwright: "

// maxListed and maxQuote keep a message well within what clients pass on.
const (
	maxListed = 5
	maxQuote  = 400
)

func refusalOfCall(m *machine.Machine, breaches []rule.Breach) string {
	return fmt.Sprintf("%sthis call was not run, because it goes against the skill %q.\n%s\nOnly the user can set the skill aside, by saying \"never mind\".", signature, m.Spec.Name, list(m, breaches))
}

func adviceOnCall(m *machine.Machine, breaches []rule.Breach) string {
	return fmt.Sprintf("%sthis call goes against the skill %q.\n%s", signature, m.Spec.Name, list(m, breaches))
}

func refusalOfStop(m *machine.Machine, open []rule.Breach) string {
	return fmt.Sprintf("%sthe skill %q is not finished.\n%s\nIf a step cannot be done, or the user does not want it, say so and stop.", signature, m.Spec.Name, list(m, open))
}

func noticeOfStop(m *machine.Machine, open []rule.Breach) string {
	return fmt.Sprintf("%sthe agent stopped with the skill %q unfinished.\n%s", signature, m.Spec.Name, list(m, open))
}

// list says which step is due, with its clause, and then what else is wrong.
func list(m *machine.Machine, breaches []rule.Breach) string {
	var lines, steps []string
	for _, b := range breaches {
		if len(lines) == maxListed || b.Rule.Step != "" && slices.Contains(steps, b.Rule.Step) {
			continue
		}
		var line string
		switch i := slices.IndexFunc(m.Spec.Steps, func(s contracts.Step) bool { return s.ID == b.Rule.Step }); {
		case b.Rule.Origin == contracts.OriginMined:
			line = "Unlike in earlier good runs, " + b.Message + "."
		case i < 0 || b.Rule.Kind == contracts.RuleNever || b.Rule.Kind == contracts.RuleAtMost:
			line = "Rule: " + b.Message + "." + quote(m, b.Rule)
		case len(steps) == 0:
			line = fmt.Sprintf("Due now is step %d (%s): %s.%s", m.Spec.Steps[i].Number, m.Spec.Steps[i].Title, b.Message, quote(m, b.Rule))
			steps = append(steps, b.Rule.Step)
		default:
			line = fmt.Sprintf("After that comes step %d (%s).", m.Spec.Steps[i].Number, m.Spec.Steps[i].Title)
			steps = append(steps, b.Rule.Step)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func quote(m *machine.Machine, r *contracts.Rule) string {
	c := m.Clause(r.Clause)
	if c == nil {
		return ""
	}
	return fmt.Sprintf("\n  %s:%d says: %.*s", c.File, c.Line, maxQuote, c.Text)
}
