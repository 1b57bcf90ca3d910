package redact

import (
	"encoding/binary"
	"iter"
	"slices"
)

// An index finds many words in one pass over a text. It keys them by a hash of
// the low five bits of their first three bytes, which ignores the case of letters.
type index struct {
	present [1 << gramBits]bool
	words   map[gram][]string
	size    int
}

type gram uint16

const (
	gramLen  = 3
	gramBits = 14 // so that the table stays in the processor's first cache
)

// gramOf hashes the three lowest bytes of a number.
func gramOf(bytes uint32) gram {
	const goldenRatio = 0x9e3779b1
	return gram((bytes & 0x1f1f1f) * goldenRatio >> (32 - gramBits))
}

func gramAt(text string) gram {
	return gramOf(uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16)
}

// add adds a word of at least gramLen bytes.
func (x *index) add(word string) {
	g := gramAt(word)
	if x.words == nil {
		x.words = map[gram][]string{}
	}
	if !slices.Contains(x.words[g], word) {
		x.words[g], x.size = append(x.words[g], word), x.size+1
	}
	x.present[g] = true
}

// candidates yields, from left to right, each offset at which a word may start and has room. The caller compares.
func (x *index) candidates(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := x.skip(text); at+gramLen <= len(text); at += 1 + x.skip(text[at+1:]) {
			for _, word := range x.words[gramAt(text[at:])] {
				if at+len(word) <= len(text) && !yield(at, word) {
					return
				}
			}
		}
	}
}

// skip returns how many bytes at the start of a text begin no word. Redaction spends most of its time here.
func (x *index) skip(text string) int {
	rest := text
	for ; len(rest) >= 8; rest = rest[6:] {
		w := binary.LittleEndian.Uint64([]byte(rest[:8]))
		if x.has(w) || x.has(w>>8) || x.has(w>>16) || x.has(w>>24) || x.has(w>>32) || x.has(w>>40) {
			break
		}
	}
	for len(rest) >= gramLen && !x.present[gramAt(rest)] {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

func (x *index) has(bytes uint64) bool { return x.present[gramOf(uint32(bytes))] }
