package guard

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/syntax"
)

// An Env gives the value of a variable, and whether it has one.
type Env func(name string) (Value, bool)

// A Truth is a value of three-valued logic.
type Truth uint8

// The truths, ordered so that "and" is min and "or" is max.
const (
	False Truth = iota
	Maybe
	True
)

// Test returns the truth of the expression: Maybe where it hangs on an Unknown.
// True or False means that no value in the place of an Unknown gives the
// opposite, and an error that every value gives an error.
func (e *Expr) Test(env Env) (Truth, error) {
	truth, err := e.root.test(env)
	if err != nil {
		return False, err
	}
	return truth, nil
}

// Eval returns the value of the expression: Unknown where it hangs on one.
func (e *Expr) Eval(env Env) (Value, error) { return e.root.eval(env) }

func (n *node) test(env Env) (Truth, error) {
	switch n.kind {
	case not:
		t, err := n.args[0].test(env)
		return True - t, err
	case and, or:
		left, err := n.args[0].test(env)
		if err != nil || n.decidedBy(left) {
			return left, err
		}
		right, err := n.args[1].test(env)
		if err != nil && left == Maybe {
			// The right side may never be reached, so its error proves nothing.
			return Maybe, nil
		}
		if n.kind == and {
			return min(left, right), err
		}
		return max(left, right), err
	}
	v, err := n.eval(env)
	return truthOf(v), err
}

func (n *node) decidedBy(left Truth) bool {
	return n.kind == and && left == False || n.kind == or && left == True
}

func truthOf(v Value) Truth {
	switch {
	case isUnknown(v):
		return Maybe
	case truthy(v):
		return True
	}
	return False
}

func isUnknown(v Value) bool {
	_, ok := v.(Unknown)
	return ok
}

func (n *node) eval(env Env) (Value, error) {
	switch n.kind {
	case constant:
		return n.value, nil
	case variable:
		v, ok := env(n.name)
		if !ok {
			return nil, fmt.Errorf("%s has no value yet", n.name)
		}
		return v, nil
	case and, or:
		left, err := n.args[0].eval(env)
		if t := truthOf(left); err != nil || t == Maybe || n.decidedBy(t) {
			return left, err
		}
		return n.args[1].eval(env)
	}
	var buf [2]Value
	operands := buf[:0]
	for _, arg := range n.args {
		v, err := arg.eval(env)
		if err != nil || isUnknown(v) {
			return v, err
		}
		operands = append(operands, v)
	}
	if n.kind == list {
		return bounded(slices.Clone(operands))
	}
	return n.operate(buf[0], buf[1])
}

func (n *node) operate(a, b Value) (Value, error) {
	switch n.kind {
	case not:
		return !truthy(a), nil
	case compare:
		return comparison(n.op, a, b)
	case member:
		return contains(b, a)
	case plus:
		return sum(a, b)
	case index, get:
		return element(a, b, n.kind == get)
	}
	count, sized := size(a)
	switch {
	case n.kind == empty:
		return a == nil || sized && count == 0, nil
	case n.kind == nonempty:
		return count > 0, nil
	case !sized:
		return nil, fmt.Errorf("%s has no length", typeName(a))
	}
	return int64(count), nil
}

func comparison(op syntax.Token, a, b Value) (bool, error) {
	if op == syntax.EQL || op == syntax.NEQ {
		return Equal(a, b) == (op == syntax.EQL), nil
	}
	c, err := order(a, b)
	switch op {
	case syntax.LT:
		return c < 0, err
	case syntax.LE:
		return c <= 0, err
	case syntax.GT:
		return c > 0, err
	}
	return c >= 0, err
}

func contains(whole, part Value) (bool, error) {
	text, isText := part.(string)
	switch whole := whole.(type) {
	case []Value:
		return slices.ContainsFunc(whole, func(v Value) bool { return Equal(v, part) }), nil
	case map[string]Value:
		_, ok := whole[text]
		return ok && isText, nil
	case string:
		if isText {
			return strings.Contains(whole, text), nil
		}
	}
	return false, mismatch("apply `in` to", part, whole)
}

func sum(a, b Value) (Value, error) {
	switch a := a.(type) {
	case string:
		if b, ok := b.(string); ok {
			return bounded(a + b)
		}
	case []Value:
		if b, ok := b.([]Value); ok {
			return bounded(slices.Concat(a, b))
		}
	case int64:
		if b, ok := b.(int64); ok {
			if total := a + b; (total > a) == (b > 0) {
				return total, nil
			}
			return nil, errTooLarge
		}
	}
	if x, ok := number(a); ok {
		if y, ok := number(b); ok {
			return bounded(x + y)
		}
	}
	return nil, mismatch("add", a, b)
}

// element is whole[key] or, when lenient, whole.get(key).
func element(whole, key Value, lenient bool) (Value, error) {
	if members, ok := whole.(map[string]Value); ok && isScalar(key) {
		name, isText := key.(string)
		if v, ok := members[name]; ok && isText {
			return v, nil
		}
		if lenient {
			return nil, nil
		}
		return nil, fmt.Errorf("there is no key %s", Literal(key))
	}
	i, isInteger := key.(int64)
	count, sized := size(whole)
	if lenient || !isInteger || !sized {
		return nil, mismatch("index", whole, key)
	}
	if i < 0 {
		i += int64(count)
	}
	if i < 0 || i >= int64(count) {
		return nil, fmt.Errorf("index %v is out of range", key)
	}
	if text, ok := whole.(string); ok {
		return text[i : i+1], nil
	}
	return whole.([]Value)[i], nil
}
