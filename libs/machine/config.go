package machine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// A Config is all there is to know of a driven run. It is a value: stepping
// returns a new one and leaves the old one valid. It survives a trip through JSON.
type Config struct {
	// State indexes Machine.States, and Steps counts the states entered so far.
	State int `json:"state"`
	Steps int `json:"steps"`
	// Values is parallel to the machine's variables. One that has no value yet is None.
	Values Values `json:"values"`
	// Offered holds the values that results have offered for each variable.
	Offered map[string]Values `json:"offered,omitempty"`
	Ledger  rule.Ledger       `json:"ledger"`
}

// Values is a list of values whose integers stay integers in JSON.
type Values []guard.Value

// UnmarshalJSON implements json.Unmarshaler.
func (v *Values) UnmarshalJSON(data []byte) error {
	list, ok := guard.FromJSON(gjson.ParseBytes(data)).([]guard.Value)
	if !ok {
		return fmt.Errorf("values must be an array, not %.20s", data)
	}
	*v = list
	return nil
}

// Value returns the value of a variable in a configuration.
func (m *Machine) Value(c Config, name string) guard.Value {
	v, _ := m.get(&c, name)
	return v
}

func (m *Machine) get(c *Config, name string) (guard.Value, bool) {
	i, ok := m.variables[name]
	if !ok {
		return nil, false
	}
	return c.Values[i], true
}

// offer adds to the choices of the variables that draw on an operation's results.
func (m *Machine) offer(c *Config, op string, result string) {
	if len(m.offers[op]) == 0 {
		return
	}
	offered := make(map[string]Values, len(c.Offered)+1)
	maps.Copy(offered, c.Offered)
	for _, o := range m.offers[op] {
		values := slices.Clip(offered[o.variable])
		for found := range operation.At(operation.Record(result), o.path) {
			if v := guard.FromJSON(found); found.Type != gjson.JSON && v != nil && !slices.Contains(values, v) {
				values = append(values, v)
			}
		}
		offered[o.variable] = values
	}
	c.Offered = offered
}

// admits returns why a variable cannot hold a value, or nil.
func admits(v *contracts.Variable, value guard.Value) error {
	text, isText := value.(string)
	switch {
	case value == nil && v.Optional:
	case !guard.HasType(value, v.Type):
		return fmt.Errorf("%s must be of type %s", v.Name, v.Type)
	case len(v.Enum) > 0 && (!isText || !slices.Contains(v.Enum, text)):
		return fmt.Errorf("%s must be one of %q", v.Name, v.Enum)
	}
	return nil
}

// wasOffered returns why a value, or an element of it, is not among a closed variable's choices, or nil.
func wasOffered(v *contracts.Variable, value guard.Value, offered Values) error {
	if !v.Closed || value == nil {
		return nil
	}
	items, ok := value.([]guard.Value)
	if !ok {
		items = []guard.Value{value}
	}
	for _, item := range items {
		if !slices.ContainsFunc(offered, func(o guard.Value) bool { return textOf(o) == textOf(item) }) {
			return fmt.Errorf("%s must come from an earlier result, and %s does not", v.Name, textOf(item))
		}
	}
	return nil
}
