package trace

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

func quote(text string) jsontext.Value {
	quoted, _ := jsontext.AppendQuote(nil, text) // its only error, invalid UTF-8, is mended as well as reported
	return quoted
}

// unquote returns the text of a JSON string that has already been scanned. Most of a
// trace passes through here, so the common escapes are spared the library's slower loop.
func unquote(quoted jsontext.Value) string {
	rest := quoted[1 : len(quoted)-1]
	var text strings.Builder
	text.Grow(len(rest))
	for plain := utf8.Valid(rest); plain; {
		i := bytes.IndexByte(rest, '\\')
		if i < 0 {
			text.Write(rest)
			return text.String()
		}
		text.Write(rest[:i])
		if rest, plain = rest[i:], rest[i+1] != 'u'; plain {
			text.WriteByte(escapes[rest[1]])
			rest = rest[2:]
		}
	}
	last, _ := jsontext.AppendUnquote(nil, slices.Concat(quoted[:1], rest, quoted[:1])) // its only error, invalid UTF-8, is mended as well as reported
	text.Write(last)
	return text.String()
}

// escapes holds what each letter stands for after a backslash.
var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}
