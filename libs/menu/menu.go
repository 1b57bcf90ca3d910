// Package menu finds the records among which a variable's value is chosen, and words them for whoever chooses.
//
// A small model cannot carry an id from one long result to another, but it can tell a red
// chair from a blue one. So it is asked for a record in words, and the id is looked up.
package menu

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
)

// An Option is a record that may be chosen, and the value that stands for it.
type Option struct {
	Value  guard.Value
	Record gjson.Result
}

// A Slot is one choice.
type Slot struct {
	Options []Option
	// Replaces is set if the chosen record is to take another's place.
	Replaces *Option
}

// A Scene is what a run knows when it comes to choose.
type Scene struct {
	// Variable returns the menu of a variable, which may be nil, and its value.
	Variable func(name string) (*contracts.Menu, guard.Value)
	// Result returns that of the latest successful call of an operation whose argument had some value, or "".
	Result func(op, arg, value string) string
}

// Slots returns the choices that a menu puts: one or, if it replaces the records of a
// list, one for each of those. It returns nil if a result that it draws on is missing.
func (s Scene) Slots(m *contracts.Menu) []Slot {
	from, key := s.Variable(m.Var)
	if m.Via == "" {
		if options, shown := s.options(m, guard.Text(key)); shown {
			return []Slot{{Options: options}}
		}
		return nil
	}
	listed := s.Slots(from)
	if listed == nil {
		return nil
	}
	var slots []Slot
	for _, value := range Values(key) {
		old := listed[0].Find(value)
		if old == nil {
			return nil
		}
		options, shown := s.options(m, old.Record.Get(gjson.Escape(m.Via)).String())
		if !shown {
			return nil
		}
		slots = append(slots, Slot{slices.DeleteFunc(options, func(o Option) bool { return o.is(value) }), old})
	}
	return slots
}

func (s Scene) options(m *contracts.Menu, key string) (options []Option, shown bool) {
	result := s.Result(m.Operation, m.Key, key)
	records, id := Split(m.Path)
	for record := range operation.At(operation.Record(result), records) {
		value := record.Get(gjson.Escape(id))
		isID := value.Type == gjson.String || value.Type == gjson.Number
		if shown = shown || isID; isID && (m.Flag == "" || record.Get(gjson.Escape(m.Flag)).Type == gjson.True) {
			options = append(options, Option{guard.FromJSON(value), record})
		}
	}
	return options, shown
}

// Split returns the path of the records that a menu's path leads into, and the field that is their id.
func Split(path string) (records, id string) {
	i := strings.LastIndexByte(path, '.')
	return path[:max(i, 0)], path[i+1:]
}

// Values returns the elements of a list, or else the one value.
func Values(v guard.Value) []guard.Value {
	if list, ok := v.([]guard.Value); ok {
		return list
	}
	return []guard.Value{v}
}

// Find returns the option that a value stands for, or nil.
func (s Slot) Find(value guard.Value) *Option {
	if i := slices.IndexFunc(s.Options, func(o Option) bool { return o.is(value) }); i >= 0 {
		return &s.Options[i]
	}
	return nil
}

// CanGive reports whether some values, one at least, are each a different option.
func (s Slot) CanGive(values []guard.Value) bool {
	left := slices.Clone(s.Options)
	for _, value := range values {
		i := slices.IndexFunc(left, func(o Option) bool { return o.is(value) })
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return len(values) > 0
}

// is compares texts, since a result may give as a number what a tool takes as a string.
func (o Option) is(value guard.Value) bool { return guard.Text(o.Value) == guard.Text(value) }
