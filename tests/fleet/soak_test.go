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
	// slack is growth that is allowed even if it is over maxGrowth. It is what one job in hand can add.
	slack float64
}

const (
	maxGrowth = 0.15
	mebibyte  = 1 << 20
)

// TestMemoryStaysFlat asks Go's runtime, since the resident size falls whenever the system drops pages of
// the program's file. It leaves the heap floor out, which is never touched and would make any growth look small.
func TestMemoryStaysFlat(t *testing.T) {
	if *soak == 0 {
		t.Skip("give -soak 10m")
	}
	gauges := []gauge{
		{name: "MiB held", read: func(metric func(string) float64) float64 {
			return (metric("go_memstats_sys_bytes") - metric("go_memstats_heap_released_bytes") - metric("skillwright_heap_floor_bytes")) / mebibyte
		}},
		{name: "MiB live", slack: 2, read: func(metric func(string) float64) float64 { return metric("skillwright_heap_live_bytes") / mebibyte }},
		{name: "goroutines", slack: 8, read: func(metric func(string) float64) float64 { return metric("go_goroutines") }},
	}
	f := newFleet(t, 1, "4GB")
	l := newLoad(f)
	announced := l.overhearVersions()
	f.serveAll(1)
	l.start(200*time.Millisecond, 10*time.Second, 300*time.Millisecond)

	const samplesPerFifth = 24
	type series struct{ service, gauge string }
	means := make(map[series][5]float64)
	tick := time.Tick(*soak / 5 / samplesPerFifth)
	for sample := range 5 * samplesPerFifth {
		<-tick
		for _, service := range services {
			metric := f.replicas[service][0].scrape()
			for _, g := range gauges {
				fifths := means[series{service, g.name}]
				fifths[sample/samplesPerFifth] += g.read(metric) / samplesPerFifth
				means[series{service, g.name}] = fifths
			}
		}
	}
	for _, g := range gauges {
		for _, service := range slices.Sorted(slices.Values(services)) {
			fifths := means[series{service, g.name}]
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
