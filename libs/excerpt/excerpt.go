// Package excerpt shortens long texts. What it returns is valid UTF-8, so JSON does not change it.
package excerpt

import (
	"strings"
	"unicode/utf8"
)

// Start returns at most the first size bytes of a text, and an ellipsis if there was more.
func Start(text string, size int) string {
	if len(text) > size {
		text = text[:size] + "…"
	}
	return valid(text)
}

// gap stands for the middle of a text.
const gap = "\n…\n"

// Ends cuts the middle out of a text that is longer than size bytes, since a command ends with its summary.
func Ends(text string, size int) string {
	if len(text) > size {
		half := max(size-len(gap), 0) / 2
		text = text[:half] + gap + text[len(text)-half:]
	}
	return valid(text)
}

func valid(text string) string {
	if utf8.ValidString(text) { // This is many times quicker.
		return text
	}
	return strings.ToValidUTF8(text, "")
}
