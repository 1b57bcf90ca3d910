package procedure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/libs/skill"
)

// isConditional reports whether a text makes what it asks depend on a condition or on the reader's choice.
func isConditional(text string) bool {
	cued := func(text string) bool { return condition.in(text) || permission.in(text) || scope.in(text) }
	return cued(text) && cued(withoutIdioms(text)) || platform.in(text)
}

// endsInCondition reports whether the words after a command put a condition on running it.
func endsInCondition(after string) bool {
	return condition.in(after) && hasCondition(onFailure.before(sequel.before(after)))
}

func hasCondition(text string) bool { return condition.in(text) && condition.in(withoutIdioms(text)) }

// mainClause returns an order without what is said of its purpose, its outcome and its failure.
func mainClause(text string) string {
	if strings.HasPrefix(text, "if ") || strings.HasPrefix(text, "如果") {
		return text
	}
	return cmp.Or(onFailure.before(sequel.before(text)), text)
}

func withoutIdioms(text string) string {
	return progress.replace(idiom.remove(text), func(met string) string {
		if denial.in(met) {
			return met
		}
		return ""
	})
}

// opensWithCondition reports whether a sentence puts a condition on all that it and the rest of its step ask for.
func opensWithCondition(text string) bool {
	before, _, _ := strings.Cut(mainClause(text), span)
	return isConditional(before) && !example.in(before) || strings.Contains(text, "optional") && hasCondition(text)
}

// hedges reports whether what a text introduces is conditional, an example, or something not to do.
func hedges(text string) bool { return isConditional(text) || example.in(text) || isNegative(text) }

func isNegative(text string) bool { return negated.in(insistence.remove(text)) }

// isForbidden reports whether the words before a command say not to run it.
func isForbidden(before string) bool { return isNegative(before) && isNegative(turn.afterLast(before)) }

// describes reports whether a sentence only says how things are.
func describes(text string) bool { return describing.in(text) && !modal.in(text) && !mustPass.in(text) }

// goesOnToChange reports whether a text asks for a change after the last command that it says to run.
func goesOnToChange(text string) bool {
	_, after, _ := strings.Cut(ordersRun.afterLast(text), span)
	return thenChanges.in(after)
}

// isDirective reports whether a clause tells the agent what to do or not to do.
func isDirective(c *skill.Clause) bool {
	return c.Kind != skill.Heading && c.Kind != skill.Fence &&
		slices.ContainsFunc(sentences(c.Text), func(s sentence) bool {
			return !strings.HasPrefix(s.text, span) && imperative.in(s.text) || modal.in(s.text)
		})
}

// failsOnPurpose reports whether a text asks for a check in order to see it fail.
func failsOnPurpose(text string) bool { return expectsFailure.in(text) && !expectsSuccess.in(text) }
