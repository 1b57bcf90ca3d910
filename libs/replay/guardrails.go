package replay

import (
	"fmt"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guardrail"
	"github.com/skillwright/skillwright/libs/machine"
)

// Guarded is Trace, and also says where the machine's guardrails would have fired. That has no
// bearing on whether the trace conforms. The teacher's selection may be nil.
func Guarded(m *machine.Machine, t *contracts.Trace, teacher *contracts.Selection) contracts.Verdict {
	v := Trace(m, t)
	v.Firings = m.Guardrails.Replay(t, teacher)
	v.Guardrails = guardrail.Names(v.Firings)
	return v
}

// A Firing is a firing, and the id of its trace.
type Firing struct {
	Trace string
	*contracts.Firing
}

// Gist returns the start of what the guardrail said, in one line, and the move that it wanted.
func (f Firing) Gist() string {
	const longest = 300
	gist := fmt.Sprintf("%.*s", longest, f.Text)
	if f.After != nil {
		gist += fmt.Sprintf(" → %.*s", longest, f.After)
	}
	return strings.Join(strings.Fields(gist), " ")
}

// Firings returns what one guardrail would have done in some runs.
func Firings(name string, verdicts []contracts.Verdict) (firings []Firing) {
	for i := range verdicts {
		for f := range verdicts[i].Fired() {
			if f.Guardrail == name {
				firings = append(firings, Firing{verdicts[i].ID, f})
			}
		}
	}
	return firings
}
