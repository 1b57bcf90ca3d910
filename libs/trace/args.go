package trace

import (
	"bytes"
	"errors"
	"io"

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
	// Half of the limit is left for whatever record is put around the arguments.
	if text[0] == '{' && nestedWithin(text, maxNesting/2) {
		if args, err := compact(text); err == nil {
			return args
		}
	}
	return oneArg(rawArgs, string(text))
}

// oneArg returns arguments that consist of one text.
func oneArg(name, text string) jsontext.Value {
	args := append(make([]byte, 0, len(name)+len(text)+len(text)/8+8), `{"`+name+`":`...)
	args, _ = jsontext.AppendQuote(args, text) // its only error, invalid UTF-8, is mended as well as reported
	return append(args, '}')
}

// nestedWithin reports whether some JSON has no more levels than a limit.
func nestedWithin(text []byte, limit int) bool {
	if len(text) <= limit || bytes.Count(text, []byte{'{'})+bytes.Count(text, []byte{'['}) <= limit {
		return true
	}
	for d := jsontext.NewDecoder(bytes.NewBuffer(text), lenient); d.StackDepth() <= limit; {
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
