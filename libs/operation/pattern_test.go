package operation

import (
	"testing"

	"github.com/skillwright/skillwright/contracts"
)

func TestMatch(t *testing.T) {
	with := func(name string, words ...string) contracts.Pattern {
		return contracts.Pattern{Operation: name, With: words}
	}
	for _, c := range []struct {
		pattern          contracts.Pattern
		words, hit, miss string
	}{
		{with("git"), "`git`", "git push", "gitk"},
		{with("git push"), "`git push`", "git push origin", "git push -n"},
		{with("git push", "--force"), "`git push --force`", "git push -uf", "git push --force-with-lease"},
		{with("rm", "-rf"), "`rm -rf`", "rm -f -r a", "rm -f a"},
		{with(Shell, "--no-verify"), "a command with `--no-verify`", "git commit --no-verify", "git commit -m 'no --no-verify'"},
		{with(Edit, "NEWS.md"), "an edit of NEWS.md", "echo a >> docs/NEWS.md", "echo a >> OLDNEWS.md"},
		{with(Tests), "another test command", "jest", "eslint ."},
		{contracts.Pattern{Operation: "git push", Matches: "main", Unless: "fork"}, "`git push` matching /main/", "git push origin main", "git push fork main"},
	} {
		patterns := []contracts.Pattern{c.pattern}
		m, err := NewMatcher(patterns)
		if err != nil {
			t.Fatal(err)
		}
		if got := Describe(patterns); got != c.words {
			t.Errorf("Describe = %q, want %q", got, c.words)
		}
		for script, want := range map[string]bool{c.hit: true, c.miss: false} {
			if call := bash(script); m.Match(&call.Ops[0], call.Args) != want {
				t.Errorf("%s matches %q: want %t", c.words, script, want)
			}
		}
	}
}

func TestMalformedPatterns(t *testing.T) {
	for _, p := range []contracts.Pattern{{}, {Operation: "a", Matches: "("}, {Operation: "a", Unless: "["}} {
		if _, err := NewMatcher([]contracts.Pattern{p}); err == nil {
			t.Errorf("%+v was accepted", p)
		}
	}
}
