package rule

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// A Memory holds what a run has been told, by the user and by tools.
//
// It compares tokens, which are runs of ASCII letters, digits and underscores,
// whatever their case: "#A12" has been seen if the user typed "a12". Recent texts
// are kept as they are, since a short run asks about few values and searching is
// cheaper than indexing. Older ones are reduced to their tokens, so that a long
// run takes linear time and holds each token once.
type Memory struct {
	Recent []string `json:"recent,omitempty"`
	// Older holds sets of lower-case tokens, each at least twice the size of the next. A set never changes.
	Older []map[string]struct{} `json:"older,omitempty"`
}

const maxRecent = 64

// Clone returns a memory that can grow without changing m.
func (m Memory) Clone() Memory { return Memory{slices.Clip(m.Recent), m.Older} }

// Add remembers a text.
func (m *Memory) Add(text string) {
	if m.Recent == nil {
		m.Recent = make([]string, 0, maxRecent/2)
	}
	if m.Recent = append(m.Recent, text); len(m.Recent) < maxRecent {
		return
	}
	set := map[string]struct{}{}
	for _, text := range m.Recent {
		for token := range tokens(text, true) {
			set[strings.ToLower(token)] = struct{}{}
		}
	}
	n := len(m.Older)
	for ; n > 0 && len(m.Older[n-1]) < 2*len(set); n-- {
		maps.Copy(set, m.Older[n-1])
	}
	m.Recent, m.Older = nil, append(m.Older[:n:n], set)
}

// Has reports whether every token of a value has been seen.
func (m *Memory) Has(value string) bool {
	for token := range tokens(value, false) {
		if !m.hasExactly(token) && !m.hasFolded(token) {
			return false
		}
	}
	return true
}

// hasExactly is the quick answer for a token that a recent text spells the same way.
func (m *Memory) hasExactly(token string) bool {
	for _, text := range slices.Backward(m.Recent) {
		for from := 0; ; {
			i := strings.Index(text[from:], token)
			if i < 0 {
				break
			}
			i += from
			from = i + len(token)
			if (i == 0 || !inToken(text[i-1])) && (from == len(text) || !inToken(text[from])) {
				return true
			}
		}
	}
	return false
}

func (m *Memory) hasFolded(token string) bool {
	for _, set := range m.Older {
		if _, ok := set[strings.ToLower(token)]; ok {
			return true
		}
	}
	for _, text := range m.Recent {
		for t := range tokens(text, true) {
			if len(t) == len(token) && strings.EqualFold(t, token) {
				return true
			}
		}
	}
	return false
}

// tokens yields the tokens of a text. In one that may hold escapes, `\nabc` yields both nabc and abc.
func tokens(text string, escapes bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && inToken(text[i]) {
				i++
			}
			if i > start && !yield(text[start:i]) {
				return
			}
			if escapes && i > start+1 && start > 0 && text[start-1] == '\\' && !yield(text[start+1:i]) {
				return
			}
		}
	}
}

func inToken(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' }
