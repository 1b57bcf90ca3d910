package synopsis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
)

// MaxStrange is the most misfits that are told apart among those that name an operation which the machine lacks.
// Runs may bring any number of such names. The shortest are kept, as the least likely to belong to one task.
const MaxStrange = 100

// addMisfit counts a run that left the graph. A message that has once made way can never come back, so the counts of the others are exact.
func (b *Builder) addMisfit(e example, message string) {
	if strings.HasPrefix(message, contracts.MisfitNoState) {
		b.strange = least(b.strange, message, MaxStrange+1, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
		if len(b.strange) > MaxStrange {
			delete(b.counts.Misfits, b.strange[MaxStrange])
			delete(b.byMisfit, b.strange[MaxStrange])
			b.strange = b.strange[:MaxStrange]
		}
		if !slices.Contains(b.strange, message) {
			return
		}
	}
	b.counts.Misfits[message]++
	b.byMisfit[message] = e.join(b.byMisfit[message], PerMisfit)
}
