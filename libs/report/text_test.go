package report

import (
	"slices"
	"strings"
	"testing"
)

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"":                          nil,
		"ok and\n  x < 3":           {"ok and x <", "3"},
		"check_the_tree":            {"check_the_", "tree"},
		"abcdefghijklmnopqrstuvwxy": {"abcdefghij", "klmnopqrs…"},
		"运行全部的测试":                   {"运行全部的", "测试"},
	} {
		if got := wrap(text, 10, 2); !slices.Equal(got, want) {
			t.Errorf("wrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestProse(t *testing.T) {
	for text, want := range map[string]string{
		"run `a < b` now":                   "run <code>a &lt; b</code> now",
		"**never `push`** it":               "<b>never <code>push</code></b> it",
		"``a ` b``":                         "<code>a ` b</code>",
		"2 * 3 and a lone `":                "2 * 3 and a lone `",
		"so:\n```sh\nmake\n```\nok":         "so:\n<code class=\"block\">make</code>ok",
		"x" + strings.Repeat("é", maxProse): "x" + strings.Repeat("é", maxProse/2-1) + "…",
	} {
		if got := string(prose(text)); got != want {
			t.Errorf("prose(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestPercentNeverRoundsToAllOrNone(t *testing.T) {
	for s, want := range map[share]int{{0, 0}: 0, {1, 5000}: 1, {2, 3}: 67, {4999, 5000}: 99, {7, 7}: 100} {
		if got := s.Percent(); got != want {
			t.Errorf("%v.Percent() = %d, want %d", s, got, want)
		}
	}
}
