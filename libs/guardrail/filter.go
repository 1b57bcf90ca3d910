package guardrail

import (
	"iter"
	"strings"
)

// A filter is a Bloom filter of tokens. It never forgets one, and as it fills it takes more of
// them for seen, so that in a very long run a guardrail falls silent rather than cry wolf.
type filter []byte

// The sizes of the filters, in bytes. With 20,000 tokens in it, the larger errs about once in a hundred.
const (
	toldSize  = 4 << 10
	shownSize = 32 << 10
)

// add remembers the tokens of a text, and the pieces of those that hold a point or a comma.
func (f *filter) add(text string, size int) {
	if len(*f) == 0 {
		*f = append(*f, make(filter, size)...) // It may have the room already.
	}
	for token := range tokens(text) {
		f.set(token)
		if strings.Contains(token, ".") || strings.Contains(token, ",") {
			for piece := range strings.FieldsFuncSeq(token, func(r rune) bool { return r == '.' || r == ',' }) {
				f.set(piece)
			}
		}
	}
}

func (f filter) set(token string) {
	for _, bit := range f.bits(token) {
		f[bit/8] |= 1 << (bit % 8)
	}
}

func (f filter) has(token string) bool {
	if len(f) == 0 {
		return false
	}
	for _, bit := range f.bits(token) {
		if f[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

// bits hashes a token with FNV-1a, whatever its case and however it writes a number.
func (f filter) bits(token string) [3]uint32 {
	if point := strings.IndexByte(token, '.'); point >= 0 && point == strings.LastIndexByte(token, '.') {
		token = strings.TrimSuffix(strings.TrimRight(token, "0"), ".")
	}
	hash := uint64(14695981039346656037)
	for i := range len(token) {
		if token[i] != ',' {
			hash = (hash ^ uint64(token[i]|0x20)) * 1099511628211
		}
	}
	hash = (hash ^ hash>>32) * 0x9e3779b97f4a7c15 // FNV leaves the last bytes out of the high bits.
	size := uint32(len(f)) * 8
	return [3]uint32{uint32(hash>>43) % size, uint32(hash>>22) % size, uint32(hash>>1) % size}
}

// tokens yields a text's runs of ASCII letters, digits and underscores. A number such as 1,234.50 is
// one token. Results are often JSON, so an escape such as \n parts tokens and is no part of one.
func tokens(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(text); {
			if !inToken(text[i]) {
				i += gap(text[i:])
				continue
			}
			start := i
			for i < len(text) && (inToken(text[i]) || isDigit(text[i-1]) && continuesNumber(text[i:])) {
				i++
			}
			if !yield(text[start:i]) {
				return
			}
		}
	}
}

// gap returns the length of the separator that a text starts with.
func gap(text string) int {
	switch {
	case text[0] != '\\' || len(text) == 1:
		return 1
	case text[1] == 'u' && digitsAt(text, 2) > 0:
		return len(`\u00e9`)
	case strings.IndexByte(`nrt\`, text[1]) >= 0:
		return len(`\n`)
	}
	return 1
}

func continuesNumber(text string) bool {
	return text[0] == '.' && digitsAt(text, 1) > 0 || text[0] == ',' && digitsAt(text, 1) == 3
}

func digitsAt(text string, start int) int {
	end := start
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return end - start
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func inToken(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' }
