package hook_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkCall times whole processes, in a session that has had no events and in one that has had 2,000.
// Half are proposed calls and half finished ones, with results of 2 KB that hold new ids.
func BenchmarkCall(b *testing.B) {
	root, _ := filepath.Abs("../..")
	policy := filepath.Join(root, "..", "shared", "corpus", "traces", "tau2-retail")
	for name, c := range map[string]struct {
		build []string
		call  func(i int) (tool string, input object, result string)
	}{
		"example": {
			[]string{filepath.Join(root, "examples", "release"), "--tools", filepath.Join(root, "examples", "tools.json"), "--traces", filepath.Join(root, "examples", "traces")},
			func(i int) (string, object, string) {
				return "Bash", object{"command": fmt.Sprintf("cd src && go test ./p%d 2>&1 | tail -40", i)}, ids(i)
			},
		},
		"learned": {
			[]string{filepath.Join(policy, "policy.md"), "--tools", filepath.Join(policy, "tools.json"), "--traces", policy},
			func(i int) (string, object, string) {
				return "get_order_details", object{"order_id": fmt.Sprintf("id%d_0", i-1)}, fmt.Sprintf(`{"status":"pending","notes":%q}`, ids(i))
			},
		},
	} {
		for _, before := range []int{0, 2000} {
			b.Run(fmt.Sprintf("%s/after=%d", name, before), func(b *testing.B) {
				if _, err := os.Stat(c.build[0]); err != nil {
					b.Skipf("the corpus is not beside the repository: %v", err)
				}
				a := newAgent(b, shipText, "--enforce", "--build", "big")
				a.run("", append([]string{"build", "-o", "big"}, c.build...)...)
				a.prompt("Begin with id0_0.")
				n := 1
				event := func() {
					n++
					if tool, input, result := c.call(n / 2); n%2 == 0 {
						a.send("PreToolUse", object{"tool_name": tool, "tool_input": input})
					} else {
						a.did(tool, input, result)
					}
				}
				for range before {
					event()
				}
				var times []time.Duration
				for b.Loop() {
					start := time.Now()
					event()
					times = append(times, time.Since(start))
				}
				slices.Sort(times)
				b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
				b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
			})
		}
	}
}

func ids(i int) string {
	var text strings.Builder
	for j := 0; text.Len() < 2000; j++ {
		fmt.Fprintf(&text, "ok  example.com/pkg id%d_%d 0.01s\n", i, j)
	}
	return text.String()
}
