package guard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
)

// A Value is nil, a bool, an int64, a float64, a string, a []Value, a
// map[string]Value or Unknown. Values are never changed once made.
type Value = any

// Unknown stands for a value that a trace does not show. It is never part of a list or a map.
type Unknown struct{}

// FromJSON converts parsed JSON. Integers of 64 bits keep all their digits, and
// what is absent is nil. What is nested too deeply stays text.
func FromJSON(r gjson.Result) Value { return fromJSON(r, 0) }

func fromJSON(r gjson.Result, depth int) Value {
	switch {
	case r.Type == gjson.JSON && depth == maxDepth:
		return r.Raw
	case r.IsArray():
		items := []Value{}
		for _, item := range r.ForEach {
			items = append(items, fromJSON(item, depth+1))
		}
		return items
	case r.IsObject():
		members := map[string]Value{}
		for key, member := range r.ForEach {
			members[key.Str] = fromJSON(member, depth+1)
		}
		return members
	case r.Type == gjson.Number:
		if n, err := strconv.ParseInt(r.Raw, 10, 64); err == nil {
			return n
		}
		if !isFinite(r.Num) {
			// JSON could not hold it as a number again.
			return r.Raw
		}
	}
	return r.Value()
}

// TypeOf returns the JSON type of v, and TypeAny for nil.
func TypeOf(v Value) contracts.Type {
	switch v.(type) {
	case bool:
		return contracts.TypeBoolean
	case int64:
		return contracts.TypeInteger
	case float64:
		return contracts.TypeNumber
	case string:
		return contracts.TypeString
	case []Value:
		return contracts.TypeArray
	case map[string]Value:
		return contracts.TypeObject
	}
	return contracts.TypeAny
}

// HasType reports whether v can be held by a variable of type t.
func HasType(v Value, t contracts.Type) bool {
	got := TypeOf(v)
	return t == contracts.TypeAny || t == got || t == contracts.TypeNumber && got == contracts.TypeInteger
}

// Equal reports whether a == b. An integer can equal a float; other types never mix.
func Equal(a, b Value) bool {
	switch a := a.(type) {
	case int64, float64:
		c, err := order(a, b)
		return err == nil && c == 0
	case []Value:
		b, ok := b.([]Value)
		return ok && slices.EqualFunc(a, b, Equal)
	case map[string]Value:
		b, ok := b.(map[string]Value)
		return ok && maps.EqualFunc(a, b, Equal)
	}
	return a == b
}

func order(a, b Value) (int, error) {
	switch a := a.(type) {
	case bool:
		if b, ok := b.(bool); ok {
			return cmp.Compare(truthOf(a), truthOf(b)), nil
		}
	case int64:
		switch b := b.(type) {
		case int64:
			return cmp.Compare(a, b), nil
		case float64:
			return orderMixed(a, b), nil
		}
	case float64:
		switch b := b.(type) {
		case int64:
			return -orderMixed(b, a), nil
		case float64:
			return cmp.Compare(a, b), nil
		}
	case string:
		if b, ok := b.(string); ok {
			return cmp.Compare(a, b), nil
		}
	case []Value:
		if b, ok := b.([]Value); ok {
			for i := range min(len(a), len(b)) {
				if !Equal(a[i], b[i]) {
					return order(a[i], b[i])
				}
			}
			return cmp.Compare(len(a), len(b)), nil
		}
	}
	return 0, mismatch("order", a, b)
}

// orderMixed is exact, also for an integer that no float can hold.
func orderMixed(a int64, b float64) int {
	if rounded := float64(a); rounded != b {
		return cmp.Compare(rounded, b)
	}
	if b == 1<<63 {
		return -1
	}
	return cmp.Compare(a, int64(b))
}

func isScalar(v Value) bool {
	t := TypeOf(v)
	return t != contracts.TypeArray && t != contracts.TypeObject
}

func number(v Value) (float64, bool) {
	switch v := v.(type) {
	case int64:
		return float64(v), true
	case float64:
		return v, true
	}
	return 0, false
}

func size(v Value) (int, bool) {
	switch v := v.(type) {
	case string:
		return len(v), true
	case []Value:
		return len(v), true
	case map[string]Value:
		return len(v), true
	}
	return 0, false
}

func truthy(v Value) bool {
	if b, ok := v.(bool); ok {
		return b
	}
	if n, ok := size(v); ok {
		return n > 0
	}
	n, _ := number(v)
	return n != 0
}

func mismatch(verb string, a, b Value) error {
	return fmt.Errorf("cannot %s %s and %s", verb, typeName(a), typeName(b))
}

func typeName(v Value) string {
	if v == nil {
		return "None"
	}
	return string(TypeOf(v))
}
