package trace

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
)

// A node is the place in some JSON of a value or a member's name.
type node struct {
	start, end int32
	// size counts the node and those inside it, which follow it.
	size int32
}

// An outliner checks JSON and notes where each value in it is, in one pass. Most of a transcript's
// bytes are of no use to us, and a decoder that fills in structs goes over them several times.
type outliner struct {
	text  []byte
	nodes []node
}

// bad is the offset that an outliner's methods return for what is not JSON, or is nested too deeply.
const bad = -1

// outline returns the value that text starts with, unless it is bad. It is good until the next call.
func (o *outliner) outline(text []byte) (value, bool) {
	o.text, o.nodes = text, o.nodes[:0]
	if o.value(0, 0) == bad {
		return value{}, false
	}
	return value{text, o.nodes}, true
}

// value reads what starts at an offset, and returns the offset of its end, as the other methods do.
func (o *outliner) value(at, depth int) (end int) {
	self := len(o.nodes)
	o.nodes = append(o.nodes, node{})
	switch o.byteAt(at) {
	case '"':
		end = o.string(at + 1)
	case '{':
		end = o.container(at+1, '}', depth+1)
	case '[':
		end = o.container(at+1, ']', depth+1)
	case 't':
		end = o.word(at, "true")
	case 'f':
		end = o.word(at, "false")
	case 'n':
		end = o.word(at, "null")
	default:
		end = o.number(at)
	}
	o.nodes[self] = node{int32(at), int32(end), int32(len(o.nodes) - self)}
	return end
}

func (o *outliner) container(at int, closing byte, depth int) int {
	if depth > maxNesting {
		return bad
	}
	if at = o.space(at); o.byteAt(at) == closing {
		return at + 1
	}
	for {
		if closing == '}' {
			if o.byteAt(at) != '"' {
				return bad
			}
			if at = o.space(o.value(at, depth)); o.byteAt(at) != ':' {
				return bad
			}
			at = o.space(at + 1)
		}
		switch at = o.space(o.value(at, depth)); o.byteAt(at) {
		case ',':
			at = o.space(at + 1)
		case closing:
			return at + 1
		default:
			return bad
		}
	}
}

func (o *outliner) string(at int) int {
	for text := o.text; ; {
		// Eight bytes at a time: the top bit is set in the first that is a quote, a backslash or a control character.
		for ; at+8 <= len(text); at += 8 {
			const ones, tops = 0x0101010101010101, 0x8080808080808080
			w := binary.LittleEndian.Uint64(text[at:])
			if special := (((w ^ '"'*ones) - ones) | ((w ^ '\\'*ones) - ones) | (w - ' '*ones)) &^ w & tops; special != 0 {
				at += bits.TrailingZeros64(special) / 8
				break
			}
		}
		switch c := o.byteAt(at); {
		case c == '"':
			return at + 1
		case c == '\\':
			if at = o.escape(at + 1); at == bad {
				return bad
			}
		case c < ' ':
			return bad
		default:
			at++
		}
	}
}

func (o *outliner) escape(at int) int {
	switch o.byteAt(at) {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return at + 1
	case 'u':
		for i := range 4 {
			if strings.IndexByte("0123456789abcdefABCDEF", o.byteAt(at+1+i)) < 0 {
				return bad
			}
		}
		return at + 5
	}
	return bad
}

func (o *outliner) word(at int, word string) int {
	if !bytes.HasPrefix(o.text[at:], []byte(word)) {
		return bad
	}
	return at + len(word)
}

func (o *outliner) number(at int) int {
	if o.byteAt(at) == '-' {
		at++
	}
	if o.byteAt(at) == '0' {
		at++
	} else {
		at = o.digits(at)
	}
	if o.byteAt(at) == '.' {
		at = o.digits(at + 1)
	}
	if c := o.byteAt(at); c == 'e' || c == 'E' {
		if at++; o.byteAt(at) == '+' || o.byteAt(at) == '-' {
			at++
		}
		at = o.digits(at)
	}
	return at
}

func (o *outliner) digits(at int) int {
	end := at
	for o.byteAt(end)-'0' <= 9 {
		end++
	}
	if end == at {
		return bad
	}
	return end
}

func (o *outliner) space(at int) int {
	for c := o.byteAt(at); c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t'); c = o.byteAt(at) {
		at++
	}
	return at
}

// byteAt returns 0, which JSON allows nowhere, for an offset that is bad or past the end.
func (o *outliner) byteAt(at int) byte {
	if uint(at) >= uint(len(o.text)) {
		return 0
	}
	return o.text[at]
}
