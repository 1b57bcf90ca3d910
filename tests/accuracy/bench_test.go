package accuracy

import (
	"testing"

	"github.com/skillwright/skillwright/libs/replay"
)

// BenchmarkReplay follows all the parsed runs of a domain on one core.
func BenchmarkReplay(b *testing.B) {
	for _, name := range domainNames {
		b.Run(name, func(b *testing.B) {
			d := loadDomain(b, name)
			m := learn(b, d.draft, d.runs)
			events := 0
			b.ReportAllocs()
			for b.Loop() {
				for _, run := range d.runs {
					replay.Trace(m, run)
					events += len(run.Events)
				}
			}
			b.ReportMetric(float64(events)/b.Elapsed().Seconds(), "events/s")
		})
	}
}
