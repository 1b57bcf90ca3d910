package skill_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skillwright/skillwright/libs/fault"
	"github.com/skillwright/skillwright/libs/skill"
)

// describe gives a clause on one line, leaving out what is not set.
func describe(c *skill.Clause) string {
	s := fmt.Sprintf("%s %d-%d %s %q", c.ID, c.Line, c.EndLine, c.Kind, c.Text)
	for _, attribute := range []struct {
		name  string
		value any
		set   bool
	}{
		{"level", c.Level, c.Level != 0},
		{"ordinal", c.Ordinal, c.Ordinal != 0},
		{"checkbox", c.Checkbox, c.Checkbox},
		{"lang", c.Lang, c.Lang != ""},
		{"code", strings.Join(c.Code, ";"), c.Code != nil},
		{"cells", len(c.Cells), c.Cells != nil},
		{"header", strings.Join(c.Header, ";"), c.Header != nil},
	} {
		if attribute.set {
			s += fmt.Sprintf(" %s=%v", attribute.name, attribute.value)
		}
	}
	return s
}

func TestOutline(t *testing.T) {
	// In these cases ^ stands for a backtick.
	for _, tc := range []struct {
		name, text string
		want       []string
	}{
		{"lines count the front matter", header + "\nGo.", []string{`S1 6-6 paragraph "Go."`}},
		{"a heading holds its section", "Intro\n# A\n### B ##\ntext\n## C\n# D\n", []string{
			`S1 1-1 paragraph "Intro"`,
			`S2 2-2 heading "A" level=1`,
			`S2.1 3-3 heading "B" level=3`,
			`S2.1.1 4-4 paragraph "text"`,
			`S2.2 5-5 heading "C" level=2`,
			`S3 6-6 heading "D" level=1`,
		}},
		{"source is kept on one line", "Run **all** of ^go\n test^,  \nthen [^^a^b^^](x.md).\n", []string{
			`S1 1-3 paragraph "Run **all** of ^go test^, then [^^a^b^^](x.md)." code=go test;a^b`,
		}},
		{"an item holds what follows its first paragraph", "1. Test\n   it.\n\n   Twice.\n   ^^^Bash title\n   make\n\n   make test\n   ^^^\n   - unit\n2. Tag\n", []string{
			`S1 1-2 item "Test it." ordinal=1`,
			`S1.1 4-4 paragraph "Twice."`,
			`S1.2 5-9 fence "make\n\nmake test" lang=bash`,
			`S1.3 10-10 item "unit"`,
			`S2 11-11 item "Tag" ordinal=2`,
		}},
		{"ordinals are as written, but always rise", "1. a\n1. b\n5. c\n", []string{
			`S1 1-1 item "a" ordinal=1`, `S2 2-2 item "b" ordinal=2`, `S3 3-3 item "c" ordinal=5`,
		}},
		{"check boxes", "- [ ] a\n- [X] b\n- [x](c.md)\n", []string{
			`S1 1-1 item "a" checkbox=true`, `S2 2-2 item "b" checkbox=true`, `S3 3-3 item "[x](c.md)"`,
		}},
		{"an item may have no paragraph", "- ^^^\n  ls\n  ^^^\n- ## Title\n", []string{
			`S1 1-1 item ""`, `S1.1 1-3 fence "ls"`, `S2 4-4 item "Title"`,
		}},
		{"a heading in a fence is code", "^^^sh\n# not a heading\n^^^\n\n    indented\n    code\n\n~~~\nopen", []string{
			`S1 1-3 fence "# not a heading" lang=sh`, `S2 5-6 fence "indented\ncode"`, `S3 8-9 fence "open"`,
		}},
		{"rows", "| If | Run |\n|---|---|\n| red | ^a \\| b^ |\n| | |\n| green |\n", []string{
			`S1 3-3 row "red | ^a | b^" code=a | b cells=2 header=If;Run`,
			`S2 5-5 row "green | " cells=2 header=If;Run`,
		}},
		{"quotes are transparent, and their sections end with them", "## A\n> # B\n> one\n> two\n\nafter\n", []string{
			`S1 1-1 heading "A" level=2`, `S1.1 2-2 heading "B" level=1`, `S1.1.1 3-4 paragraph "one two"`, `S1.2 6-6 paragraph "after"`,
		}},
		{"comments are no clause", "<!-- a\n\n# b -->\nKeep <!-- not\nthis --> ^<!-- code -->^\n\n<!-- x --> shown\n", []string{
			`S1 4-5 paragraph "Keep ^<!-- code -->^" code=<!-- code -->`, `S2 7-7 paragraph "shown"`,
		}},
		{"tags hold Markdown", "<HARD-GATE>\nNever ^push^.\n1. Ask\n</HARD-GATE>\n<note kind=\"a\">Short.</note>\n\n- <file>\n", []string{
			`S1 2-2 paragraph "Never ^push^." code=push`, `S2 3-3 item "Ask" ordinal=1`, `S3 5-5 paragraph "Short."`, `S4 7-7 item "<file>"`,
		}},
		{"indented text in tags is not code", "<rules>\n  <rule>\n    <must>\n      Ask first.\n    </must>\n  </rule>\n</rules>\n", []string{
			`S1 4-4 paragraph "Ask first."`,
		}},
		{"rules and underlines", "Title\n---\nStop here.\n---\n\n---\nlast\n", []string{
			`S1 1-1 heading "Title" level=2`, `S1.1 3-3 paragraph "Stop here."`, `S1.2 7-7 paragraph "last"`,
		}},
		{"a rule directly below a table", "Flags\na|b\n-|-\nc|d\n---\n", []string{
			`S1 1-1 paragraph "Flags"`, `S2 4-4 row "c | d" cells=2 header=a;b`,
		}},
		{"a rule on the first line is not front matter", "---\n\nRead this.\n\n---\n", []string{`S1 3-3 paragraph "Read this."`}},
		{"Chinese", "# 发布\n1. 运行 ^go test^。\n", []string{
			`S1 1-1 heading "发布" level=1`, `S1.1 2-2 item "运行 ^go test^。" ordinal=1 code=go test`,
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s, err := open(strings.ReplaceAll(tc.text, "^", "`"))
			must(t, err)
			var got []string
			for c := range s.Clauses() {
				got = append(got, strings.ReplaceAll(describe(c), "`", "^"))
			}
			equal(t, "clauses", got, tc.want)
			checkInvariants(t, s)
		})
	}
}

// checkInvariants asserts what callers may assume of any outline.
func checkInvariants(t *testing.T, s *skill.Skill) {
	t.Helper()
	ids := map[string]bool{}
	line := 1
	for c := range s.Clauses() {
		siblings, prefix := s.Outline, "S"
		if c.Parent != nil {
			siblings, prefix = c.Parent.Children, c.Parent.ID+"."
		}
		if want := fmt.Sprint(prefix, slices.Index(siblings, c)+1); c.ID != want || ids[c.ID] {
			t.Errorf("%s: want the unique id %s", describe(c), want)
		}
		if c.File != s.Entry || c.Line < line || c.EndLine < c.Line {
			t.Errorf("%s in %s: out of place after line %d", describe(c), c.File, line)
		}
		if c.Kind != skill.Fence && strings.Contains(c.Text, "\n") {
			t.Errorf("%s: the text has a line break", describe(c))
		}
		ids[c.ID], line = true, c.Line
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(header + "# A\n1. [ ] `b`\n   ```sh\n   c\n   ```\n> d <!-- e -->\n\n| f | g |\n|-|-|\n| `\\|` | [h](i.md) |\n")
	f.Add("---\ndescription: a: b\n  c\nx: &y [*y]\n---\n<t>\n\tu\n</t>\nv\n---\n[w]: x\n")
	f.Add("\xff\xfe#\x00 \x00a\x00")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := open(text)
		if err != nil {
			if _, ok := errors.AsType[*fault.Error](err); !ok {
				t.Fatalf("the error %q names no file", err)
			}
			return
		}
		checkInvariants(t, s)
		if strings.ContainsAny(text, "\r\x00") || !utf8.ValidString(text) || strings.HasPrefix(text, "\uFEFF") {
			return
		}
		windows, err := open("\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"))
		must(t, err)
		sameSkill(t, windows, s)
	})
}
