// Package tokens counts tokens with the o200k_base encoding.
//
// The encoding splits text into pieces with a regular expression, and merges the
// bytes of each piece alone. So text can be cut wherever a piece must end, and
// the counts of the parts add up to exactly that of the whole. Most parts are a
// word and the punctuation before it; they recur, and are counted only once.
//
// The vocabulary is loaded by the first call, not when the process starts.
package tokens

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

// Naming the codec, unlike calling tokenizer.Get, lets the linker drop the other vocabularies.
var encoding = sync.OnceValue(codec.NewO200kBase)

// Preload begins to load the vocabulary, for a caller that has other work to do before it counts.
func Preload() { go encoding() }

// Count returns the number of tokens in text. It is safe for concurrent use.
func Count(text string) int {
	total := 0
	for text != "" {
		n := partLen(text)
		total += countPart(text[:n])
		text = text[n:]
	}
	return total
}

func countPart(part string) int {
	s := shardOf(part)
	if n, ok := s.load(part); ok {
		return n
	}
	n, err := encoding().Count(part)
	if err != nil {
		panic(err) // The codec fails only in strict mode or on a timeout, and has neither.
	}
	s.store(part, n)
	return n
}

// A class is as much as the encoding's expression needs to know about a rune for partLen to cut safely.
type class uint8

const (
	other    class = iota
	letter         // \p{L}
	joiner         // a mark or an apostrophe, which may go on with a word
	number         // \p{N}
	blank          // U+0020
	otherGap       // any other white space
)

// partLen returns the offset of the first place in text where a piece must end,
// whatever comes before or after. The expression looks ahead only from white
// space and never looks behind, so a cut after anything else changes no match.
func partLen(text string) int {
	before := otherGap
	for i, r := range text {
		after := classify(r)
		switch {
		case before == letter && after != letter && after != joiner,
			before == number && after != number,
			before < blank && after == blank:
			return i
		}
		before = after
	}
	return len(text)
}

func classify(r rune) class {
	switch {
	case 'a' <= r && r <= 'z':
		return letter
	case r == ' ':
		return blank
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return number
	case unicode.IsSpace(r):
		return otherGap
	case r == '\'' || r >= utf8.RuneSelf && unicode.IsMark(r):
		return joiner
	}
	return other
}
