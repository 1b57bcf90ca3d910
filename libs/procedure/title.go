package procedure

import (
	"strings"

	"github.com/skillwright/skillwright/libs/skill"
)

// titleOf returns the text of a step's first clause without its label.
func titleOf(c *skill.Clause) string {
	text := c.Text
	if c.Kind == skill.Row {
		cells := c.Cells
		if rowNumber(c) > 0 {
			cells = cells[1:]
		}
		text = strings.Join(cells, ". ")
	}
	opening := strings.TrimLeft(text, "*")
	for _, label := range []cue{stepLabel, numberLabel} {
		// The label is ASCII or has no case, so its length is the same in lower case.
		if at := label.index(strings.ToLower(opening[:min(len(opening), 40)])); at != nil && at[1] <= len(opening) {
			return strings.TrimLeft(opening[at[1]:], "* ")
		}
	}
	return text
}

func isLabelled(c *skill.Clause) bool {
	f, _ := formOf(c)
	return f == labelled
}

// shorten returns the opening words of a step, to call it by.
func shorten(title string) string {
	const limit = 60
	if all := sentences(title); len(all) > 0 {
		title = all[0].raw
	}
	title = strings.ReplaceAll(title, "**", "")
	for _, separator := range []string{": ", " — ", " – ", " - ", "："} {
		if head, _, ok := strings.Cut(title, separator); ok && strings.Count(head, "`")%2 == 0 && len(head) > 3 {
			title = head
		}
	}
	if head, _, ok := strings.Cut(title, ", "); ok && len(title) > limit && len(head) > limit/3 && strings.Count(head, "`")%2 == 0 {
		title = head
	}
	if runes := []rune(title); len(runes) > limit {
		title = string(runes[:limit])
		title = title[:max(strings.LastIndexByte(title, ' '), len(title)/2)] + "…"
	}
	return strings.ToValidUTF8(strings.TrimRight(title, ".:;。： "), "")
}
