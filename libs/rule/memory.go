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
	// Older holds sets of lower-case tokens, each more than twice the size of the next. A set never changes.
	Older []map[string]struct{} `json:"older,omitempty"`
	// Drained reports whether a token is among those that Drain has handed out.
	Drained func(token string) bool `json:"-"`
}

const maxRecent = 64

// Clone returns a memory that can grow without changing m.
func (m Memory) Clone() Memory {
	m.Recent = slices.Clip(m.Recent)
	return m
}

// Add remembers a text.
func (m *Memory) Add(text string) {
	if m.Recent == nil {
		m.Recent = make([]string, 0, maxRecent/2)
	}
	if m.Recent = append(m.Recent, text); len(m.Recent) < maxRecent {
		return
	}
	set := m.recentTokens()
	n := len(m.Older)
	for ; n > 0 && len(m.Older[n-1]) <= 2*len(set); n-- {
		maps.Copy(set, m.Older[n-1])
	}
	m.Recent, m.Older = nil, append(m.Older[:n:n], set)
}

func (m *Memory) recentTokens() map[string]struct{} {
	set := map[string]struct{}{}
	for _, text := range m.Recent {
		for token := range readings(text) {
			set[strings.ToLower(token)] = struct{}{}
		}
	}
	return set
}

// Drain empties the memory and returns its tokens in lower case, for a caller
// that stores them apart and answers for them through Drained.
func (m *Memory) Drain() []string {
	set := m.recentTokens()
	for _, older := range m.Older {
		maps.Copy(set, older)
	}
	m.Recent, m.Older = nil, nil
	return slices.Sorted(maps.Keys(set))
}

// Has reports whether every token of a value has been seen.
func (m *Memory) Has(value string) bool {
	for start, end := range tokens(value) {
		if token := value[start:end]; !m.hasExactly(token) && !m.hasFolded(token) {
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
	lower := strings.ToLower(token)
	for _, set := range m.Older {
		if _, ok := set[lower]; ok {
			return true
		}
	}
	for _, text := range m.Recent {
		for t := range readings(text) {
			if len(t) == len(token) && strings.EqualFold(t, token) {
				return true
			}
		}
	}
	return m.Drained != nil && m.Drained(lower)
}

// tokens yields where each token of a text starts and ends.
func tokens(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && inToken(text[i]) {
				i++
			}
			if i > start && !yield(start, i) {
				return
			}
		}
	}
}

// readings yields the tokens of a text, and those that it would have if it were decoded as JSON.
func readings(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start, end := range tokens(text) {
			token := text[start:end]
			if !yield(token) {
				return
			}
			if start == 0 {
				continue
			}
			if other := decoded(text[start-1], token); other != "" && !yield(other) {
				return
			}
		}
	}
}

// decoded returns what JSON leaves of a token that follows some byte, or "" if
// it leaves all or nothing: abc of `\nabc` and `\u00e9abc`, and 5 of `1.50`.
func decoded(before byte, token string) string {
	const unicodeEscape = len("u00e9")
	switch {
	case before == '\\' && token[0] == 'u' && len(token) >= unicodeEscape:
		return token[unicodeEscape:]
	case before == '\\':
		return token[1:]
	case before == '.' && token[len(token)-1] == '0' && strings.Trim(token, "0123456789") == "":
		return strings.TrimRight(token, "0")
	}
	return ""
}

func inToken(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' }
