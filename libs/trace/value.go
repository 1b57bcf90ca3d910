package trace

import (
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

// A value is a part of some JSON that has been outlined, so that any part of it is found without parsing it
// again. The zero value stands for one that is missing. Asked for what it is not, a value gives a zero result.
type value struct {
	text []byte
	// nodes are those of the value and then of everything inside it.
	nodes []node
}

// raw returns the value's JSON.
func (v value) raw() jsontext.Value {
	if !v.exists() {
		return nil
	}
	return v.text[v.nodes[0].start:v.nodes[0].end]
}

func (v value) exists() bool { return len(v.nodes) > 0 }

func (v value) kind() jsontext.Kind { return v.raw().Kind() }

// get returns the member that some names lead to. Of duplicate names, the last counts.
func (v value) get(path ...string) value {
	for _, name := range path {
		if !v.exists() || v.text[v.nodes[0].start] != '{' {
			return value{}
		}
		members := v.nodes
		v.nodes = nil
		for i := 1; i < len(members); i += 1 + int(members[i+1].size) {
			if key := members[i]; int(key.end-key.start) == len(name)+2 && string(v.text[key.start+1:key.end-1]) == name {
				v.nodes = members[i+1:][:members[i+1].size]
			}
		}
	}
	return v
}

func (v value) has(path ...string) bool { return v.get(path...).exists() }

// flag reports whether the member that some names lead to is true.
func (v value) flag(path ...string) bool { return v.get(path...).kind() == 't' }

// str returns the member that some names lead to, if it is a string.
func (v value) str(path ...string) string {
	if v = v.get(path...); v.kind() == '"' {
		return unquote(v.raw())
	}
	return ""
}

// count returns the member that some names lead to, if it is a whole number.
func (v value) count(path ...string) (n count) {
	if v = v.get(path...); v.exists() {
		_ = n.UnmarshalJSON(v.raw()) // anything else counts for nothing
	}
	return n
}

// items yields the elements of a list.
func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		if v.kind() != '[' {
			return
		}
		for rest := v.nodes[1:]; len(rest) > 0; rest = rest[rest[0].size:] {
			if !yield(value{v.text, rest[:rest[0].size]}) {
				return
			}
		}
	}
}

// first returns the first element of a list.
func (v value) first() value {
	for item := range v.items() {
		return item
	}
	return value{}
}
