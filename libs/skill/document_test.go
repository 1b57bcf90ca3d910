package skill_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/skillwright/skillwright/libs/skill"
)

func TestHowAFileIsSavedDoesNotMatter(t *testing.T) {
	const clean = header + "# 发布\n\n1. Run\n   it.\n   ```sh\n   make\n   make test\n   ```\n"
	want, err := open(clean)
	must(t, err)
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		must(t, err)
		return text
	}
	for name, text := range map[string]string{
		"CRLF":             crlf,
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":              "\uFEFF" + clean,
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"no final newline": strings.TrimSuffix(clean, "\n"),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := open(text)
			must(t, err)
			sameSkill(t, got, want)
		})
	}
}

func TestRefusedDocuments(t *testing.T) {
	repeat := strings.Repeat
	for _, tc := range []struct {
		name, text string
		err        error
		message    string
	}{
		{"binary", "a\n\x00", skill.ErrNotText, "SKILL.md:2: not text"},
		{"large", repeat("a", 2<<20+1), skill.ErrLimit, "SKILL.md: over a limit: a Markdown file may hold at most 2 MiB"},
		{"front matter", "---\na: " + repeat("[", 1<<17) + "\n---\n", skill.ErrLimit, "SKILL.md:1: over a limit: front matter"},
		{"quotes", header + repeat(">", 100_000), skill.ErrLimit, "SKILL.md:5: over a limit: lists and quotes are nested"},
		{"lists", repeat("- ", 100_000) + "a", skill.ErrLimit, "SKILL.md:1: over a limit: lists and quotes are nested"},
		{"lines", "a\n\n" + repeat("[a]: b\n", 100_000), skill.ErrLimit, "SKILL.md:3: over a limit: a paragraph or table has more than 5000 lines"},
		{"brackets", "# " + repeat("![[]()", 100_000), skill.ErrLimit, "SKILL.md:1: over a limit: a paragraph has more than 2000"},
		{"cells", repeat("|a", 2000) + "\n" + repeat("|-", 2000) + repeat("\na", 4000), skill.ErrLimit, "SKILL.md:1: over a limit: the rows of a table"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if _, err := open(tc.text); !errors.Is(err, tc.err) || !strings.HasPrefix(err.Error(), tc.message) {
				t.Errorf("got %v, want %q", err, tc.message)
			}
		})
	}
}

func TestDocumentsWithinTheLimits(t *testing.T) {
	for _, tc := range []struct {
		name, text string
		clauses    int
	}{
		{"one long line", strings.Repeat("word `code` ", 100_000), 1},
		{"deepest list", strings.Repeat("- ", 32) + "a", 32},
		{"table of links", "a|b\n-|-\n" + strings.Repeat("[a](b)|c\n", 4000), 4000},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s, err := open(tc.text)
			must(t, err)
			equal(t, "clauses", len(flatten(s)), tc.clauses)
		})
	}
}
