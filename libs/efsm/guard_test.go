package efsm

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skillwright/skillwright/libs/guard"
)

// holding are guards that Python finds true where n is 2, text is "a b" and pair is [1, 2].
var holding = []string{
	`n == 2 and (text != 'x' or n < 0)`,
	`1 < n <= 2 != 3`, `not 1 < n < 2`, `not 3 < n < 5`, `(1 < n < 3) == True`, `[1 < n < 3] == [True]`,
	`1 in pair == [1, 2]`, "3 not \t in pair != []", `nonempty(pair) == True != empty(pair)`,
	`pair == (1, 2)`, `(n,) == [2]`, `empty(())`, `n in (1, 2,)`, `(n) == 2`,
	`(n or 0) == True`, `[0 or n] == [True]`, `not empty(0 or "")`,
	`1_000 == 1e3`, `0x10 == 0b1_0000 == 0o20`, `.5 < 1. < 1.5E+0`, `00 == 0`, `1e-1 == 0.1`,
	`text == 'a' " b"`, `text == u'a\x20b' == '''a b''' == "a\40b"`, `'\xe9' == '\u00e9' == 'é'`,
	`'\d' == r'\d' == "\\d"`, `'it\'s' == "it's"`, `'1 < n < 2' != ''`, `'' == ""`,
}

func env(name string) (guard.Value, bool) {
	v, ok := map[string]guard.Value{"n": int64(2), "text": "a b", "pair": []guard.Value{int64(1), int64(2)}}[name]
	return v, ok
}

func TestTranslateKeepsPythonsMeaning(t *testing.T) {
	for _, src := range holding {
		e, err := guard.Parse(translate(src))
		if err != nil {
			t.Errorf("%s: %v", src, err)
		} else if truth, err := e.Test(env); truth != guard.True {
			t.Errorf("%s became %s, which does not hold: %v", src, translate(src), err)
		}
	}
}

func TestTranslateLeavesOtherTextAlone(t *testing.T) {
	doubling := strings.Repeat("(0 < ", 60) + "n" + strings.Repeat(" < 9)", 60)
	for _, src := range []string{"", " ", "n <", "(n", "n)", "[1 2]", "n is None", "n + 1 > 2", "'open", "inf < 1x", doubling} {
		if got := translate(src); got != src {
			t.Errorf("%.40q became %.40q", src, got)
		}
	}
}

// A guard that is Starlark already must keep its truth, unless it uses the value of `and` or `or`.
func FuzzTranslate(f *testing.F) {
	for _, src := range holding {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		text := translate(src)
		if text == src || !utf8.ValidString(src) || len(text) > guard.MaxLength {
			return
		}
		after, err := guard.Parse(text)
		if err != nil {
			t.Fatalf("%q became %q: %v", src, text, err)
		}
		before, err := guard.Parse(src)
		if err != nil || strings.Contains(text, "(not not (") {
			return
		}
		want, _ := before.Test(env)
		if got, _ := after.Test(env); got != want {
			t.Fatalf("%q became %q, whose truth is %v, not %v", src, text, got, want)
		}
	})
}
