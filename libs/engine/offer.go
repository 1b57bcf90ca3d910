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
		return r.agent.fallback || !r.hasLookedAtADocument()
	}
	return tool.Effect != contracts.EffectRead || !r.goesRound(tool.Name)
}

// hasLookedAtADocument reports whether the looks of an agent state have found a document that it is to change.
func (r *Run) hasLookedAtADocument() bool {
	own := r.events[r.agent.known:]
	return slices.ContainsFunc(own[:min(len(own), len(r.effect.Looks))], func(e contracts.Event) bool { return e.Name == "read" && !e.Error })
}
