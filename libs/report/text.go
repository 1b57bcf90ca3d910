package report

import (
	"strconv"
	"strings"
)

// count returns "1 run" or "2 runs".
func count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// cells is the room that r takes in a monospaced font. It errs on the wide side.
func cells(r rune) int {
	const firstWide, punctuation, firstCJK = 0x1100, 0x2000, 0x2600
	if r < firstWide || punctuation <= r && r < firstCJK {
		return 1
	}
	return 2
}

// width is the room that text takes, in cells.
func width(text string) int {
	n := 0
	for _, r := range text {
		n += cells(r)
	}
	return n
}

// wrap breaks text into at most maxLines lines of at most limit cells, between
// words where it can. If that is too little room, the last line ends in an ellipsis.
func wrap(text string, limit, maxLines int) []string {
	var lines []string
	for text = strings.Join(strings.Fields(text), " "); text != ""; {
		end := fitting(text, limit)
		if end < len(text) {
			if len(lines) == maxLines-1 {
				return append(lines, text[:fitting(text, limit-1)]+"…")
			}
			if i := strings.LastIndexByte(text[:end+1], ' '); i > 0 {
				end = i
			} else if i := strings.LastIndexAny(text[:end], "_-./"); i > 0 {
				end = i + 1
			}
		}
		lines, text = append(lines, text[:end]), strings.TrimLeft(text[end:], " ")
	}
	return lines
}

// fitting returns how many bytes of text fit in limit cells.
func fitting(text string, limit int) int {
	for i, r := range text {
		if limit -= cells(r); limit < 0 {
			return i
		}
	}
	return len(text)
}
