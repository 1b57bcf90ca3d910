package replay

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/menu"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// A Course is what a drive took.
type Course struct {
	// Choosing counts the requests to a model on the way to a call, and Consenting those
	// among them that only weigh the user's answer. Talking counts all other requests.
	Choosing, Consenting, Talking int
	// Claimed counts the arguments of recorded calls that no model gave, and Right those of them that have the recorded value.
	Claimed, Right int
	// Fetched counts the calls of programs that the recording holds, and Surplus the others.
	Fetched, Surplus int
	// Unmade counts the recording's calls that the graph did not make, the failed ones too.
	Unmade int
}

// Drive runs a machine through the stepper, with a recording standing in for the
// model, the user and the tools. It returns nil if the graph made exactly the
// recording's writes, in their order, and ended with no fallback and no agent.
//
// The recording supplies only what those would: a judge's label, the values that a
// model writes, the user's words, and the result of a call that it holds with
// the very same arguments. Any other call fails. Guards, bound variables, offered
// choices, loop bounds and rules are the machine's own.
func Drive(m *machine.Machine, t *contracts.Trace) error { return newDriver(m, t).drive() }

// Measure is Drive, and also counts what the run took as far as it got.
func Measure(m *machine.Machine, t *contracts.Trace) (Course, error) {
	d := newDriver(m, t)
	err := d.drive()
	for _, l := range d.script {
		if l.Kind == contracts.EventTool && !l.played {
			d.Unmade++
		}
	}
	return d.Course, err
}

func (d *driver) drive() error {
	m := d.m
	c, effect, err := m.Start(d.inputs())
	for err == nil && effect.Kind != contracts.StateEnd {
		var ev machine.Event
		for _, ran := range effect.Ran {
			for name := range ran.Run.Binds {
				d.written[name] = ran.Err != nil
			}
		}
		for _, name := range effect.Cued {
			d.written[name] = false
			if effect.Kind == contracts.StateTool && !slices.ContainsFunc(d.script, func(l line) bool { return isCall(&l, effect) }) {
				d.Surplus++
			}
		}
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
	Course
	m      *machine.Machine
	script []line
	// next is the first line that is neither played nor given up.
	next int
	// said is the user's latest message.
	said string
	// tries counts the judges that were steered since a line was played.
	tries int
	// written marks the variables whose value is a model's, and fetched the tools that a program has called.
	written, fetched map[string]bool
}

// A line is a user's message or a successful call.
type line struct {
	*contracts.Event
	call          operation.Call
	write, played bool
}

func newDriver(m *machine.Machine, t *contracts.Trace) *driver {
	d := &driver{m: m, written: map[string]bool{}, fetched: map[string]bool{}}
	for i := range t.Events {
		switch l := (line{Event: &t.Events[i]}); {
		case l.Kind == contracts.EventUser:
			d.script = append(d.script, l)
		case l.Kind == contracts.EventTool && !operation.ResultOf(l.Event).Failed:
			l.call = operation.Parse(l.Name, string(l.Args))
			l.write = slices.ContainsFunc(l.call.Ops, func(op operation.Op) bool { return m.Effect(op) != contracts.EffectRead })
			d.script = append(d.script, l)
		case l.Kind == contracts.EventTool:
			d.Unmade++
		}
	}
	return d
}

// inputs gives each input the value that a recorded call shows for it, or else the user's opening message.
func (d *driver) inputs() map[string]guard.Value {
	if len(d.script) > 0 && d.script[0].Kind == contracts.EventUser {
		d.said, d.script[0].played = d.script[0].Text, true
	}
	inputs, shown := map[string]guard.Value{}, d.placeholders()
	for _, v := range d.m.Spec.Variables {
		if v.Input != "" {
			inputs[v.Input] = cmp.Or(shown[v.Name], d.said)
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
		values := map[string]guard.Value{}
		for _, state := range d.m.Ahead(c.State, label) {
			written := d.write(state)
			if effect.Brief && !d.m.States[state].Speaks && !d.hasShown(written) {
				break
			}
			maps.Copy(values, written)
		}
		d.count(effect.State)
		return machine.Event{Text: label, Values: values}, err
	case contracts.StateModel:
		d.count(effect.State)
		return machine.Event{Values: d.write(c.State)}, nil
	case contracts.StateProgram:
		return machine.Event{Result: d.fetch(effect)}, nil
	case contracts.StateUser:
		return machine.Event{Text: d.hear()}, nil
	case contracts.StateTool:
		result, err := d.call(effect)
		return machine.Event{Result: result}, err
	}
	return machine.Event{}, fmt.Errorf("needed the agent of state %s", effect.ID)
}

// hasShown reports whether a judge that sees only outlines could know some values.
func (d *driver) hasShown(values map[string]guard.Value) bool {
	var said rule.Memory
	for _, l := range d.script {
		if l.played {
			said.Add(l.Text + cmp.Or(menu.Outline(l.Result), l.Result))
		}
	}
	for name, value := range values {
		if v := d.m.Variable(name); len(v.Enum) == 0 && value != nil && !said.Has(guard.Text(value)) {
			return false
		}
	}
	return true
}

// hear returns what the user says. Where the graph asks more often than the recording did, their latest word
// stands. It is a plain reply only to the question that it was given to, so after a call a judge must weigh it.
func (d *driver) hear() string {
	switch goal := d.goal(); {
	case goal != nil && goal.Kind == contracts.EventUser:
		d.said, goal.played, d.tries = goal.Text, true, 0
	case d.next == 0 || d.script[d.next-1].Kind != contracts.EventUser:
		return d.said + " (as said before)"
	}
	return d.said
}

// count counts the request that a state makes of a model.
func (d *driver) count(s *machine.State) {
	if goal := d.goal(); s.Speaks || goal == nil || goal.Kind == contracts.EventUser {
		d.Talking++
		return
	}
	if d.Choosing++; weighsConsent(s) {
		d.Consenting++
	}
}

// fetch returns the result of a program's call, which plays the first such line wherever that is.
func (d *driver) fetch(effect machine.Effect) operation.Result {
	i := slices.IndexFunc(d.script, func(l line) bool { return isCall(&l, effect) })
	// A program that only passes a model's values on claims nothing.
	if !slices.ContainsFunc(effect.Needs, func(name string) bool { return d.written[name] }) {
		if d.fetched[effect.Tool] = true; i < 0 {
			d.Surplus++
		} else {
			d.Fetched++
			d.claim(gjson.Parse(effect.Args), &d.script[i], func(string) bool { return true })
		}
	}
	if i < 0 {
		return notRecorded
	}
	d.script[i].played = true
	return operation.Result{Text: d.script[i].Result}
}

// claim counts those arguments of a call that no model gave, against a recorded call.
func (d *driver) claim(args gjson.Result, recorded *line, claimed func(arg string) bool) {
	for name, value := range args.ForEach {
		if !claimed(name.Str) {
			continue
		}
		if d.Claimed++; guard.Equal(guard.FromJSON(value), guard.FromJSON(gjson.GetBytes(recorded.Args, gjson.Escape(name.Str)))) {
			d.Right++
		}
	}
}

var notRecorded = operation.Result{Text: "not in the recording", Failed: true}

// call returns the recorded result of a call: the next one that is still to be played or, for a read, the latest before.
func (d *driver) call(effect machine.Effect) (operation.Result, error) {
	same := func(l line) bool { return isCall(&l, effect) }
	goal := d.goal()
	if goal != nil && plays(effect.State, goal) && !effect.Op().Shell {
		// A program has claimed to know every call of its tool. One that it has left out counts against it.
		missed := d.fetched[effect.Tool] && !slices.ContainsFunc(d.script, func(l line) bool { return l.played && same(l) })
		if missed {
			d.Claimed += len(effect.Call.Args)
		} else {
			d.claim(gjson.Parse(effect.Args), goal, func(arg string) bool { return !d.written[effect.Call.Args[arg].Var] })
		}
	}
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
	return notRecorded, nil
}

// isCall reports whether a line is the call that an effect asks for.
func isCall(l *line, effect machine.Effect) bool {
	tool := operation.OfTool(effect.Tool)
	if l.Kind != contracts.EventTool || operation.OfTool(l.Name) != tool {
		return false
	}
	recorded, made := gjson.ParseBytes(l.Args), gjson.Parse(effect.Args)
	if tool == operation.Shell {
		// Clients add descriptions and time limits of their own.
		return slices.EqualFunc(l.call.Ops, operation.Parse(effect.Tool, effect.Args).Ops, func(a, b operation.Op) bool {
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
