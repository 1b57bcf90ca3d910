package redact

import (
	"slices"
	"strings"
)

// maxRecalled is how many secrets a Memory knows.
const maxRecalled = 64

// A Memory knows secrets by their placeholders alone, so it can be stored. It is for a
// process that sees one part of a run, and must not leave bare what an earlier part named.
type Memory []string

// Apply notes the placeholders in a redacted text, and replaces each word that is a secret noted so far.
func (m *Memory) Apply(text string) string {
	for rest := text; ; {
		_, after, found := strings.Cut(rest, placeholderPrefix)
		if rest = after; !found {
			break
		}
		if p := placeholderPrefix + after[:min(len(after), placeholderLen-len(placeholderPrefix))]; !slices.Contains(*m, p) {
			*m = append((*m)[max(0, len(*m)+1-maxRecalled):], p)
		}
	}
	if len(*m) == 0 {
		return text
	}
	var spans []span
	start := 0
	for end := 0; end <= len(text); end++ {
		if end < len(text) && text[end] > ' ' && !strings.ContainsRune(`"'\,;()<>`+"`", rune(text[end])) {
			continue
		}
		if word := text[start:end]; distinctive(word) && slices.Contains(*m, placeholderOf(word)) {
			spans = append(spans, span{start, end})
		}
		if start = end + 1; end+1 < len(text) && text[end] == '\\' {
			end++ // The letter of an escape is no part of the next word.
			start++
		}
	}
	return new(Redactor).replace(text, spans)
}
