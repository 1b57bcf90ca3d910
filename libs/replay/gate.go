package replay

import (
	"fmt"

	"github.com/skillwright/skillwright/contracts"
)

// A Gate compares a candidate with its parent over an archive. Good traces that
// conformed and fitted must still fit, and traces that broke a stated rule must
// still break one. The zero Gate is ready to use.
//
// Mined rules tolerate a few noisy runs, and the graph is built to keep those
// rules. So a run that a newly mined rule calls noise may stop fitting, as long
// as such runs stay few. Otherwise one odd run would hold the machine back for good.
type Gate struct {
	protected, noise int
	// fault is that of the trace with the least digest, so that the order of the traces does not show.
	fault  error
	faulty contracts.Digest
}

// noiseShare is the inverse of the share of protected runs that may turn out to be noise.
const noiseShare = 4

// Add takes the two verdicts on one trace.
func (g *Gate) Add(digest contracts.Digest, parent, candidate *contracts.Verdict) {
	protected := parent.Good() && parent.Conforms && parent.Fits
	if protected {
		g.protected++
	}
	switch {
	case g.fault != nil && g.faulty <= digest:
	case parent.BreaksStated() && !candidate.BreaksStated():
		g.faulty, g.fault = digest, fmt.Errorf("trace %s broke a stated rule, and the candidate would accept it", parent.ID)
	case !protected || candidate.Fits:
	case candidate.Conforms || candidate.BreaksStated():
		g.faulty, g.fault = digest, fmt.Errorf("trace %s fitted and no longer does: at event %d, %s", parent.ID, candidate.Misfit.Event, candidate.Misfit.Message)
	default:
		g.noise++
	}
}

// Err returns why the candidate must be rejected, or nil.
func (g *Gate) Err() error {
	if g.fault == nil && g.noise*noiseShare > g.protected {
		return fmt.Errorf("%d of the %d traces that fitted would break a newly mined rule and no longer fit", g.noise, g.protected)
	}
	return g.fault
}
