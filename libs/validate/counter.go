package validate

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/machine"
)

// A counter is a variable that only edges change, so that the search knows its value.
type counter struct {
	name    string
	initial int64
	// ceiling is the value past which no guard sees a difference.
	ceiling int64
	// live marks the states from which a guard that reads it can be reached.
	live []bool
}

// after returns the counter's value on entering a state by an edge that increments inc.
// Values that no later guard can tell apart become one, which keeps the space small and finite.
func (k *counter) after(value int64, inc string, state int) int64 {
	switch {
	case !k.live[state]:
		return 0
	case inc == k.name && value < k.ceiling:
		return value + 1
	}
	return value
}

func findCounters(m *machine.Machine) []*counter {
	backward := make([][]int, len(m.States))
	incremented, written := map[string]bool{}, map[string]bool{}
	for i := range m.States {
		for _, name := range writesOf(&m.States[i]) {
			written[name] = true
		}
		for _, e := range m.States[i].Edges {
			backward[e.Target] = append(backward[e.Target], i)
			incremented[e.Inc] = true
		}
	}
	var counters []*counter
	for _, v := range m.Spec.Variables {
		if !incremented[v.Name] || written[v.Name] || v.Input != "" {
			continue
		}
		var guards []*guard.Expr
		var readers []int
		for i := range m.States {
			for _, e := range m.States[i].Edges {
				if e.Guard != nil && slices.Contains(e.Guard.Names(), v.Name) {
					guards, readers = append(guards, e.Guard), append(readers, i)
				}
			}
		}
		if ceiling, ok := guard.Ceiling(v.Name, guards); ok {
			counters = append(counters, &counter{v.Name, gjson.ParseBytes(v.Init).Int(), ceiling, flood(backward, readers...)})
		}
	}
	return counters
}

// writesOf returns the variables that a state's own work sets.
func writesOf(s *machine.State) []string {
	names := slices.Clone(s.Writes)
	for _, a := range s.State.Set {
		names = append(names, a.Var)
	}
	if s.Call != nil {
		for name := range s.Call.Binds {
			names = append(names, name)
		}
	}
	return names
}
