package machine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// An Effect is what the stepper wants done next: the work of a state that is no program.
// At an end state the run is over.
type Effect struct {
	*State
	// Args is the JSON object to call a tool state's tool with.
	Args string
	// Reason says why the run is at the fallback.
	Reason string
	// Refused lists the rules that calls on the way here would have broken. Such
	// a call is not made, and counts for its state as one that failed.
	Refused []rule.Breach
}

// An Event is the answer to an Effect.
type Event struct {
	// Result is that of a tool state's call.
	Result operation.Result
	// Text is a judge's label, or what the user said.
	Text string
	// Values are what a model or agent state writes.
	Values map[string]guard.Value
}

// ErrEnded is returned for a step from an end state.
var ErrEnded = errors.New("the run has ended")

// maxPureSteps stops a loop of programs and refused calls that no counter bounds.
const maxPureSteps = 100_000

// Start begins a run. Its inputs count as said by the user.
func (m *Machine) Start(inputs map[string]guard.Value) (Config, Effect, error) {
	c := Config{Values: make(Values, len(m.Spec.Variables)), Ledger: m.Rules.NewLedger()}
	for i := range m.Spec.Variables {
		switch v := &m.Spec.Variables[i]; {
		case len(v.Init) > 0:
			c.Values[i] = guard.FromJSON(gjson.ParseBytes(v.Init))
		case v.Input != "":
			value, given := inputs[v.Input]
			if !given && !v.Optional {
				return Config{}, Effect{}, fmt.Errorf("the input %q is missing", v.Input)
			}
			if err := admits(v, value); err != nil {
				return Config{}, Effect{}, fmt.Errorf("the input %w", err)
			}
			c.Values[i] = value
			m.Rules.User(&c.Ledger, textOf(value))
		}
	}
	effect := m.enter(&c, m.Initial, nil)
	return c, effect, nil
}

// Step takes the answer to the latest effect, and goes on to the next. An
// error means that the answer is not one the state can take; c is then still
// the run's configuration, and the caller may ask again.
func (m *Machine) Step(c Config, ev Event) (Config, Effect, error) {
	next := c
	next.Values = slices.Clone(c.Values)
	s := &m.States[c.State]
	if err := m.absorb(&next, s, ev); err != nil {
		return c, Effect{}, err
	}
	target, err := m.leave(&next, s)
	effect := m.enter(&next, target, err)
	return next, effect, nil
}

// Propose returns the rules that a call by an agent would break, in an agent state or after the fallback.
func (m *Machine) Propose(c Config, call *operation.Call) []rule.Breach {
	return m.Rules.Propose(&c.Ledger, call)
}

// Record returns the configuration after a call by an agent, which stays in its state.
func (m *Machine) Record(c Config, call *operation.Call, result operation.Result) Config {
	c.Ledger = c.Ledger.Clone()
	m.Rules.Finish(&c.Ledger, call, result)
	return c
}

func (m *Machine) absorb(c *Config, s *State, ev Event) error {
	switch s.Kind {
	case contracts.StateTool:
		args, err := m.arguments(s, c)
		if err != nil {
			return err
		}
		call := operation.Parse(s.Call.Tool, args)
		*c = m.Record(*c, &call, ev.Result)
		for _, status := range call.Ran(ev.Result) {
			ev.Result.Failed = ev.Result.Failed || status == operation.Failed
		}
		m.bind(c, s, ev.Result)
	case contracts.StateJudge:
		if !slices.Contains(s.Labels, ev.Text) {
			return fmt.Errorf("the answer must be one of %q", s.Labels)
		}
		c.Values[m.variables[s.Writes[0]]] = ev.Text
	case contracts.StateUser:
		c.Ledger.Seen = c.Ledger.Seen.Clone()
		m.Rules.Assistant(&c.Ledger, s.Prompt)
		m.Rules.User(&c.Ledger, ev.Text)
		for _, name := range s.Writes {
			c.Values[m.variables[name]] = ev.Text
		}
	case contracts.StateModel, contracts.StateAgent:
		for _, name := range s.Writes {
			v, value := m.Variable(name), ev.Values[name]
			if err := errors.Join(admits(v, value), wasOffered(v, value, c.Offered[name])); err != nil {
				return err
			}
			c.Values[m.variables[name]] = value
		}
	default:
		return ErrEnded
	}
	return nil
}

func (m *Machine) bind(c *Config, s *State, result operation.Result) {
	for _, b := range s.binds {
		c.Values[b.variable] = b.value(result)
	}
	if !result.Failed {
		m.offer(c, s.Call.Operation, result.Text)
	}
}

// leave takes the first edge whose guard holds, and returns its target.
func (m *Machine) leave(c *Config, s *State) (int, error) {
	env := func(name string) (guard.Value, bool) { return m.get(c, name) }
	for _, e := range s.Edges {
		if e.Guard != nil {
			truth, err := e.Guard.Test(env)
			if err != nil {
				return 0, fmt.Errorf("state %s, guard `%s`: %w", s.ID, e.If, err)
			}
			if truth != guard.True {
				continue
			}
		}
		if e.Inc != "" {
			n, _ := c.Values[m.variables[e.Inc]].(int64)
			c.Values[m.variables[e.Inc]] = n + 1
		}
		return e.Target, nil
	}
	return 0, fmt.Errorf("no edge of state %s applies", s.ID)
}

// enter goes to a state, or to the fallback if err is set, and on through all that needs no effect.
func (m *Machine) enter(c *Config, target int, err error) Effect {
	var effect Effect
	for pure := 0; ; pure++ {
		switch {
		case err != nil:
			target, effect.Reason = m.Fallback, err.Error()
		case target == m.Fallback:
			effect.Reason = "state " + m.States[c.State].ID + " gave up"
		case c.Steps == m.Spec.MaxSteps && c.Steps > 0, pure == maxPureSteps:
			target, effect.Reason = m.Fallback, fmt.Sprintf("the run reached its limit after %d steps", c.Steps)
		}
		c.State, effect.State, effect.Args = target, &m.States[target], ""
		c.Steps++
		var settled bool
		if settled, err = m.begin(c, &effect); settled {
			return effect
		}
		if err == nil {
			target, err = m.leave(c, effect.State)
		}
	}
}

// begin does the part of a state's work that is pure, and reports whether an effect must follow.
func (m *Machine) begin(c *Config, effect *Effect) (settled bool, err error) {
	switch s := effect.State; s.Kind {
	case contracts.StateProgram:
		return false, m.assign(c, s)
	case contracts.StateTool:
		if effect.Args, err = m.arguments(s, c); err != nil {
			return false, err
		}
		call := operation.Parse(s.Call.Tool, effect.Args)
		refusal := "the command must run " + s.Call.Operation
		if breaches := m.Propose(*c, &call); len(breaches) > 0 {
			effect.Refused, refusal = append(effect.Refused, breaches...), breaches[0].Message
		} else if s.Call.Operation == operation.Shell || slices.ContainsFunc(call.Ops, s.runs) {
			return true, nil
		}
		m.bind(c, s, operation.Result{Text: "refused: " + refusal, Failed: true})
		return false, nil
	case contracts.StateEnd:
		if breaches := m.Rules.End(&c.Ledger, s.Terminal); len(breaches) > 0 && c.State != m.Fallback {
			effect.Refused = append(effect.Refused, breaches...)
			return false, errors.New(breaches[0].Message)
		}
	}
	return true, nil
}

// runs reports whether op is what a tool state is there to run.
func (s *State) runs(op operation.Op) bool { return operation.Covers(s.Call.Operation, &op) }

func (m *Machine) assign(c *Config, s *State) error {
	env := func(name string) (guard.Value, bool) { return m.get(c, name) }
	for i, a := range s.State.Set {
		value, err := s.Set[i].Eval(env)
		if err == nil {
			err = admits(m.Variable(a.Var), value)
		}
		if err != nil {
			return fmt.Errorf("state %s: %w", s.ID, err)
		}
		c.Values[m.variables[a.Var]] = value
	}
	return nil
}
