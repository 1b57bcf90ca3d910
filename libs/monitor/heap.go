package monitor

import (
	"io"
	gometrics "runtime/metrics"

	"github.com/VictoriaMetrics/metrics"
)

// floorBytes is the size of the heap floor. A service keeps little and allocates much, so without one the collector
// would run many times a second. Unlike a higher GOGC, it costs no more memory than its size when the heap is large.
const floorBytes = 64 << 20

// LayFloor gives the heap a floor, which is held for as long as m is, but never touched.
func (m *Monitor) LayFloor() { m.floor.Store(new([floorBytes]byte)) }

// writeHeap tells the floor from what is really held, which Go's own series do not.
func (m *Monitor) writeHeap(w io.Writer) {
	var floor uint64
	if m.floor.Load() != nil {
		floor = floorBytes
	}
	live := []gometrics.Sample{{Name: "/gc/heap/live:bytes"}}
	gometrics.Read(live)
	metrics.WriteGaugeUint64(w, "skillwright_heap_floor_bytes", floor)
	// The collector may not have run since the floor was laid.
	metrics.WriteGaugeUint64(w, "skillwright_heap_live_bytes", max(live[0].Value.Uint64(), floor)-floor)
}
