package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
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

func TestTitleKeepsTheEndOfALongName(t *testing.T) {
	got := title("publish_the_release_notes.check_the_working_tree.fill")
	if want := []string{"…check_the_working_", "tree.fill"}; !slices.Equal(got, want) {
		t.Errorf("title = %q, want %q", got, want)
	}
}

func TestShortNameDropsWhatTheSheetShares(t *testing.T) {
	for ids, want := range map[string]string{
		"a.push.fill a.push a.push.check.ok": "fill push check.ok",
		"a.push a.pushed":                    "push pushed",
		"step1.test done":                    "test done",
	} {
		s := &source{machine: new(contracts.Machine)}
		var all []int
		for i, id := range strings.Fields(ids) {
			all, s.machine.States = append(all, i), append(s.machine.States, contracts.State{ID: id, Step: "step1"})
		}
		var got []string
		for i := range all {
			got = append(got, shortName(&s.machine.States[i], s.scope(all)))
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s became %v, want %s", ids, got, want)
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
