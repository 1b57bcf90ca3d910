package procedure

import (
	"regexp"
	"testing"
)

// FuzzCue requires that the search for a cue's keys never hides a match.
func FuzzCue(f *testing.F) {
	f.Add(`\b(?:never|not?)\b`, "no")
	f.Add(`a(?:bc)?d|x*`, "")
	f.Add(`(?i)run`, "RUN")
	f.Add(`(ab)+c{0,2}|[de]f`, "ef")
	f.Add(negation, "不要")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		expr, err := regexp.Compile(pattern)
		if err != nil {
			t.Skip(err)
		}
		// A sentence is valid UTF-8.
		text = string([]rune(text))
		if got, want := newCue(pattern).in(text), expr.MatchString(text); got != want {
			t.Errorf("%q in %q = %t, want %t", pattern, text, got, want)
		}
	})
}
