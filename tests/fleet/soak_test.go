package fleet_test

import (
	"flag"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var soak = flag.Duration("soak", 0, "how long TestMemoryStaysFlat is to run")

// A gauge is something of a process that must not grow from the second fifth of a soak to the last.
type gauge struct {
	name string
	read func(metric func(string) float64) float64
	// sum makes one figure of the samples of a fifth.
	sum func([]float64) float64
	// slack is growth that is allowed even if it is over maxGrowth.
	slack float64
}

func mean(samples []float64) (m float64) {
	for _, sample := range samples {
		m += sample / float64(len(samples))
	}
	return m
}

// leastCollected returns what is kept between jobs. Any other sample of the live heap is from a
// collection that a job has set off, and so holds that job and the garbage that it made meanwhile.
func leastCollected(samples []float64) float64 {
	return slices.Min(samples[samplesPerFifth-collected:])
}

const (
	maxGrowth = 0.15
	mebibyte  = 1 << 20
	// Before each of the last few samples of a fifth, a collection is forced.
	samplesPerFifth, collected = 24, 4
)

// TestMemoryStaysFlat asks Go's runtime, since the resident size falls whenever the system drops pages of
// the program's file. It leaves the heap floor out, which is never touched and would make any growth look small.
func TestMemoryStaysFlat(t *testing.T) {
	if *soak == 0 {
		t.Skip("give -soak 10m")
	}
	gauges := []gauge{
		{name: "MiB held", sum: mean, read: func(metric func(string) float64) float64 {
			return (metric("go_memstats_sys_bytes") - metric("go_memstats_heap_released_bytes") - metric("skillwright_heap_floor_bytes")) / mebibyte
		}},
		{name: "MiB live", sum: leastCollected, slack: 1, read: func(metric func(string) float64) float64 { return metric("skillwright_heap_live_bytes") / mebibyte }},
		{name: "goroutines", sum: mean, slack: 8, read: func(metric func(string) float64) float64 { return metric("go_goroutines") }},
	}
	f := newFleet(t, 1, "4GB")
	l := newLoad(f)
	announced := l.overhearVersions()
	f.serveAll(1)
	l.start(200*time.Millisecond, 10*time.Second, 300*time.Millisecond)

	type series struct{ service, gauge string }
	samples := make(map[series][]float64)
	tick := time.Tick(*soak / 5 / samplesPerFifth)
	for sample := range 5 * samplesPerFifth {
		<-tick
		for _, service := range services {
			r := f.replicas[service][0]
			if sample%samplesPerFifth >= samplesPerFifth-collected {
				_, err := call(t.Context(), http.MethodGet, "http://"+r.monitor+"/debug/pprof/heap?gc=1", "")
				must(t, err)
			}
			metric := r.scrape()
			for _, g := range gauges {
				samples[series{service, g.name}] = append(samples[series{service, g.name}], g.read(metric))
			}
		}
	}
	for _, g := range gauges {
		for _, service := range slices.Sorted(slices.Values(services)) {
			var fifths []float64
			for fifth := range slices.Chunk(samples[series{service, g.name}], samplesPerFifth) {
				fifths = append(fifths, g.sum(fifth))
			}
			growth := fifths[4] - fifths[1]
			if t.Logf("%-10s %5.1f %s, %+.1f%%", service, fifths, g.name, 100*growth/fifths[1]); growth > max(maxGrowth*fifths[1], g.slack) {
				t.Errorf("the %s has grown by %.1f %s", service, growth, g.name)
			}
		}
	}
	l.stop()
	// A service that has stopped working would be flat too.
	for _, requests := range []*tally{&l.traces, &l.patches, &l.runs} {
		if n, last := requests.failed(); n > 0 {
			t.Errorf("%d requests have failed, the last with: %v", n, last)
		}
	}
	l.audit(announced)
}

// scrape returns a replica's metrics as they are now, by name.
func (r *replica) scrape() func(name string) float64 {
	r.fleet.Helper()
	metrics, err := call(r.fleet.Context(), http.MethodGet, "http://"+r.monitor+"/metrics", "")
	must(r.fleet, err)
	return func(name string) float64 {
		_, rest, _ := strings.Cut(metrics, "\n"+name+" ")
		text, _, _ := strings.Cut(rest, "\n")
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			r.fleet.Fatalf("the metric %s: %v", name, err)
		}
		return value
	}
}
