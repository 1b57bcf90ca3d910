package trace

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// rawArgs is the one argument of a call whose arguments are not a JSON object.
const rawArgs = "_raw"

// argsOf returns a call's arguments as a compact object. They may have been recorded
// as an object, as a string that holds one, or not at all; anything else is kept as text.
func argsOf(recorded jsontext.Value) jsontext.Value {
	text := []byte(recorded)
	if recorded.Kind() == '"' {
		text = bytes.TrimSpace([]byte(unquote(recorded)))
	}
	if len(text) == 0 || string(text) == "null" {
		return jsontext.Value("{}")
	}
	if text[0] == '{' && shallow(text) {
		if args, err := compact(text); err == nil {
			return args
		}
	}
	args, _ := json.Marshal(map[string]string{rawArgs: string(text)}, lenient) // a map of strings always marshals
	return args
}

// shallow reports whether arguments leave enough of the nesting limit for any record to be put around them.
func shallow(args []byte) bool {
	const limit = maxNesting / 2
	if bytes.Count(args, []byte{'{'})+bytes.Count(args, []byte{'['}) <= limit {
		return true
	}
	for d := jsontext.NewDecoder(bytes.NewReader(args), lenient); d.StackDepth() <= limit; {
		if _, err := d.ReadToken(); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
	return false
}

// compact returns JSON without white space, needless escapes, invalid UTF-8 or duplicate names.
func compact(text []byte) (jsontext.Value, error) {
	out, err := jsontext.AppendFormat(nil, text, jsontext.AllowInvalidUTF8(true))
	if errors.Is(err, jsontext.ErrDuplicateName) {
		if out, err = jsontext.AppendFormat(nil, text, lenient); err == nil {
			out = appendDistinct(nil, gjson.ParseBytes(out))
		}
	}
	return out, err
}

// appendDistinct appends a compact value in which a repeated name keeps its first place and its last value.
func appendDistinct(out []byte, v gjson.Result) []byte {
	if v.Type != gjson.JSON {
		return append(out, v.Raw...)
	}
	var names []string // each with its colon, or empty in an array
	var values []gjson.Result
	places := map[string]int{}
	for name, value := range v.ForEach {
		if place, repeated := places[name.Raw]; repeated {
			values[place] = value
			continue
		}
		label := ""
		if v.IsObject() {
			places[name.Raw], label = len(values), name.Raw+":"
		}
		names, values = append(names, label), append(values, value)
	}
	out = append(out, v.Raw[0])
	for i, value := range values {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendDistinct(append(out, names[i]...), value)
	}
	return append(out, v.Raw[len(v.Raw)-1])
}

// unquote returns the text of a JSON string that has already been scanned.
func unquote(quoted jsontext.Value) string {
	text, _ := jsontext.AppendUnquote(nil, quoted) // its only error, invalid UTF-8, is mended as well as reported
	return string(text)
}
