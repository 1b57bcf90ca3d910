package trace

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// lenient accepts the flaws that JSON from other programs commonly has. Of duplicate names, the last counts.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// A record is one JSON value of a file: a whole run, or one line of a transcript.
type record struct {
	// data is valid JSON. It is overwritten when the next record is scanned.
	data jsontext.Value
	// names are those of an object's own members.
	names []string
	line  int
	// item is the record's place, from 1, among those of the file that are elements of a list. It is 0 for the others.
	item int
}

func (r record) has(name string) bool { return slices.Contains(r.names, name) }

func (r record) get(path string) gjson.Result { return gjson.GetBytes(r.data, path) }

func (r record) unmarshal(v any) error { return misfit(json.Unmarshal(r.data, v, lenient)) }
