package redact

import (
	"iter"
	"slices"
)

// An index finds many words in one pass over a text. It keys them by the low
// five bits of their first three bytes, which ignores the case of letters.
type index struct {
	present [gramCount / 64]uint64
	words   map[gram][]string
}

type gram uint16

const (
	gramLen   = 3
	gramCount = 1 << (5 * gramLen)
)

func (g gram) push(c byte) gram { return (g<<5 | gram(c&31)) % gramCount }

// add adds a word of at least gramLen bytes.
func (x *index) add(word string) {
	g := gram(0).push(word[0]).push(word[1]).push(word[2])
	if x.words == nil {
		x.words = map[gram][]string{}
	}
	if !slices.Contains(x.words[g], word) {
		x.words[g] = append(x.words[g], word)
	}
	x.present[g/64] |= 1 << (g % 64)
}

// candidates yields, from left to right, each offset at which a word may start and has room. The caller compares.
func (x *index) candidates(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var g gram
		for i := range len(text) {
			if g = g.push(text[i]); x.present[g/64]&(1<<(g%64)) == 0 || i < gramLen-1 {
				continue
			}
			at := i - (gramLen - 1)
			for _, word := range x.words[g] {
				if at+len(word) <= len(text) && !yield(at, word) {
					return
				}
			}
		}
	}
}
