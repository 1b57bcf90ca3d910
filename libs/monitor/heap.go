package monitor

import (
	"io"
	"os"
	gometrics "runtime/metrics"
	"sync/atomic"

	"github.com/VictoriaMetrics/metrics"
)

// The sizes of the heap floor. A process keeps little and allocates much, so without one the collector would run many
// times a second. Unlike a higher GOGC, it costs no more memory than its size when the heap is large.
const (
	CommandFloor = 16 << 20
	ServiceFloor = 64 << 20
)

var floor atomic.Pointer[[]byte]

// LayFloor gives the process's heap a floor of some bytes, which are never touched, in the place of any that it had.
// Whoever sets GOGC gets none.
func LayFloor(bytes int) {
	if os.Getenv("GOGC") == "" {
		floor.Store(new(make([]byte, bytes)))
	}
}

// writeHeap tells the floor from what is really held, which Go's own series do not.
func writeHeap(w io.Writer) {
	var size uint64
	if laid := floor.Load(); laid != nil {
		size = uint64(len(*laid))
	}
	live := []gometrics.Sample{{Name: "/gc/heap/live:bytes"}}
	gometrics.Read(live)
	metrics.WriteGaugeUint64(w, "skillwright_heap_floor_bytes", size)
	// The collector may not have run since the floor was laid.
	metrics.WriteGaugeUint64(w, "skillwright_heap_live_bytes", max(live[0].Value.Uint64(), size)-size)
}
