package engine

import (
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/tools"
)

// offers reports whether the current agent is told of a tool. A plain tool loop is told of all.
// This changes only what a model is asked, and not which calls a run allows.
func (r *Run) offers(tool tools.Tool) bool {
	switch {
	case r.agent.unaided:
		return true
	case !tool.Local:
		return r.agent.fallback || r.mayRun(&operation.Op{Name: operation.OfTool(tool.Name)})
	case tool.Name == "write":
		// Small models add to a document by writing only the new part over it.
		return r.agent.fallback || !slices.ContainsFunc(r.effect.Looks, func(l contracts.Look) bool { return l.Keep })
	}
	return tool.Effect != contracts.EffectRead || !r.goesRound(tool.Name)
}
