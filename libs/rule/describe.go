package rule

import (
	"fmt"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// Describe says a rule in words.
func Describe(r *contracts.Rule) string {
	on, needs := operation.Describe(r.On), operation.Describe(r.Needs)
	if r.OnNewWrites {
		on += " (or a new write)"
	}
	var same, voided string
	if r.Key != nil {
		same = " on the same " + r.Key.Arg
	}
	if len(r.VoidedBy) > 0 {
		voided = ", and again after " + operation.Describe(r.VoidedBy)
	}
	switch r.Kind {
	case contracts.RuleBefore:
		return needs + same + " succeeds before " + on + voided
	case contracts.RuleCondition:
		return fmt.Sprintf("%s needs `%s` in the latest %s%s", on, r.If, operation.Noun(r.Needs), same)
	case contracts.RuleUserTurn:
		text := "the user answers before " + on
		if needs != "" {
			text += ", after " + needs
		}
		return text + voided
	case contracts.RuleSeen:
		return fmt.Sprintf("%s takes its %s from the user or an earlier result", on, r.Arg)
	case contracts.RuleMust:
		if len(r.Once) > 0 {
			return needs + " succeeds before the work is done, once the run has gone on to " + operation.Describe(r.Once)
		}
		return needs + " succeeds before the work is done"
	case contracts.RuleNever:
		return on + " never runs"
	case contracts.RuleAtMost:
		return on + " runs at most " + times(r.Max) + same
	default:
		return fmt.Sprintf("ending as %q needs the latest %s to have succeeded%s", r.Terminal, operation.Noun(r.Needs), voided)
	}
}

// ID names a rule by what it demands, whoever stated it and whatever supports it.
func ID(r contracts.Rule) string {
	return strings.ReplaceAll(string(r.Kind), "_", "-") + "-" + string(Demand(r)[:6])
}

// Demand digests what a rule demands. Rules with one digest judge every run alike.
func Demand(r contracts.Rule) contracts.Digest {
	r.ID, r.Origin, r.Drafted, r.Step, r.Clause, r.Support = "", "", false, "", "", nil
	data, _ := contracts.Marshal(r) // A rule holds nothing that JSON cannot.
	return contracts.DigestOf(data)
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", n)
}

// IsID reports whether text has the form of what ID returns.
func IsID(text string) bool {
	i := strings.LastIndexByte(text, '-')
	return i > 0 && len(text[i+1:]) == 6 && strings.Trim(text[i+1:], "0123456789abcdef") == ""
}
