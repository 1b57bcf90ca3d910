package machine

import (
	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// Event follows one event of a trace, and returns the rules that it broke. A call that was denied never ran.
func (f *Follower) Event(e *contracts.Event) []rule.Breach {
	switch {
	case e.Kind == contracts.EventUser:
		f.User(e.Text)
	case e.Kind == contracts.EventAssistant:
		f.Assistant(e.Text)
	case !e.Denied:
		f.call.Reset(e.Name, string(e.Args))
		return f.Finish(&f.call, operation.ResultOf(e))
	}
	return nil
}

// Owed returns the rules that the run would break by ending now.
func (f *Follower) Owed() []rule.Breach { return f.m.Rules.End(&f.Ledger, f.m.paths.done) }

// CanResume reports whether some stored progress has the shape of that of this machine's followers.
func (m *Machine) CanResume(p *Progress) bool {
	n := len(m.newStateSet())
	return m.Rules.Fits(&p.Ledger) && len(p.At) == n && len(p.Made) == n && len(p.Succeeded) == n && len(p.Failed) == n
}

// MayStop reports whether the graph could give the work up here, as a skill that says when to stop can.
func (f *Follower) MayStop() bool {
	for i := range f.reachable(false).all() {
		if f.m.States[i].Terminal.Kind == contracts.TerminalStopped {
			return true
		}
	}
	return false
}
