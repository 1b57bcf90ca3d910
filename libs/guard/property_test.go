package guard

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/skillwright/skillwright/contracts"
)

// A generator makes expressions over x and y, and values for them, from pools small enough that operands often meet.
type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 0))} }

func pick[T any](g generator, among ...T) T { return among[g.IntN(len(among))] }

func (g generator) scalar() Value {
	return pick[Value](g, nil, true, false, int64(-1), int64(0), int64(1), int64(2), int64(5), int64(1<<53+1), int64(math.MaxInt64),
		-0.5, 0.0, 1.0, 1.25, 1.5, 1.75, float64(1<<53), float64(1<<63), "", "a", "ab", "b", "b?", "é")
}

func (g generator) value(depth int) Value {
	switch kind := g.IntN(5); {
	case depth > 0 && kind == 0:
		return []Value{g.value(depth - 1), g.value(depth - 1)}[:g.IntN(3)]
	case depth > 0 && kind == 1:
		return pick(g, map[string]Value{}, map[string]Value{pick(g, "", "a", "b"): g.value(depth - 1)})
	}
	return g.scalar()
}

func (g generator) comparison() string { return pick(g, "==", "!=", "<", "<=", ">", ">=") }

func (g generator) expr(depth int) string {
	if depth == 0 {
		return pick(g, "x", "y", Literal(g.scalar()))
	}
	a, b := g.expr(g.IntN(depth)), g.expr(g.IntN(depth))
	return "(" + pick(g,
		a+g.comparison()+b, a+g.comparison()+b, a+pick(g, " and ", " or ", " + ", " in ", " not in ")+b, a+pick(g, " and ", " or ")+b,
		pick(g, "not ", "len", "empty", "nonempty")+"("+a+")",
		fmt.Sprintf(pick(g, "[%s, %s]", "(%s)[%s]", "(%s).get(%s)", "x in (%s, %s)"), a, b),
	) + ")"
}

// test makes an expression that mostly tests x against constants.
func (g generator) test(depth int) string {
	if depth > 0 {
		return fmt.Sprintf(pick(g, "(%s and %s)", "(%s or %s)", "(not %s and %s)"), g.test(depth-1), g.test(g.IntN(depth)))
	}
	c := Literal(g.scalar())
	return "(" + pick(g, "x"+g.comparison()+c, c+g.comparison()+"x", "x == "+c, "x in ["+c+", 1.5]", pick(g, "x", "y", "empty(x)", "nonempty(x)", g.expr(2))) + ")"
}

func toStarlark(v Value) starlark.Value {
	switch v := v.(type) {
	case bool:
		return starlark.Bool(v)
	case int64:
		return starlark.MakeInt64(v)
	case float64:
		return starlark.Float(v)
	case string:
		return starlark.String(v)
	case []Value:
		var items []starlark.Value
		for _, item := range v {
			items = append(items, toStarlark(item))
		}
		return starlark.NewList(items)
	case map[string]Value:
		members := starlark.NewDict(len(v))
		for key, member := range v {
			_ = members.SetKey(starlark.String(key), toStarlark(member)) // A new dict takes any string.
		}
		return members
	}
	return starlark.None
}

func predicate(holds func(starlark.Value) bool) starlark.Value {
	return starlark.NewBuiltin("predicate", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		return starlark.Bool(holds(args[0])), nil
	})
}

// agreesWithStarlark fails unless both evaluators fail or give the same value, and reports whether they gave one.
func agreesWithStarlark(t *testing.T, src string, e *Expr, vs variables) bool {
	t.Helper()
	globals := starlark.StringDict{
		"empty":    predicate(func(v starlark.Value) bool { return v == starlark.None || starlark.Len(v) == 0 }),
		"nonempty": predicate(func(v starlark.Value) bool { return starlark.Len(v) > 0 }),
	}
	for name, v := range vs {
		globals[name] = toStarlark(v)
	}
	want, wantErr := starlark.EvalOptions(new(syntax.FileOptions), new(starlark.Thread), "guard", src, globals)
	got, err := e.Eval(vs.env)
	if errors.Is(err, errTooLarge) || err != nil && wantErr != nil {
		return false
	}
	if err != nil || wantErr != nil || toStarlark(got).String() != want.String() {
		t.Fatalf("%s with %#v = %#v, %v; Starlark gives %v, %v", src, vs, got, err, want, wantErr)
	}
	if truth, err := e.Test(vs.env); err != nil || (truth == True) != bool(want.Truth()) {
		t.Fatalf("%s with %#v has the truth %v, %v; Starlark gives %v", src, vs, truth, err, want)
	}
	return true
}

func TestAgreesWithStarlark(t *testing.T) {
	const rounds = 6000
	g, valued := newGenerator(1), 0
	for range rounds {
		src := g.expr(1 + g.IntN(3))
		if agreesWithStarlark(t, src, mustParse(t, src), variables{"x": g.value(2), "y": g.value(2)}) {
			valued++
		}
	}
	if valued < rounds/4 {
		t.Errorf("only %d of %d expressions had a value", valued, rounds)
	}
}

func TestSamplesAreComplete(t *testing.T) {
	g, split := newGenerator(2), 0
	for range 700 {
		sources := []string{g.test(g.IntN(3)), g.test(g.IntN(2))}
		exprs := []*Expr{mustParse(t, sources[0]), mustParse(t, sources[1])}
		y := g.value(1)
		outcomes := func(x Value) (all [2][2]bool) {
			for i, e := range exprs {
				truth, err := e.Test(variables{"x": x, "y": y}.env)
				all[i] = [2]bool{truth == True, err != nil}
			}
			return all
		}
		for range 10 {
			x := g.value(1)
			typ := pick(g, TypeOf(x), contracts.TypeAny)
			samples := Samples("x", typ, exprs)
			if isUnknown(samples[0]) {
				break
			}
			split++
			if !slices.ContainsFunc(samples, func(s Value) bool { return outcomes(s) == outcomes(x) }) {
				t.Fatalf("%q with y = %#v tell %#v from all the samples of type %s: %#v", sources, y, x, typ, samples)
			}
		}
	}
	if split < 1400 {
		t.Errorf("only %d values were compared with samples", split)
	}
}

func TestMaybeIsSound(t *testing.T) {
	g, decided := newGenerator(3), 0
	for range 2000 {
		src, y := pick(g, g.expr(3), g.test(2)), g.value(1)
		e := mustParse(t, src)
		claim, claimErr := e.Test(variables{"x": Unknown{}, "y": y}.env)
		if claim == Maybe || !slices.Contains(e.Names(), "x") {
			continue
		}
		decided++
		for range 20 {
			x := g.value(1)
			if truth, err := e.Test(variables{"x": x, "y": y}.env); err == nil && (claimErr != nil || truth != claim) {
				t.Fatalf("%s with y = %#v is %v, %v for an unknown x, but %v for %#v", src, y, claim, claimErr, truth, x)
			}
		}
	}
	if decided < 150 {
		t.Errorf("only %d expressions were decided without x", decided)
	}
}

func FuzzAgreesWithStarlark(f *testing.F) {
	g := newGenerator(4)
	for seed := range uint64(20) {
		f.Add(g.expr(3), seed)
	}
	f.Fuzz(func(t *testing.T, src string, seed uint64) {
		e, err := Parse(src)
		if err != nil {
			return
		}
		g, vs := newGenerator(seed), variables{}
		for _, name := range e.Names() {
			if name == "len" || name == "empty" || name == "nonempty" {
				t.Skip("Starlark has one namespace for functions and variables")
			}
			vs[name] = g.value(2)
		}
		agreesWithStarlark(t, strings.TrimSpace(src), e, vs)
	})
}
