package api

import (
	"cmp"
	"net/http"

	"github.com/skillwright/skillwright/contracts"
)

// A Grant is what the operator lets a run have that is started over HTTP: its model, pool,
// work folder, tools and limits. A client chooses the skill and the inputs, and may lower the limits.
type Grant contracts.RunSpec

// wantedLimits are those that a client asks for. One that is left out is the grant's.
type wantedLimits struct {
	Steps  int   `json:"steps,omitzero"`
	Millis int64 `json:"millis,omitzero"`
	Tokens int64 `json:"tokens,omitzero"`
}

// spec returns that of a new run, before it is given a machine and inputs.
func (g *Grant) spec(want wantedLimits) (*contracts.RunSpec, error) {
	if want.Steps < 0 || want.Millis < 0 || want.Tokens < 0 {
		return nil, refusal(http.StatusBadRequest, "a limit must be above 0")
	}
	spec := contracts.RunSpec(*g)
	spec.Limits = contracts.Limits{Steps: cmp.Or(want.Steps, g.Limits.Steps), Millis: cmp.Or(want.Millis, g.Limits.Millis), Tokens: cmp.Or(want.Tokens, g.Limits.Tokens)}
	return &spec, g.admit(&spec)
}

// admit refuses a run that has more rights than the grant, or would spend more of the operator's money.
func (g *Grant) admit(s *contracts.RunSpec) error {
	excess := s.Excess((*contracts.RunSpec)(g))
	switch {
	case excess != "":
	case s.Model != "" && s.Model != g.Model:
		excess = "another model"
	case s.Limits.Steps > g.Limits.Steps || s.Limits.Millis > g.Limits.Millis || s.Limits.Tokens > g.Limits.Tokens:
		excess = "higher limits"
	default:
		return nil
	}
	return refusal(http.StatusForbidden, "a run with %s is more than the operator has granted this gateway", excess)
}
