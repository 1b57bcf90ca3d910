package bus_test

import (
	"fmt"
	"testing"
)

// BenchmarkOneMoreTrace times "traces publish" of one new trace that leaves the
// machine as it is. It is a whole process, with the start and stop of its server.
func BenchmarkOneMoreTrace(b *testing.B) {
	for _, size := range []int{300, 30_000} {
		b.Run(fmt.Sprintf("archive=%d", size), func(b *testing.B) {
			u := newUser(b)
			u.build(newSkill(b, skillText), traceFile(b, restarts(0, size)))
			for next := size; b.Loop(); next++ {
				expect(b, u.publish("upkeep", traceFile(b, restarts(next, 1))), map[string]any{"status": "unchanged", "new": 1})
			}
		})
	}
}
