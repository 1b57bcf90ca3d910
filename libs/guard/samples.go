package guard

import (
	"cmp"
	"math"
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// Samples returns values for the variable name, of type t, such that the
// expressions cannot tell any other value of that type from one of them.
//
// Constants split the numbers into points and the gaps between them, and the
// strings into themselves and all others, so one value from each part is
// enough. Where the variable is used in any way but a test against constants
// there is no such split, and the only sample is Unknown.
func Samples(name string, t contracts.Type, exprs []*Expr) []Value {
	u := uses{name: name}
	for _, e := range exprs {
		u.inTest(e.root)
	}
	if u.opaque {
		return []Value{Unknown{}}
	}
	all := []Value{nil, true, false, []Value{}, []Value{nil}, map[string]Value{}, map[string]Value{"": nil}}
	points, texts := []float64{0}, []string{""}
	for _, c := range u.constants {
		if x, ok := number(c); ok {
			points = append(points, x)
		} else if s, ok := c.(string); ok {
			texts = append(texts, s)
		}
	}
	for _, x := range around(points) {
		if x == math.Trunc(x) {
			all = append(all, int64(x))
		} else {
			all = append(all, x)
		}
	}
	// What extends the last of the texts is none of them.
	for _, s := range distinct(append(texts, slices.Max(texts)+"?")) {
		all = append(all, s)
	}
	return slices.DeleteFunc(all, func(v Value) bool { return !HasType(v, t) })
}

// around returns some points, the integers on each side of each, and a number between each two.
func around(points []float64) []float64 {
	var all []float64
	points = distinct(points)
	for i, x := range points {
		all = append(all, math.Ceil(x)-1, x, math.Floor(x)+1)
		if i > 0 {
			all = append(all, (points[i-1]+x)/2)
		}
	}
	return distinct(all)
}

func distinct[T cmp.Ordered](values []T) []T {
	slices.Sort(values)
	return slices.Compact(values)
}

// Ceiling returns a number past which the expressions cannot tell the values of
// the counter name apart, and false if there is none.
func Ceiling(name string, exprs []*Expr) (int64, bool) {
	var top int64
	for _, v := range Samples(name, contracts.TypeInteger, exprs) {
		n, ok := v.(int64)
		if !ok {
			return 0, false
		}
		top = max(top, n)
	}
	return top, true
}

// uses gathers the constants that one variable is tested against.
type uses struct {
	name      string
	constants []Value
	opaque    bool
}

// inTest visits a node of which only the truth matters.
func (u *uses) inTest(n *node) {
	switch n.kind {
	case variable:
	case not, and, or:
		for _, arg := range n.args {
			u.inTest(arg)
		}
	case empty, nonempty:
		if n.args[0].kind != variable {
			u.inValue(n)
		}
	case compare:
		if !u.against(n, n.args[0], n.args[1]) && !u.against(n, n.args[1], n.args[0]) {
			u.inValue(n)
		}
	case member:
		items, ok := n.args[1].value.([]Value)
		if ok && u.is(n.args[0]) && !slices.ContainsFunc(items, unsplittable) {
			u.constants = append(u.constants, items...)
		} else {
			u.inValue(n)
		}
	default:
		u.inValue(n)
	}
}

// against records the comparison n if it is of the variable v with a constant c that splits its values.
func (u *uses) against(n, v, c *node) bool {
	_, isText := c.value.(string)
	if !u.is(v) || c.kind != constant || unsplittable(c.value) || isText && n.orders() {
		return false
	}
	u.constants = append(u.constants, c.value)
	return true
}

func (u *uses) inValue(n *node) {
	u.opaque = u.opaque || u.is(n)
	for _, arg := range n.args {
		u.inValue(arg)
	}
}

func (u *uses) is(n *node) bool { return n.kind == variable && n.name == u.name }

// unsplittable reports whether c is a list, or a number too large to have exact neighbours as a float.
func unsplittable(c Value) bool {
	x, _ := number(c)
	_, isList := c.([]Value)
	return isList || math.Abs(x) >= 1<<52
}
