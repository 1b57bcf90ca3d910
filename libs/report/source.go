package report

import (
	"strconv"

	"github.com/skillwright/skillwright/contracts"
)

// A source is what a page is made from, indexed by id.
type source struct {
	machine *contracts.Machine
	check   *contracts.Check
	replay  *contracts.Synopsis
	// examples holds those of the replay, by id.
	examples []contracts.Verdict

	// states and rules hold positions in the machine.
	states, rules map[string]int
	clauses       map[string]*quote
	steps         map[string]*step
	terminals     map[string]contracts.Terminal
	effects       map[string]contracts.Effect
	// findings holds the errors and warnings about each state.
	findings map[string][]*contracts.Finding
}

func newSource(m *contracts.Machine, r *contracts.Review) *source {
	s := &source{
		machine: m, check: &r.Check, replay: &r.Synopsis, examples: byID(r.Synopsis.Examples),
		states:    make(map[string]int, len(m.States)),
		rules:     make(map[string]int, len(m.Rules)),
		clauses:   make(map[string]*quote, len(m.Clauses)),
		terminals: map[string]contracts.Terminal{},
		effects:   map[string]contracts.Effect{},
		findings:  map[string][]*contracts.Finding{},
	}
	for i := range m.States {
		s.states[m.States[i].ID] = i
	}
	for i := range m.Rules {
		s.rules[m.Rules[i].ID] = i
	}
	for _, c := range m.Clauses {
		s.clauses[c.ID] = &quote{ID: c.ID, Place: place(c.File, c.Line), Text: c.Text}
	}
	for _, t := range m.Terminals {
		s.terminals[t.ID] = t
	}
	for _, o := range m.Operations {
		s.effects[o.Name] = o.Effect
	}
	for i := range r.Check.Findings {
		if f := &r.Check.Findings[i]; f.Severity != contracts.SeverityNote {
			s.findings[f.State] = append(s.findings[f.State], f)
		}
	}
	s.steps = s.indexSteps()
	return s
}

// A link names a part of the machine. Its Href is empty if the machine has no such part.
type link struct{ Text, Href string }

func stateAnchor(i int) string { return "s" + strconv.Itoa(i) }
func ruleAnchor(i int) string  { return "r" + strconv.Itoa(i) }

func (s *source) stateLink(id string) link {
	if i, ok := s.states[id]; ok {
		return link{id, "#" + stateAnchor(i)}
	}
	return link{Text: id}
}

func (s *source) ruleLink(id string) link {
	if i, ok := s.rules[id]; ok {
		return link{id, "#" + ruleAnchor(i)}
	}
	return link{Text: id}
}

// A quote is a clause as the page shows it.
type quote struct{ ID, Place, Text string }

// quotes looks clauses up. An imported machine cites ids whose text it does not hold.
func (s *source) quotes(ids []string) []*quote {
	quotes := make([]*quote, len(ids))
	for i, id := range ids {
		if quotes[i] = s.clauses[id]; quotes[i] == nil {
			quotes[i] = &quote{ID: id}
		}
	}
	return quotes
}

func place(file string, line int) string {
	if file == "" || line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}
