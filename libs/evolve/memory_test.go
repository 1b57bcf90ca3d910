package evolve

import (
	"runtime"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/evolve/evolvetest"
)

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC() // What a pool holds outlives one collection.
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestLittleIsHeldOfEachTrace(t *testing.T) {
	const few, many, most = 2000, 6000, 500
	var batches []archive.Batch
	runs := make([]*contracts.Trace, many)
	for i := range runs {
		if runs[i] = evolvetest.Run(i, "web", contracts.OutcomeSuccess); i%10 == 0 {
			runs[i].Outcome = contracts.OutcomeFailure
		}
		batches = append(batches, evolvetest.Set(t, runs[i:i+1]).Batches()...)
	}
	m := evolvetest.Machine(t, evolvetest.Source(evolvetest.Text), runs[:100])
	// held returns the most that is in use at the end of a pass over some traces.
	held := func(traces int) (peak int) {
		before := liveBytes()
		if _, err := Guardrails(t.Context(), m, func(yield func(archive.Batch, error) bool) {
			for _, batch := range batches[:traces] {
				if !yield(batch, nil) {
					return
				}
			}
			peak = max(peak, liveBytes()-before)
		}, Options{}); err != nil {
			t.Fatal(err)
		}
		return peak
	}
	each := (held(many) - held(few)) / (many - few)
	runtime.KeepAlive(batches)
	if t.Logf("%d bytes a trace", each); each > most {
		t.Errorf("that is over %d", most)
	}
}
