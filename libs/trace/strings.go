package trace

import (
	"slices"
	"strings"
)

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// between returns the trimmed text from the first opening up to the next closing.
func between(text, opening, closing string) string {
	_, rest, _ := strings.Cut(text, opening)
	inside, _, _ := strings.Cut(rest, closing)
	return strings.TrimSpace(inside)
}
