package machine

import (
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// RulesOnlyIn returns the rules of one machine that another lacks.
func RulesOnlyIn(spec, other *contracts.Machine) []contracts.Rule {
	return slices.DeleteFunc(slices.Clone(spec.Rules), func(r contracts.Rule) bool {
		return slices.ContainsFunc(other.Rules, func(o contracts.Rule) bool { return o.ID == r.ID })
	})
}
