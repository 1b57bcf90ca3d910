package jsonfile_test

import (
	"io"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/skillwright/skillwright/libs/jsonfile"
)

func TestReadDropsTheByteOrderMark(t *testing.T) {
	for _, text := range []string{`"é"`, "\xef\xbb\xbf\"é\"", "\xff\xfe\"\x00\xe9\x00\"\x00", "\xfe\xff\x00\"\x00\xe9\x00\""} {
		if got, err := jsonfile.Read(strings.NewReader(text)); err != nil || string(got) != `"é"` {
			t.Errorf("Read(%q) = %q, %v", text, got, err)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestReadStopsAtTheLimit(t *testing.T) {
	if _, err := jsonfile.Read(endless{}); err == nil || !strings.Contains(err.Error(), "larger than 64 MiB") {
		t.Errorf("error = %v", err)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "a.json:1: invalid JSON",
		"{\n\"n\": 1,\n}":              "a.json:2: invalid JSON",
		"{\r\n\"n\": 1,\r\n\"n\": 2}":  "a.json:3: invalid JSON: duplicate",
		"{}\n{}":                       "a.json:2: invalid JSON",
		"{\n\n\"n\": \"one\"}":         "a.json:3: /n has the wrong type of value",
		"{\"n\": 1,\n\"extra\": true}": "a.json:2: /extra is not a known key",
		"[]":                           "a.json:1: the file has the wrong type of value",
	} {
		var v struct {
			N int `json:"n"`
		}
		err := jsonfile.Unmarshal([]byte(text), &v, json.RejectUnknownMembers(true))
		if err == nil || !strings.HasPrefix(jsonfile.At("a.json", err).Error(), want) {
			t.Errorf("%q: error = %v, want %q", text, err, want)
		}
	}
	if got := jsonfile.At("a.json", io.EOF).Error(); got != "a.json: EOF" {
		t.Errorf("an error without a line reads %q", got)
	}
}
