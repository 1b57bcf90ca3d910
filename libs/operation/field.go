package operation

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// Record returns a result as JSON. One that is an object or an array already is
// taken as it is, lines of "key: value" become an object, and any other text a scalar.
func Record(text string) gjson.Result {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return gjson.Result{Type: gjson.String, Raw: `""`}
	case text[0] == '{' && text[len(text)-1] == '}', text[0] == '[' && text[len(text)-1] == ']':
		return gjson.Result{Type: gjson.JSON, Raw: text}
	case text[0] > '9' || text[0] == '"':
		if object := keyedLines(text); object != "" {
			return gjson.Result{Type: gjson.JSON, Raw: object}
		}
	}
	return scalar(text)
}

// maxKeyedLines is how far into a result lines of "key: value" are looked for.
const maxKeyedLines = 64

func keyedLines(text string) string {
	var object []byte
	lines := 0
	for line := range strings.Lines(text) {
		if lines++; lines > maxKeyedLines {
			break
		}
		if key, value, ok := strings.Cut(line, ": "); ok && IsFieldName(key) {
			object = append(gjson.AppendJSONString(append(object, ','), key), ':')
			object = append(object, scalar(strings.TrimSpace(value)).Raw...)
		}
	}
	if object == nil {
		return ""
	}
	return "{" + string(object[1:]) + "}"
}

func scalar(text string) gjson.Result {
	// A bare run of digits is more often an id than a quantity, and an id is a string.
	if (text == "true" || text == "false" || text == "null" || strings.HasPrefix(text, `"`)) && gjson.Valid(text) {
		return gjson.Parse(text)
	}
	return gjson.Result{Type: gjson.String, Str: text, Raw: string(gjson.AppendJSONString(nil, text))}
}

// IsFieldName reports whether a key is the name of a field, as opposed to data such as an id or a title.
func IsFieldName(key string) bool {
	stem := strings.TrimRight(key, "0123456789")
	return stem != "" && len(key) <= 40 && len(key)-len(stem) <= 1 &&
		!strings.ContainsFunc(stem, func(r rune) bool { return !isLetter(r) && r != '_' })
}

// At yields the values at a dotted path, in which * stands for every element or member.
func At(root gjson.Result, path string) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) { descend(root, path, yield) }
}

func descend(at gjson.Result, path string, yield func(gjson.Result) bool) bool {
	if path == "" {
		return !at.Exists() || yield(at)
	}
	if at.Type != gjson.JSON {
		return true
	}
	head, rest, _ := strings.Cut(path, ".")
	if head != "*" {
		return descend(at.Get(gjson.Escape(head)), rest, yield)
	}
	for _, child := range at.ForEach {
		if !descend(child, rest, yield) {
			return false
		}
	}
	return true
}

// First returns the first value at a path, which does not exist if there is none.
func First(root gjson.Result, path string) gjson.Result {
	for v := range At(root, path) {
		return v
	}
	return gjson.Result{}
}
