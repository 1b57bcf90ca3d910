package trace

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func FuzzOutlineAgreesWithTheDecoder(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, -0.5e+3, true, false, null, {}, []], "long enough for a word": "é \u00e9 \" \\ \/ \n and more", "": "` + "\xff\xa2\xdc\x80xxxxx" + `"}`,
		`[01]`, `[1.]`, `[1e]`, `[-]`, `[1,]`, `{"a":1,}`, `{"a" 1}`, `{1:1}`, `[tru]`, `["\q"]`, `["\u12g4"]`, "[\"a tab \t in a string\"]", `{"a":[}`, `["cut`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		text = bytes.Trim(text, " \t\r\n")
		v, ok := new(outliner).outline(text)
		valid := jsontext.Value(text).IsValid(lenient) && nestedWithin(text, maxNesting)
		if whole := ok && len(v.raw()) == len(text); whole != valid {
			t.Fatalf("outlined whole: %t, but valid: %t", whole, valid)
		}
		for _, n := range v.nodes {
			if part := jsontext.Value(text[n.start:n.end]); !part.IsValid(lenient) {
				t.Errorf("%s is no value", part)
			} else if want, _ := jsontext.AppendUnquote(nil, part); part.Kind() == '"' && unquote(part) != string(want) {
				t.Errorf("unquote(%s) = %q, want %q", part, unquote(part), want)
			}
		}
	})
}
