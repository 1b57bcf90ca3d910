package fleet_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/sourcegraph/conc/pool"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/worker"
	"github.com/skillwright/skillwright/tests/internal/fixture"
)

// BenchmarkEightExecutors compares the runs a second of eight executors with those of one. A run
// asks the model five times, and one NATS server syncs each step. The queue is full from the start.
func BenchmarkEightExecutors(b *testing.B) {
	for _, slots := range []int{1, 4} {
		b.Run(fmt.Sprint("slots=", slots), func(b *testing.B) {
			f := newFleet(b, 1, "1GB")
			var one, eight float64
			for b.Loop() {
				one, eight = one+f.runRate(1, slots), eight+f.runRate(8, slots)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(one/float64(b.N), "runs/s-of-one")
			b.ReportMetric(eight/float64(b.N), "runs/s-of-eight")
			b.ReportMetric(eight/one, "times")
		})
	}
}

// runRate has new executors work off a queue, and measures the middle half of that by the journals' own times.
func (f *fleet) runRate(executors, slots int) (rate float64) {
	f.Helper()
	const runsPerSlot = 32
	m := fixture.Chain(slices.Repeat([]contracts.State{modelState}, 5)...)
	m.Variables = []contracts.Variable{gist}
	// The pool is new, so the executors of an earlier measurement stay idle.
	name := string(contracts.NewRunID())
	must(f, f.on(f.Context(), func(ctx context.Context, link worker.Link) error {
		digest, err := link.Store.Put(ctx, m)
		must(f, err)
		spec := &contracts.RunSpec{Machine: digest, Model: modelName, Pool: contracts.Pool(name)}
		starts := pool.New().WithMaxGoroutines(8).WithErrors()
		for range executors * slots * runsPerSlot {
			starts.Go(func() error { return link.Runs.Start(ctx, contracts.NewRunID(), name, spec) })
		}
		must(f, starts.Wait())

		for range executors {
			f.serve("executor", "--pool", name, "--slots", fmt.Sprint(slots))
		}
		fixture.Eventually(f, "the queue is empty", func() bool {
			time.Sleep(200 * time.Millisecond)
			return f.idle()
		})
		entries, err := link.Runs.List(ctx)
		must(f, err)
		var ends []time.Time
		for _, e := range entries {
			if e.Status.Phase != contracts.PhaseDone {
				f.Fatalf("run %s: %+v", e.Run, e.Status)
			} else if e.Status.Name == name {
				ends = append(ends, e.Time)
			}
		}
		first, last := len(ends)/4, 3*len(ends)/4
		rate = float64(last-first) / ends[last].Sub(ends[first]).Seconds()
		return nil
	}))
	return rate
}
