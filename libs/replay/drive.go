package replay

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/operation"
)

// Drive runs a machine through the stepper, with a recording standing in for the
// model, the user and the tools. It returns nil if the graph made exactly the
// recording's writes, in their order, and ended with no fallback and no agent.
//
// The recording supplies only what those would: a judge's label, the values that a
// model writes, the user's words, and the result of a call that it holds with
// the very same arguments. Any other call fails. Guards, bound variables, offered
// choices, loop bounds and rules are the machine's own.
func Drive(m *machine.Machine, t *contracts.Trace) error {
	d := newDriver(m, t)
	c, effect, err := m.Start(d.inputs())
	for err == nil && effect.Kind != contracts.StateEnd {
		var ev machine.Event
		if len(effect.Refused) > 0 {
			err = d.giveUp(effect.Refused[0].Message)
		}
		if err == nil {
			ev, err = d.answer(c, effect)
		}
		if err == nil {
			c, effect, err = m.Step(c, ev)
		}
	}
	switch missed := slices.IndexFunc(d.script, func(l line) bool { return l.write && !l.played }); {
	case err != nil:
		return err
	case c.State == m.Fallback:
		return errors.New("fell back: " + effect.Reason)
	case missed >= 0:
		return fmt.Errorf("ended without `%s`", d.script[missed].Name)
	}
	return nil
}

// A driver plays a recording back.
type driver struct {
	m      *machine.Machine
	script []line
	// next is the first line that is neither played nor given up.
	next int
	// said is the user's latest message.
	said string
	// tries counts the judges that were steered since a line was played.
	tries int
}

// A line is a user's message or a successful call.
type line struct {
	*contracts.Event
	call          operation.Call
	write, played bool
}

func newDriver(m *machine.Machine, t *contracts.Trace) *driver {
	d := &driver{m: m}
	for i := range t.Events {
		switch l := (line{Event: &t.Events[i]}); {
		case l.Kind == contracts.EventUser:
			d.script = append(d.script, l)
		case l.Kind == contracts.EventTool && !operation.ResultOf(l.Event).Failed:
			l.call = operation.Parse(l.Name, string(l.Args))
			l.write = slices.ContainsFunc(l.call.Ops, func(op operation.Op) bool { return m.Effect(op) != contracts.EffectRead })
			d.script = append(d.script, l)
		}
	}
	return d
}

// inputs gives every input the user's opening message.
func (d *driver) inputs() map[string]guard.Value {
	if len(d.script) > 0 && d.script[0].Kind == contracts.EventUser {
		d.said, d.script[0].played = d.script[0].Text, true
	}
	inputs := map[string]guard.Value{}
	for _, v := range d.m.Spec.Variables {
		if v.Input != "" {
			inputs[v.Input] = d.said
		}
	}
	return inputs
}

// goal returns the line to be played next, or nil at the end of the recording.
func (d *driver) goal() *line {
	for d.next < len(d.script) && d.script[d.next].played {
		d.next++
	}
	if d.next == len(d.script) {
		return nil
	}
	return &d.script[d.next]
}

// giveUp passes over the goal. Only a write must be played.
func (d *driver) giveUp(reason string) error {
	switch goal := d.goal(); {
	case goal == nil:
	case goal.write:
		return fmt.Errorf("could not make `%s`: %s", goal.Name, reason)
	default:
		d.next++
	}
	d.tries = 0
	return nil
}

// maxTries is how many judges may be steered toward one line before it is given up.
const maxTries = 16

func (d *driver) answer(c machine.Config, effect machine.Effect) (machine.Event, error) {
	switch effect.Kind {
	case contracts.StateJudge:
		label, err := d.steer(c.State)
		return machine.Event{Text: label}, err
	case contracts.StateModel:
		return machine.Event{Values: d.write(c.State)}, nil
	case contracts.StateUser:
		// Where the graph asks more often than the recording did, the user's latest word stands.
		if goal := d.goal(); goal != nil && goal.Kind == contracts.EventUser {
			d.said, goal.played, d.tries = goal.Text, true, 0
		}
		return machine.Event{Text: d.said}, nil
	case contracts.StateTool:
		result, err := d.call(effect)
		return machine.Event{Result: result}, err
	}
	return machine.Event{}, fmt.Errorf("needed the agent of state %s", effect.ID)
}

// call returns the recorded result of a call: the next one that is still to be played or, for a read, the latest before.
func (d *driver) call(effect machine.Effect) (operation.Result, error) {
	same := func(l line) bool {
		return l.Kind == contracts.EventTool && operation.OfTool(l.Name) == operation.OfTool(effect.Call.Tool) && sameArgs(&l, effect)
	}
	goal := d.goal()
	if goal != nil && same(*goal) {
		goal.played, d.tries = true, 0
		return operation.Result{Text: goal.Result}, nil
	}
	if d.m.Effect(effect.Op()) != contracts.EffectRead {
		return operation.Result{}, fmt.Errorf("made `%s` with %s, which the recording did not at that point", effect.Call.Operation, effect.Args)
	}
	if l := d.nearest(same); l != nil {
		return operation.Result{Text: l.Result}, nil
	}
	return operation.Result{Text: "not in the recording", Failed: true}, nil
}

func sameArgs(l *line, effect machine.Effect) bool {
	recorded, made := gjson.ParseBytes(l.Args), gjson.Parse(effect.Args)
	if effect.Op().Shell {
		// Clients add descriptions and time limits of their own.
		return slices.EqualFunc(l.call.Ops, operation.Parse(effect.Call.Tool, effect.Args).Ops, func(a, b operation.Op) bool {
			return a.Name == b.Name && slices.Equal(a.Words, b.Words)
		})
	}
	return guard.Equal(givenArgs(recorded), givenArgs(made))
}

// givenArgs returns arguments without the null ones, which mean the same as none.
func givenArgs(object gjson.Result) guard.Value {
	args, _ := guard.FromJSON(object).(map[string]guard.Value)
	maps.DeleteFunc(args, func(_ string, v guard.Value) bool { return v == nil })
	return args
}

// nearest returns the line that is the goal, or else the latest before it, or else the first after it, that matches.
func (d *driver) nearest(matches func(line) bool) *line {
	for i := min(d.next, len(d.script)-1); i >= 0; i-- {
		if matches(d.script[i]) {
			return &d.script[i]
		}
	}
	if i := slices.IndexFunc(d.script, matches); i >= 0 {
		return &d.script[i]
	}
	return nil
}
