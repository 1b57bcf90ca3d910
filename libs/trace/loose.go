package trace

import (
	"strings"

	"github.com/tidwall/gjson"
)

// This file helps to read JSON whose members go by several names, or have no fixed type.

// textOf returns the text of a string, nothing for null, and any other value as compact JSON.
func textOf(v gjson.Result) string {
	if v.Type != gjson.JSON {
		return strings.ToValidUTF8(v.String(), "\uFFFD")
	}
	text, _ := compact([]byte(v.Raw)) // JSON that is not valid has no text
	return string(text)
}

// either returns what the first of some paths leads to that leads to anything but null.
func either(v gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if found := v.Get(path); found.Type != gjson.Null {
			return found
		}
	}
	return gjson.Result{}
}
