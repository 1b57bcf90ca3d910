package guard

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
)

type variables map[string]Value

func (vs variables) env(name string) (Value, bool) {
	v, ok := vs[name]
	return v, ok
}

func mustParse(t *testing.T, src string) *Expr {
	t.Helper()
	e, err := Parse(src)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

var fixture = variables{
	"n": int64(3), "half": 0.5, "big": int64(1<<53 + 1), "text": "ready", "none": nil,
	"tags": []Value{"a", "b"}, "job": map[string]Value{"state": "open"}, "unknown": Unknown{},
}

func TestEval(t *testing.T) {
	for src, want := range map[string]Value{
		`n + -1`:                         int64(2),
		`n + half`:                       3.5,
		`text + "!"`:                     "ready!",
		`tags + [n]`:                     []Value{"a", "b", int64(3)},
		`tags[-1]`:                       "b",
		`text[0]`:                        "r",
		`job["state"]`:                   "open",
		`job.get("owner")`:               nil,
		`len(tags)`:                      int64(2),
		`none or text`:                   "ready",
		`none and missing`:               nil,
		`n == 3.0`:                       true,
		`big == 9007199254740992.0`:      false,
		`True == 1`:                      false,
		`False < True`:                   true,
		`tags < ["a", "c"]`:              true,
		`"ead" in text`:                  true,
		`"state" not in job`:             false,
		`text in ("ready", "done")`:      true,
		`empty(none) and empty("")`:      true,
		`empty(0) or nonempty(0)`:        false,
		"  nonempty(job)\n":              true,
		`[n, unknown]`:                   Unknown{},
		`job.get(unknown) == "anything"`: Unknown{},
	} {
		if got, err := mustParse(t, src).Eval(fixture.env); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s = %#v, %v; want %#v", src, got, err, want)
		}
	}
}

func TestEvalErrors(t *testing.T) {
	for src, want := range map[string]string{
		`missing`:                 "missing has no value",
		`not text < 1`:            "cannot order string and integer",
		`none + 1`:                "cannot add None and integer",
		`n in text`:               "cannot apply `in`",
		`len(n)`:                  "integer has no length",
		`tags[2]`:                 "index 2 is out of range",
		`tags.get(0)`:             "cannot index array",
		`job["owner"]`:            `no key "owner"`,
		`9223372036854775807 + 1`: "too large",
		`1e308 + 1e308`:           "too large",
	} {
		if truth, err := mustParse(t, src).Test(fixture.env); truth != False || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s = %v, %v; want False and an error with %q", src, truth, err, want)
		}
	}
}

func TestThreeValuedLogic(t *testing.T) {
	for src, want := range map[string]Truth{
		`not unknown`:          Maybe,
		`unknown and n == 3`:   Maybe,
		`unknown and n == 4`:   False,
		`unknown or n == 3`:    True,
		`n == 4 and unknown`:   False,
		`unknown and text < 1`: Maybe,
	} {
		if got, err := mustParse(t, src).Test(fixture.env); err != nil || got != want {
			t.Errorf("%s = %v, %v; want %v", src, got, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for want, sources := range map[string][]string{
		"column":       {``, `a <`, `a < b < c`, `a is None`, `"open`},
		"may use only": {`a * 2`, `-a`, `a.b`, `a[1:]`, `f(a)`, `len(a, b)`, `len(x=a)`, `{}`, `[x for x in a]`, `a if b else c`, `b"x"`, `99999999999999999999`},
		"tuple":        {`a == (1, 2)`, `a in [(1, 2)]`, `1, 2`},
		"longer than":  {strings.Repeat("a or ", MaxLength) + "a"},
	} {
		for _, src := range sources {
			if _, err := Parse(src); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("Parse(%.30q) = %v, want an error with %q", src, err, want)
			}
		}
	}
}

func TestNames(t *testing.T) {
	if got, want := mustParse(t, `b and len(a) > b.get("c") or None`).Names(), []string{"b", "a"}; !slices.Equal(got, want) {
		t.Errorf("names = %q, want %q", got, want)
	}
	for s, want := range map[string]bool{"status": true, "状态": true, "None": false, "in": false, "a-b": false, "(a)": false} {
		if IsName(s) != want {
			t.Errorf("IsName(%q) = %v", s, !want)
		}
	}
}

func TestLiteralReadsBack(t *testing.T) {
	for _, v := range []Value{nil, true, false, int64(-7), -0.25, 1e21, "", "it's \"so\"\n\\", "确认"} {
		if got, err := mustParse(t, Literal(v)).Eval(nil); err != nil || got != v {
			t.Errorf("%s = %#v, %v; want %#v", Literal(v), got, err, v)
		}
	}
}

func TestGrowthIsBounded(t *testing.T) {
	for src, start := range map[string]Value{`x + x`: "a", `x + x + [x]`: []Value{}, `[x, x]`: strings.Repeat("a", 1<<10), `[x]`: nil} {
		e, vs := mustParse(t, src), variables{"x": start}
		var err error
		for i := 0; i <= maxDepth && err == nil; i++ {
			vs["x"], err = e.Eval(vs.env)
		}
		if !errors.Is(err, errTooLarge) {
			t.Errorf("repeating x = %s gave the error %v", src, err)
		}
	}
}

func TestFromJSON(t *testing.T) {
	got := FromJSON(gjson.Parse(`{"id": 9007199254740993, "items": [1.5, null, true, "\u00e9", 1e999]}`))
	want := map[string]Value{"id": int64(9007199254740993), "items": []Value{1.5, nil, true, "é", "1e999"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
	deep := FromJSON(gjson.Parse(strings.Repeat("[", 5000) + strings.Repeat("]", 5000)))
	if _, err := bounded(deep); err != nil {
		t.Errorf("deeply nested JSON: %v", err)
	}
}

func TestSamples(t *testing.T) {
	for _, tc := range []struct {
		src  string
		typ  contracts.Type
		want []Value
	}{
		{`x > 1 and x < 2`, contracts.TypeNumber, []Value{int64(-1), int64(0), 0.5, int64(1), 1.5, int64(2), int64(3)}},
		{`x in ["a", "b"]`, contracts.TypeString, []Value{"", "a", "b", "b?"}},
		{`x or y + 1`, contracts.TypeBoolean, []Value{true, false}},
		{`x < "m"`, contracts.TypeString, []Value{Unknown{}}},
		{`x == y`, contracts.TypeInteger, []Value{Unknown{}}},
	} {
		if got := Samples("x", tc.typ, []*Expr{mustParse(t, tc.src)}); !reflect.DeepEqual(got, tc.want) {
			t.Errorf("%s: samples = %#v, want %#v", tc.src, got, tc.want)
		}
	}
}

func TestCeiling(t *testing.T) {
	if top, ok := Ceiling("n", []*Expr{mustParse(t, `n < 3`), mustParse(t, `7 == n`)}); !ok || top != 8 {
		t.Errorf("ceiling = %d, %v; want 8", top, ok)
	}
	if top, ok := Ceiling("n", []*Expr{mustParse(t, `n < limit`)}); ok {
		t.Errorf("a counter compared with a variable has the ceiling %d", top)
	}
}
