package machine

import (
	"hash/fnv"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
)

// An Answer is what a judge has written ahead for a model state.
//
// A model that picks a tool knows its arguments, so one request can serve the judge and the
// model states that follow. The answers stand only while the run goes the expected way and
// learns nothing that the judge did not know. After that, each state asks for itself.
type Answer struct {
	State int `json:"state"`
	// Values is parallel to the state's Writes.
	Values Values `json:"values"`
}

// Ahead returns the model states that a judge may answer for if it gives a label: those before the next choice or write.
// A menu is such a choice, and a message that recites values waits for them.
func (m *Machine) Ahead(judge int, label string) (states []int) {
	next := m.Leads(judge, label)
	if !m.States[judge].Ahead || len(next) != 1 {
		return nil
	}
	for at, seen := next[0], m.newStateSet(); !seen.has(at); {
		seen.add(at)
		s := &m.States[at]
		way := slices.IndexFunc(s.Edges, func(e Edge) bool { return e.Inc == "" })
		if way < 0 || s.Kind != contracts.StateModel && !m.paths.reads.has(at) || m.MenuOf(s) != nil || s.Recites {
			break
		}
		// A program that only some successes lead to is a detour.
		if m.States[s.Edges[way].Target].Program != nil && way+2 < len(s.Edges) && m.States[s.Edges[way+1].Target].Kind == contracts.StateModel {
			way++
		}
		if s.Kind == contracts.StateModel {
			states = append(states, at)
		}
		at = s.Edges[way].Target
	}
	return states
}

// MenuOf returns the variable that a state writes, if that is all and it has a menu, or nil.
func (m *Machine) MenuOf(s *State) *contracts.Variable {
	if s.Kind != contracts.StateModel || len(s.Writes) != 1 || m.Variable(s.Writes[0]).Menu == nil {
		return nil
	}
	return m.Variable(s.Writes[0])
}

// answersAhead returns a judge's answers, up to the first state for which it has left something out.
func (m *Machine) answersAhead(judge int, ev Event) (answers []Answer) {
	if len(ev.Values) == 0 {
		return nil
	}
	for _, state := range m.Ahead(judge, ev.Text) {
		a := Answer{State: state}
		for _, name := range m.States[state].Writes {
			a.Values = append(a.Values, ev.Values[name])
		}
		if !slices.ContainsFunc(a.Values, func(v guard.Value) bool { return v != nil && v != "" }) {
			break
		}
		answers = append(answers, a)
	}
	return answers
}

// takeAhead gives a model state the judge's answer, and reports whether there was one that it can take.
func (m *Machine) takeAhead(c *Config, effect *Effect) bool {
	answers, s := c.Ahead, effect.State
	if c.Ahead = nil; len(answers) == 0 || answers[0].State != c.State || len(answers[0].Values) != len(s.Writes) {
		return false
	}
	taken, values := *c, map[string]guard.Value{}
	for i, name := range s.Writes {
		values[name] = answers[0].Values[i]
	}
	if taken.Values = slices.Clone(c.Values); m.absorb(&taken, s, Event{Values: values}) != nil {
		return false
	}
	if c.Values, c.Ahead = taken.Values, answers[1:]; s.Speaks {
		effect.Said = append(effect.Said, guard.Text(answers[0].Values[0]))
	}
	return true
}

// learnFrom drops the answers that were written ahead, unless the same call has had the same result before.
func (m *Machine) learnFrom(c *Config, call *operation.Call, result operation.Result) {
	if !m.asksAhead {
		return
	}
	h := fnv.New64a()
	for _, op := range call.Ops {
		h.Write([]byte(op.Name))
	}
	h.Write([]byte(call.Args + "\x00" + result.Text))
	if sum := h.Sum64(); result.Failed || !slices.Contains(c.Results, sum) {
		c.Ahead, c.Results = nil, append(slices.Clip(c.Results[max(0, len(c.Results)-maxResults):]), sum)
	}
}

// maxResults is how many results a run remembers for that.
const maxResults = 256
