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
