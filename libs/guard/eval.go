package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/syntax"
)

// maxSum bounds the length of a string or list made by +, which a loop could otherwise double without end.
const maxSum = 1 << 20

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
func (e *Expr) Test(env Env) (Truth, error) { return e.root.test(env) }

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
		return slices.Clone(operands), nil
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
	m, _ := size(a)
	n, _ := size(b)
	if m+n > maxSum {
		return nil, fmt.Errorf("the result of + would be longer than %d", maxSum)
	}
	switch a := a.(type) {
	case string:
		if b, ok := b.(string); ok {
			return a + b, nil
		}
	case []Value:
		if b, ok := b.([]Value); ok {
			return slices.Concat(a, b), nil
		}
	case int64:
		if b, ok := b.(int64); ok {
			if total := a + b; (total > a) == (b > 0) {
				return total, nil
			}
			return nil, errors.New("the result of + does not fit in 64 bits")
		}
	}
	if x, ok := number(a); ok {
		if y, ok := number(b); ok {
			return x + y, nil
		}
	}
	return nil, mismatch("add", a, b)
}

// element is whole[key] or, when lenient, whole.get(key).
func element(whole, key Value, lenient bool) (Value, error) {
	switch whole := whole.(type) {
	case map[string]Value:
		name, isText := key.(string)
		if v, ok := whole[name]; ok && isText {
			return v, nil
		}
		if lenient {
			return nil, nil
		}
		return nil, fmt.Errorf("there is no key %v", key)
	case []Value:
		if i, ok := key.(int64); ok && !lenient {
			if i < 0 {
				i += int64(len(whole))
			}
			if i < 0 || i >= int64(len(whole)) {
				return nil, fmt.Errorf("index %v is out of range", key)
			}
			return whole[i], nil
		}
	}
	return nil, mismatch("index with", whole, key)
}
