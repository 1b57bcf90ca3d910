package mine

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// isAbbreviation reports whether a value is as short as the code of a region, which a field named "state" may also hold.
func isAbbreviation(value string) bool {
	return len(value) == len(`"XX"`) && value[0] == '"' && value == strings.ToUpper(value) && value != `"OK"`
}

// mattersToAll reports whether a field decides on a class of operations as a whole: each has one value of
// it nearly always, and the field is a yes or no that sounds like a verdict, or that is too much for chance.
func (l *learner) mattersToAll(class []contracts.Pattern, at fact) bool {
	var total evidence
	chance, isFlag := 1.0, true
	for _, p := range class {
		at.Op = p.Operation
		values, few := l.found(at)
		var usual string
		runs := 0
		for _, v := range slices.Sorted(maps.Keys(values)) {
			if runs += values[v].Runs; values[v].Runs > values[usual].Runs {
				usual = v
			}
		}
		e := evidence{held: values[usual], broken: runs - values[usual].Runs}
		if !few || !e.within(ownTolerance) {
			return false
		}
		if runs > 0 {
			// Each exception could have been any of the runs.
			chance *= l.chance(at, usual, e.held) * math.Pow(float64(runs), float64(e.broken))
			total, isFlag = total.plus(e), isFlag && (usual == "True" || usual == "False")
		}
	}
	isVerdict := slices.ContainsFunc(operation.Words(at.B), func(word string) bool { return slices.Contains(verdicts, word) })
	return total.held.Runs >= minOrderRuns && total.within(tolerance) && (chance < coincidence || isFlag && (isVerdict || l.Clause(at.B, at.B) != ""))
}

// verdicts are the words in the name of a flag that grants or withholds something.
var verdicts = strings.Fields("eligible verified valid allowed approved authorized enabled active can locked blocked frozen passed")

// isLifecycle reports whether a field says how far along its record is: by its name, or because writes move it on.
func (l *learner) isLifecycle(field string) bool {
	if words := operation.Words(field); len(words) > 0 && slices.Contains([]string{"status", "state", "stage", "phase"}, words[len(words)-1]) && !strings.Contains(field, ".") {
		return true
	}
	return field != "" && slices.ContainsFunc(l.doers(), func(op string) bool { return l.runs(changes, op, field) >= minEffectRuns })
}

// isGeneral reports whether a value belongs to the skill and not to one task: several records had it, or the skill speaks of it.
func (l *learner) isGeneral(value string, t tally) bool {
	return !strings.HasPrefix(value, `"`) || len(t.Witnesses) >= minDataRuns || l.Mentions(unquote(value))
}

// isBacked reports whether a clause restricts an operation by a field and its value.
func (l *learner) isBacked(at fact, value string) bool {
	if at.B == "" || value == `""` {
		return false
	}
	if strings.HasPrefix(value, `"`) {
		return l.Clause(at.Op, "only", at.B, unquote(value)) != ""
	}
	return value != none && l.Clause(at.Op, "only", at.B) != ""
}

// chance returns how likely it is that all the records had a value, if the operation did not care.
func (l *learner) chance(at fact, value string, held tally) float64 {
	given := l.values[fact{Kind: gives, Op: at.A, A: at.B}]
	if given == nil || given.Open || len(given.Values) > maxAllowed+1 || value == none || strings.HasPrefix(value, `"`) && len(held.Witnesses) < minOrderRuns {
		return 1
	}
	total := 0
	for _, t := range given.Values {
		total += t.Runs
	}
	// Runs of one task repeat one record, so records are counted while they can be told apart.
	n := len(held.Witnesses)
	if n == maxWitnesses || !strings.HasPrefix(value, `"`) {
		n = held.Runs
	}
	return math.Pow(float64(given.Values[value].Runs)/float64(total), float64(n))
}
