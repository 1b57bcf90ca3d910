package operation

import (
	"strings"
	"testing"
)

func TestRecordAt(t *testing.T) {
	for _, c := range []struct{ result, path, want string }{
		{` {"n":0,"a":{"b":1}} `, "a.b", "1"},
		{`{"ok":true,"data":{"job":{"state":"new"}}}`, "state", `"new"`},
		{`[{"state":"new"}]`, "state", `"new"`},
		{`[{"state":"new"},{"state":"old"}]`, "state", ""},
		{"id=7, Run State: new", "Run_State", `"new"`},
		{"{'id': 'a, b', 'ready': True}", "*", `"a, b" true`},
		{"Job 7 is queued.", "status", `"queued"`},
		{`{"a":[{"id":1},{},{"id":2}]}`, "a.*.id", "1 2"},
		{`{"x":{"ok":true},"y":{"ok":false}}`, "*.ok", "true false"},
		{`{"a#":1}`, "a#", "1"},
		{`{"a":1}`, "a.b", ""},
		{"status: passed\r\nNot a key: x\r\nready: true", "*", `"passed" true`},
		{"0042", "", `"0042"`},
		{"plain text", "", `"plain text"`},
		{"plain text", "a", ""},
		{"", "", `""`},
	} {
		var values []string
		for v := range At(Record(c.result), c.path) {
			values = append(values, v.Raw)
		}
		if got := strings.Join(values, " "); got != c.want {
			t.Errorf("%q at %q = %s, want %s", c.result, c.path, got, c.want)
		}
		if first := First(Record(c.result), c.path); first.Exists() != (values != nil) || values != nil && first.Raw != values[0] {
			t.Errorf("%q first at %q = %s", c.result, c.path, first.Raw)
		}
	}
}
