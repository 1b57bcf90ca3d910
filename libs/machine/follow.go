package machine

import (
	"fmt"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// A Follower goes along with a run that another agent makes.
//
// The rules judge the run. Whether it fits the graph is a separate matter, and
// allows for how agents really work. A read may come at any time: it opens the
// states that make that read, and the run passes them when it needs to. A
// user's message likewise opens the user states. Any other operation must be
// that of a state which the run can reach through open states and those that
// leave no mark in a trace. A call may be repeated, and one that failed may be
// forgotten. Guards see the result of the call just made; all other variables,
// counters too, are unknown.
type Follower struct {
	m *Machine
	Progress
	// call is the memory in which Event parses each call.
	call operation.Call
}

// Progress is all that a follower knows. It survives a trip through JSON.
type Progress struct {
	Ledger rule.Ledger `json:"ledger"`
	// At holds the states that the run may be about to enter, and Made the tool states that it may just have left.
	At   StateSet `json:"at"`
	Made StateSet `json:"made"`
	// Succeeded and Failed hold the reading states whose read has done so.
	Succeeded StateSet `json:"succeeded"`
	Failed    StateSet `json:"failed"`
	// Misfit says why the graph could not follow the run, once that has happened.
	Misfit string `json:"misfit,omitzero"`
}

// Follow returns a follower at the start of a run.
func (m *Machine) Follow() *Follower {
	f := &Follower{m: m, Progress: Progress{Ledger: m.Rules.NewLedger(), At: m.newStateSet(), Made: m.newStateSet(), Succeeded: m.newStateSet(), Failed: m.newStateSet()}}
	f.At.add(m.Initial)
	return f
}

// Resume returns a follower that goes on from where one of this machine was. It leaves p as it is.
func (m *Machine) Resume(p Progress) *Follower {
	p.Ledger = p.Ledger.Clone()
	p.At, p.Made, p.Succeeded, p.Failed = slices.Clone(p.At), slices.Clone(p.Made), slices.Clone(p.Succeeded), slices.Clone(p.Failed)
	return &Follower{m: m, Progress: p}
}

// User records a message from the user.
func (f *Follower) User(text string) { f.m.Rules.User(&f.Ledger, text) }

// Assistant records a message from the agent.
func (f *Follower) Assistant(text string) { f.m.Rules.Assistant(&f.Ledger, text) }

// Propose returns the rules that a call would break, and changes nothing.
func (f *Follower) Propose(call *operation.Call) []rule.Breach {
	return f.m.Rules.Propose(&f.Ledger, call)
}

// Finish records a call with its result, and returns the rules that it broke.
func (f *Follower) Finish(call *operation.Call, result operation.Result) []rule.Breach {
	for i, status := range call.Ran(result) {
		if f.Misfit == "" {
			f.advance(&call.Ops[i], operation.Result{Text: result.Text, Failed: status == operation.Failed})
		}
	}
	return f.m.Rules.Finish(&f.Ledger, call, result)
}

// End returns the rules that the run breaks if it is over, and says why the
// graph could not have made it, or "" if it could. It changes nothing.
func (f *Follower) End() (breaches []rule.Breach, misfit string) {
	breaches = f.m.Rules.End(&f.Ledger, f.m.paths.done)
	if f.Misfit != "" {
		return breaches, f.Misfit
	}
	for i := range f.reachable(true).all() {
		if f.m.States[i].Kind == contracts.StateEnd {
			return breaches, ""
		}
	}
	return breaches, "the run ended where the graph goes on"
}

func (f *Follower) advance(op *operation.Op, result operation.Result) {
	p := &f.m.paths
	var buf [8]int
	moves, hasState, isStep := buf[:0], false, false
	for _, i := range p.byFamily[operation.Family(op.Name)] {
		switch {
		case !operation.Covers(f.m.States[i].Call.Operation, op):
			continue
		case !p.reads.has(i):
			moves = append(moves, i)
		case result.Failed:
			f.Failed.add(i)
		default:
			f.Succeeded.add(i)
		}
		hasState, isStep = true, isStep || f.m.States[i].Step != ""
	}
	// An operation that may be passed over can still be the one that a state makes.
	optional := result.Failed || hasState && len(moves) == 0 || f.m.Effect(*op) == contracts.EffectRead
	if op.Shell {
		moves = append(moves, p.anyCommand...)
	}
	if optional && len(moves) == 0 {
		return
	}
	reach := f.reachable(false)
	at, made := f.m.newStateSet(), f.m.newStateSet()
	if optional {
		copy(at, f.At)
		copy(made, f.Made)
	}
	for _, i := range moves {
		if reach.has(i) || f.Made.has(i) {
			made.add(i)
			for _, target := range f.m.targets(&f.m.States[i], func(b bind) guard.Value { return b.value(result) }) {
				at.add(target)
			}
		}
	}
	for _, i := range p.agents {
		if reach.has(i) && f.allows(&f.m.States[i], op, isStep) {
			at.add(i)
		}
	}
	switch {
	case slices.Max(at) != 0 || slices.Max(made) != 0:
		f.At, f.Made = at, made
	case hasState:
		f.Misfit = fmt.Sprintf("the graph cannot run `%s` at this point", op.Name)
	default:
		f.Misfit = contracts.MisfitNoState + "`" + op.Name + "`"
	}
}

// allows reports whether an agent state may run an operation. Open-ended work
// does not stand in for an operation that is some step's own.
func (f *Follower) allows(s *State, op *operation.Op, isStep bool) bool {
	if len(s.Allow) == 0 {
		return !isStep
	}
	return f.m.Effect(*op) == contracts.EffectRead || slices.ContainsFunc(s.Allow, func(name string) bool { return operation.Covers(name, op) })
}

// reachable returns the states that the run can enter without a further call,
// or some of them if it is enough to find one end state.
func (f *Follower) reachable(anyEnd bool) StateSet {
	p := &f.m.paths
	reach := slices.Clone(f.At)
	var buf [64]int
	queue := buf[:0]
	for i := range f.At.all() {
		queue = append(queue, i)
	}
	visit := func(targets []int) {
		for _, t := range targets {
			if !reach.has(t) {
				reach.add(t)
				queue = append(queue, t)
			}
		}
	}
	for len(queue) > 0 {
		i := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		switch kind := f.m.States[i].Kind; {
		case kind == contracts.StateEnd && anyEnd:
			return reach
		case kind == contracts.StateUser && f.Ledger.Dialogue.Answered == 0:
		case kind != contracts.StateTool, f.Succeeded.has(i):
			visit(p.next[i])
		}
		if f.Failed.has(i) {
			visit(p.afterFailure[i])
		}
	}
	return reach
}
