package main

import (
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFiguresAreHeldToTheirTargets(t *testing.T) {
	r, err := read(strings.NewReader(`pkg: example.com/tests/a
BenchmarkRun/small-2   	  10	  2500000 ns/op	  1234567 steps/s
BenchmarkRun/large     	   1	 50000000 ns/op	     80.5 peak-MB
`))
	if err != nil {
		t.Fatal(err)
	}
	page := func(figures ...string) string {
		return "| Small | ≤ 3 ms; ≥ 2,000,000 steps/s | " + figures[0] + " | `a/Run/small` |\n" +
			"| Large | | " + figures[1] + " | `a/Run/large` |\n" +
			"| Growth | ≤ 12 × | " + figures[2] + " | `a/Run/large` ÷ `a/Run/small` |\n" +
			"| Gone | | " + figures[3] + " | `a/Gone` |\n" +
			"| Another table | 1 s | 2 s | `./tests/a -run X` |\n"
	}
	got, misses := r.fill(io.Discard, page("**9 ms**; ? steps/s", "1 s; 1 peak-MB", "1 ×", "1 µs"))
	if diff := cmp.Diff(page("2.5 ms; **1,230,000 steps/s**", "0.05 s; 80.5 peak-MB", "**20 ×**", "? µs"), got); diff != "" || len(misses) != 3 {
		t.Errorf("%s\nmisses: %q", diff, misses)
	}
}

func TestFiguresHaveThreeDigits(t *testing.T) {
	for value, want := range map[float64]string{999.5: "1,000", 99.96: "100", 1234567: "1,230,000", 4.144: "4.14", 0.0012345: "0.00123", 0: "0"} {
		if got := threeDigits(value); got != want {
			t.Errorf("%v is printed as %s, want %s", value, got, want)
		}
	}
}

// A target whose unit is in no figure of its row could never be missed.
func TestEachTargetOfTheManualHasItsFigure(t *testing.T) {
	page, err := os.ReadFile("../../../docs/measurements.md")
	if err != nil {
		t.Fatal(err)
	}
	var rows strings.Builder
	results{}.fill(&rows, string(page))
	target := regexp.MustCompile(`[≤≥] [\d,.]+ ([^; ]+)`)
	if all, scored := len(target.FindAll(page, -1)), len(target.FindAllString(rows.String(), -1)); all == 0 || all != scored {
		t.Errorf("the page has %d targets, and the rows that are scored have %d", all, scored)
	}
	for row := range strings.Lines(rows.String()) {
		for _, m := range target.FindAllStringSubmatch(row, -1) {
			if !strings.Contains(row, "? "+m[1]+";") && !strings.Contains(row, "? "+m[1]+" ") {
				t.Errorf("no figure in %s: %s", m[1], row)
			}
		}
	}
}
