package operation

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// IsFieldName reports whether a key is the name of a field, as opposed to data such as an id or a title.
func IsFieldName(key string) bool {
	stem := strings.TrimRight(key, "0123456789")
	return stem != "" && len(key) <= 40 && len(key)-len(stem) <= 1 &&
		!strings.ContainsFunc(stem, func(r rune) bool { return !isLetter(r) && r != '_' })
}

// NamesID reports whether the last word of a name or a path is "id" or "ids".
func NamesID(name string) bool {
	last := ""
	for word := range eachWord(name) {
		last = word
	}
	return last == "id" || last == "ids"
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
		if sole, ok := Sole(at); ok && IsFieldName(head) {
			at = sole
		}
		return descend(at.Get(gjson.Escape(head)), rest, yield)
	}
	for _, child := range at.ForEach {
		if !descend(child, rest, yield) {
			return false
		}
	}
	return true
}

// Sole returns the record in a list of one, whose fields a path may name as if they were the list's.
func Sole(list gjson.Result) (record gjson.Result, ok bool) {
	if !list.IsArray() || list.Get("1").Exists() {
		return record, false
	}
	record = list.Get("0")
	return record, record.IsObject()
}

// First returns the first value at a path, which does not exist if there is none.
func First(root gjson.Result, path string) gjson.Result {
	for v := range At(root, path) {
		return v
	}
	return gjson.Result{}
}
