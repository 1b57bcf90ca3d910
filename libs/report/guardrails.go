package report

import (
	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guardrail"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/synopsis"
)

// guardrails is the account of a machine's guardrails, and of the runs that they were tried on.
type guardrails struct {
	All  []guardrailRow
	Runs contracts.Outcomes
}

type guardrailRow struct {
	contracts.Guardrail
	Purpose string
	Runs    contracts.Outcomes
	Firings capped[replay.Firing]
}

func (s *source) listGuardrails() guardrails {
	list := guardrails{Runs: s.replay.Runs}
	for _, g := range s.machine.Guardrails {
		activity := s.replay.Guardrails[g.Name]
		firings := first(synopsis.PerGuardrail, replay.Firings(g.Name, s.examples)).of(activity.Firings)
		list.All = append(list.All, guardrailRow{g, guardrail.Purpose(g), activity.Runs, firings})
	}
	return list
}
