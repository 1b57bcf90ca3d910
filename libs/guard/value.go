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

// FromJSON converts parsed JSON. Integers keep all their digits, and what is absent is nil.
func FromJSON(r gjson.Result) Value {
	switch {
	case r.IsArray():
		items := []Value{}
		for _, item := range r.ForEach {
			items = append(items, FromJSON(item))
		}
		return items
	case r.IsObject():
		members := map[string]Value{}
		for key, member := range r.ForEach {
			members[key.Str] = FromJSON(member)
		}
		return members
	case r.Type == gjson.Number:
		if n, err := strconv.ParseInt(r.Raw, 10, 64); err == nil {
			return n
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
	case int64:
		switch b := b.(type) {
		case int64:
			return cmp.Compare(a, b), nil
		case float64:
			return cmp.Compare(float64(a), b), nil
		}
	case float64:
		if b, ok := number(b); ok {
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
