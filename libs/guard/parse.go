// Package guard parses and evaluates the Starlark expressions of guards,
// conditions and inline programs.
//
// It accepts a subset whose time and memory are bounded by the size of the
// expression and its operands: literals, lists, names, not, and, or,
// comparisons, in, +, indexing, x.get(key), len, empty and nonempty. Within
// that subset it agrees with the Starlark interpreter, except that it fails
// rather than make a value that is too large. It has an evaluator of its own
// because following a trace and validating a machine must evaluate guards over
// values that are [Unknown].
package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/syntax"
)

// MaxLength is the longest expression accepted, in bytes.
const MaxLength = 8 << 10

// An Expr is a parsed expression. It is immutable.
type Expr struct {
	root  *node
	names []string
}

type kind uint8

const (
	constant kind = iota
	variable
	list
	not
	and
	or
	compare // op is one of == != < <= > >=
	member  // args[0] in args[1]
	plus
	index
	get
	length
	empty
	nonempty
)

type node struct {
	kind  kind
	op    syntax.Token
	value Value
	name  string
	args  []*node
}

// Parse parses an expression, and refuses one outside the subset.
func Parse(src string) (*Expr, error) {
	if len(src) > MaxLength {
		return nil, fmt.Errorf("the expression is longer than %d bytes", MaxLength)
	}
	tree, err := new(syntax.FileOptions).ParseExpr("", strings.TrimSpace(src), 0)
	if err != nil {
		if at, ok := errors.AsType[syntax.Error](err); ok {
			return nil, fmt.Errorf("`%s`, column %d: %s", src, at.Pos.Col, at.Msg)
		}
		return nil, err
	}
	e := new(Expr)
	if e.root, err = e.convert(tree); err != nil {
		return nil, fmt.Errorf("`%s`: %w", src, err)
	}
	return e, nil
}

// Names returns the variables that the expression reads. The caller must not change the slice.
func (e *Expr) Names() []string { return e.names }

// IsName reports whether s can stand as a variable in an expression.
func IsName(s string) bool {
	e, err := Parse(s)
	return err == nil && e.root.kind == variable && e.root.name == s
}

// Literal returns the source text of a value that is None, a boolean, a number or a string.
func Literal(v Value) string {
	switch v := v.(type) {
	case nil:
		return "None"
	case bool:
		if v {
			return "True"
		}
		return "False"
	case string:
		return syntax.Quote(v, false)
	default:
		return fmt.Sprint(v)
	}
}

var (
	errOutsideSubset = errors.New("a guard may use only names, literals, lists, not, and, or, comparisons, in, +, x[key], x.get(key), len, empty and nonempty")
	// Starlark tells a tuple from a list, and JSON cannot.
	errTuple = errors.New("a tuple may stand only after `in`: write a list, in square brackets")
)

func (e *Expr) convert(x syntax.Expr) (*node, error) {
	switch x := x.(type) {
	case *syntax.ParenExpr:
		return e.convert(x.X)
	case *syntax.Ident:
		return e.ident(x.Name), nil
	case *syntax.Literal:
		switch x.Value.(type) {
		case int64, float64, string:
			if x.Token != syntax.BYTES {
				return &node{value: x.Value}, nil
			}
		}
	case *syntax.ListExpr:
		return e.list(x.List)
	case *syntax.TupleExpr:
		return nil, errTuple
	case *syntax.IndexExpr:
		return e.apply(index, x.X, x.Y)
	case *syntax.UnaryExpr:
		return e.unary(x)
	case *syntax.BinaryExpr:
		return e.binary(x)
	case *syntax.CallExpr:
		return e.call(x)
	}
	return nil, errOutsideSubset
}

func (e *Expr) ident(name string) *node {
	switch name {
	case "None":
		return &node{}
	case "True", "False":
		return &node{value: name == "True"}
	}
	if !slices.Contains(e.names, name) {
		e.names = append(e.names, name)
	}
	return &node{kind: variable, name: name}
}

// list folds a list of constants into one constant.
func (e *Expr) list(items []syntax.Expr) (*node, error) {
	n, err := e.apply(list, items...)
	if err != nil {
		return nil, err
	}
	values := make([]Value, len(n.args))
	for i, item := range n.args {
		if item.kind != constant {
			return n, nil
		}
		values[i] = item.value
	}
	return &node{value: values}, nil
}

func (e *Expr) unary(x *syntax.UnaryExpr) (*node, error) {
	if x.Op == syntax.NOT {
		return e.apply(not, x.X)
	}
	if lit, ok := x.X.(*syntax.Literal); ok && x.Op == syntax.MINUS {
		switch v := lit.Value.(type) {
		case int64:
			return &node{value: -v}, nil
		case float64:
			return &node{value: -v}, nil
		}
	}
	return nil, errOutsideSubset
}

func (e *Expr) binary(x *syntax.BinaryExpr) (*node, error) {
	right := x.Y
	if x.Op == syntax.IN || x.Op == syntax.NOT_IN {
		right = tupleAsList(right)
	}
	n, err := e.apply(compare, x.X, right)
	if err != nil {
		return nil, err
	}
	switch x.Op {
	case syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE:
		n.op = x.Op
	case syntax.AND:
		n.kind = and
	case syntax.OR:
		n.kind = or
	case syntax.PLUS:
		n.kind = plus
	case syntax.IN:
		n.kind = member
	case syntax.NOT_IN:
		n.kind = member
		n = &node{kind: not, args: []*node{n}}
	default:
		return nil, errOutsideSubset
	}
	return n, nil
}

func tupleAsList(x syntax.Expr) syntax.Expr {
	switch x := x.(type) {
	case *syntax.ParenExpr:
		return tupleAsList(x.X)
	case *syntax.TupleExpr:
		return &syntax.ListExpr{List: x.List}
	}
	return x
}

func (e *Expr) call(x *syntax.CallExpr) (*node, error) {
	if len(x.Args) != 1 {
		return nil, errOutsideSubset
	}
	switch fn := x.Fn.(type) {
	case *syntax.DotExpr:
		if fn.Name.Name == "get" {
			return e.apply(get, fn.X, x.Args[0])
		}
	case *syntax.Ident:
		switch fn.Name {
		case "len":
			return e.apply(length, x.Args[0])
		case "empty":
			return e.apply(empty, x.Args[0])
		case "nonempty":
			return e.apply(nonempty, x.Args[0])
		}
	}
	return nil, errOutsideSubset
}

func (e *Expr) apply(k kind, operands ...syntax.Expr) (*node, error) {
	n := &node{kind: k, args: make([]*node, len(operands))}
	for i, operand := range operands {
		var err error
		if n.args[i], err = e.convert(operand); err != nil {
			return nil, err
		}
	}
	return n, nil
}

// orders reports whether a comparison is one of < <= > >=.
func (n *node) orders() bool { return n.op != syntax.EQL && n.op != syntax.NEQ }
