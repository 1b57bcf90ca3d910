package operation

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Record returns what a result tells, as JSON. An object is taken out of its envelope,
// such as {"ok": true, "data": …}. Text that names fields becomes an object, and any other a scalar.
func Record(text string) gjson.Result {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return gjson.Result{Type: gjson.String, Raw: `""`}
	case strings.HasPrefix(text, "{'"), strings.HasPrefix(text, "[{'"):
	case text[0] == '{' && text[len(text)-1] == '}', text[0] == '[' && text[len(text)-1] == ']':
		return unwrapped(gjson.Result{Type: gjson.JSON, Raw: text})
	case text[0] == '"' && gjson.Valid(text):
		return gjson.Parse(text)
	}
	if object := fieldsIn(text[:min(len(text), maxFieldText)]); object != "" {
		return gjson.Result{Type: gjson.JSON, Raw: object}
	}
	return scalar(text)
}

// unwrapped returns the one record in an object that otherwise only says how the call went, or else the object.
func unwrapped(outer gjson.Result) gjson.Result {
	var inner gjson.Result
	for key, v := range outer.ForEach {
		switch {
		case !outer.IsObject():
			return outer
		case v.IsObject() && !inner.Exists():
			inner = v
		case v.Type == gjson.JSON || !envelopeFields[key.Str]:
			return outer
		}
	}
	for key := range inner.ForEach {
		if inner.IsObject() && IsFieldName(key.Str) {
			return unwrapped(inner)
		}
		break
	}
	return outer
}

// maxFieldText is how far into a text fields are looked for.
const maxFieldText = 4 << 10

var (
	// namedValue matches "Name: value", "name=value" and Python's "'name': 'value'".
	namedValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:^|[,;{] *)'?([A-Za-z]\w*(?: [A-Za-z]+)?)'?(?:: +|=)(?:'([^'\n]*)'|([^,;{}\r\n]+))`)
	})
	// predicate matches a lone sentence that says how something stands, as "Job 7 is queued." does.
	predicate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^\n]* is (?:currently )?([a-z_]+)\.?$`) })
)

func fieldsIn(text string) string {
	var object []byte
	add := func(name, value string) {
		object = append(append(gjson.AppendJSONString(append(object, ','), name), ':'), scalar(value).Raw...)
	}
	if strings.ContainsAny(text, ":=") {
		for _, match := range namedValue().FindAllStringSubmatch(text, -1) {
			if name := strings.ReplaceAll(match[1], " ", "_"); IsFieldName(name) {
				add(name, strings.TrimSpace(match[2]+match[3]))
			}
		}
	}
	if object == nil && strings.Contains(text, " is ") {
		if match := predicate().FindStringSubmatch(text); match != nil {
			add("status", match[1])
		}
	}
	if object == nil {
		return ""
	}
	return "{" + string(object[1:]) + "}"
}

func scalar(text string) gjson.Result {
	// A bare run of digits is more often an id than a quantity, and an id is a string.
	switch text {
	case "true", "false", "null":
		return gjson.Parse(text)
	case "True", "False":
		return gjson.Parse(strings.ToLower(text))
	case "None":
		return gjson.Parse("null")
	}
	if strings.HasPrefix(text, `"`) && gjson.Valid(text) {
		return gjson.Parse(text)
	}
	return gjson.Result{Type: gjson.String, Str: text, Raw: string(gjson.AppendJSONString(nil, text))}
}

// Listed yields the records that a result lists: the objects in it, if it is an array, or in the arrays among its members.
func Listed(record gjson.Result) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		lists := []gjson.Result{record}
		if record.IsObject() {
			lists = slices.Collect(At(record, "*"))
		}
		for _, list := range lists {
			for _, item := range list.ForEach {
				if list.IsArray() && item.IsObject() && !yield(item) {
					return
				}
			}
		}
	}
}
