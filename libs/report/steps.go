package report

// A step is a step of the procedure, with what the runs made of it.
type step struct {
	Number int
	Title  string
	Clause string
	Place  string
	// Href leads to its first state, if it has one.
	Href       string
	Observable bool
	Deviating  share
}

func (s *source) indexSteps() map[string]*step {
	steps := make(map[string]*step, len(s.machine.Steps))
	for _, spec := range s.machine.Steps {
		st := &step{Number: spec.Number, Title: spec.Title, Clause: spec.Clause, Deviating: s.share(s.replay.Steps[spec.ID])}
		if q := s.clauses[spec.Clause]; q != nil {
			st.Place = q.Place
		}
		steps[spec.ID] = st
	}
	for i := range s.machine.States {
		if st := steps[s.machine.States[i].Step]; st != nil && st.Href == "" {
			st.Href = "#" + stateAnchor(i)
		}
	}
	for i := range s.machine.Rules {
		if st := steps[s.machine.Rules[i].Step]; st != nil {
			st.Observable = true
		}
	}
	return steps
}

func (s *source) listSteps() []*step {
	steps := make([]*step, len(s.machine.Steps))
	for i, spec := range s.machine.Steps {
		steps[i] = s.steps[spec.ID]
	}
	return steps
}
