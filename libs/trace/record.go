package trace

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient accepts the flaws that JSON from other programs commonly has. Of duplicate names, the last counts.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// A record is one JSON value of a file: a whole run, or one line of a transcript.
type record struct {
	// value is overwritten when the next record is scanned.
	value
	line int
	// item is the record's place, from 1, among those of the file that are elements of a list. It is 0 for the others.
	item int
}

// unmarshal decodes the member that some names lead to, and leaves into as it is if there is none.
func (r record) unmarshal(into any, path ...string) error {
	if v := r.get(path...); v.exists() {
		return misfit(path, json.Unmarshal(v.raw(), into, lenient))
	}
	return nil
}
