package redact

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// mayBeJSON reports whether a text starts as JSON does that has a string or a number in it.
func mayBeJSON(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	return text != "" && strings.IndexByte(`{["-`+digits, text[0]) >= 0
}

// redactJSON redacts each string and number of a JSON text, and leaves every other byte
// as it is. It reports false, and does nothing, if the text is not JSON.
func (r *Redactor) redactJSON(text string) (string, bool) {
	options := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	if !jsontext.Value(text).IsValid(options...) {
		return "", false
	}
	var (
		out  []byte
		done int
		// name is what the next value goes by: its member's name, or the flag before it in a list.
		name string
		// subject is the name in {"name": …, "value": …}.
		subject string
	)
	for d := jsontext.NewDecoder(strings.NewReader(text), options...); ; {
		container, tokens := d.StackIndex(d.StackDepth())
		if kind := d.PeekKind(); kind != '"' && kind != '0' {
			if _, err := d.ReadToken(); err != nil {
				break
			}
			name, subject = "", ""
			continue
		}
		raw, _ := d.ReadValue() // the text is valid
		value := gjson.ParseBytes(raw).Str
		if raw.Kind() == '0' {
			value = string(raw)
		}
		if redacted := r.redactValue(name, value, raw.Kind()); redacted != value {
			end := int(d.InputOffset())
			out, _ = jsontext.AppendQuote(append(out, text[done:end-len(raw)]...), redacted) // mends invalid UTF-8
			done = end
		}
		switch isName := container == '{' && tokens%2 == 0; {
		case isName && strings.EqualFold(value, "value"):
			name = subject
		case isName, container == '[' && strings.HasPrefix(value, "--"):
			name = value
		case strings.EqualFold(name, "name"), strings.EqualFold(name, "key"):
			name, subject = "", value
		default:
			name = ""
		}
	}
	if done == 0 {
		return text, true
	}
	return string(append(out, text[done:]...)), true
}

// redactValue redacts the text of a string or a number that goes by a name.
func (r *Redactor) redactValue(name, value string, kind jsontext.Kind) string {
	nextFlag := strings.HasPrefix(name, "-") && strings.HasPrefix(value, "-")
	if hasCue(name) && !nextFlag {
		// A number under an ambiguous name is a count or an id.
		if secrecy := secrecyOf(name); kind == '"' || secrecy == secret {
			if offset, ok := secretIn(value, secrecy); ok && !strings.HasPrefix(value, "-----BEGIN") {
				return value[:offset] + r.conceal(value[offset:])
			}
		}
	}
	if kind == '"' && strings.ContainsAny(value, `{["`) {
		return r.redact(value) // it may be JSON in its turn
	}
	return r.replace(value, append(findSecrets(value), r.findKnown(value)...))
}
