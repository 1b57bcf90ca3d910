package machine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/program"
	"github.com/skillwright/skillwright/libs/rule"
)

// A Running is a program that waits for a call. A program is deterministic, so it is
// not suspended: it is run again with one more answer, until it has all that it asks for.
type Running struct {
	// Inputs is parallel to the contract's, and Answers holds what the calls so far gave.
	Inputs  Values `json:"inputs"`
	Answers Values `json:"answers"`
	// Tool is the one that it calls now, with the configuration's Args.
	Tool string `json:"tool"`
}

// A Ran is what came of one program state.
type Ran struct {
	*State
	Result contracts.ProgramResult
	// Err says why it did not succeed.
	Err error
}

var fileStem = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]{0,199}$`) })

func (r *resolver) loadPrograms() {
	r.programs = map[string]*program.Program{}
	for i := range r.Spec.Programs {
		spec := &r.Spec.Programs[i]
		if _, taken := r.programs[spec.Name]; taken {
			r.fault("duplicate-id", "two programs are named %q", spec.Name)
		}
		if !fileStem().MatchString(spec.Name) {
			r.fault("bad-program", "a program cannot be named %q; use letters, digits, _, - and inner dots", spec.Name)
		}
		p, err := program.Load(spec)
		if err != nil {
			r.fault("bad-program", "program %s: %w", spec.Name, err)
		} else if err := program.Verify(spec, r.Spec.Operations); err != nil {
			r.fault("void-certificate", "program %s: %w", spec.Name, err)
		}
		r.programs[spec.Name] = p
	}
}

func (r *resolver) resolveRun(s *State) {
	p, listed := r.programs[s.Run.Program]
	if !listed {
		r.fault("unknown-program", "there is no program %q", s.Run.Program)
	}
	if s.Program = p; p == nil {
		return
	}
	if v := r.Variable(s.Run.OK); v == nil || !guard.HasType(true, v.Type) || len(s.State.Set) > 0 {
		r.fault("bad-state", "a state that runs a program has a boolean variable as its ok, and no set")
	}
	for _, input := range p.Contract.Inputs {
		if name, given := s.Run.Args[input.Name]; given {
			s.Needs = append(s.Needs, name)
		} else {
			r.fault("bad-state", "no variable gives the input %s", input.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Run.Binds)) {
		if r.use(name); !slices.ContainsFunc(p.Contract.Outputs, func(o contracts.Param) bool { return o.Name == s.Run.Binds[name] }) {
			r.fault("bad-state", "%s is bound to %q, which is no output of the program", name, s.Run.Binds[name])
		}
	}
}

var errWaiting = errors.New("the program waits for a call")

// run takes a state's program as far as its answers go, and reports whether it waits for another.
func (m *Machine) run(c *Config, effect *Effect) (waits bool) {
	s, inputs := effect.State, program.Values{}
	var now Running
	if c.Running != nil {
		now = *c.Running
	} else {
		for _, input := range s.Program.Contract.Inputs {
			now.Inputs = append(now.Inputs, c.Values[m.variables[s.Run.Args[input.Name]]])
		}
	}
	for i, input := range s.Program.Contract.Inputs {
		inputs[input.Name] = now.Inputs[i]
	}
	// If the function below held c or effect, every step of every machine would put both on the heap.
	var (
		asked   int
		waiting string
		refused []rule.Breach
		ledger  = c.Ledger
	)
	outputs, err := s.Program.Run(context.Background(), inputs, func(tool string, args jsontext.Value) (jsontext.Value, error) {
		if asked++; asked > len(now.Answers) {
			call := operation.Parse(tool, string(args))
			breaches := m.Rules.Propose(&ledger, &call)
			if len(breaches) == 0 {
				now.Tool, waiting = tool, string(args)
				return nil, errWaiting
			}
			refused, now.Answers = append(refused, breaches...), append(slices.Clip(now.Answers), nil)
		}
		return guard.AppendJSON(nil, now.Answers[asked-1]), nil
	})
	effect.Refused = append(effect.Refused, refused...)
	if errors.Is(err, errWaiting) {
		c.Running, c.Args, effect.Tool = &now, waiting, now.Tool
		return true
	}
	for i, input := range s.Program.Contract.Inputs {
		if ops := m.Variable(s.Run.Args[input.Name]).Latest; err != nil && ops != nil && now.Inputs[i] == nil {
			err = fmt.Errorf("%w, since %s has failed or printed too much", err, strings.Join(ops, " or "))
		}
	}
	c.Running, c.Args = nil, ""
	effect.Ran = append(effect.Ran, m.conclude(c, s, outputs, err))
	return false
}

// conclude sets the variables of a state whose program has ended.
func (m *Machine) conclude(c *Config, s *State, outputs program.Values, err error) Ran {
	for _, name := range slices.Sorted(maps.Keys(s.Run.Binds)) {
		if err == nil {
			err = m.write(c, name, outputs[s.Run.Binds[name]])
		}
	}
	if c.Values[m.variables[s.Run.OK]] = err == nil; err == nil {
		return Ran{s, contracts.ProgramSucceeded, nil}
	}
	for name := range s.Run.Binds {
		c.Values[m.variables[name]] = nil
	}
	if errors.Is(err, program.ErrDeclined) {
		return Ran{s, contracts.ProgramDeclined, err}
	}
	return Ran{s, contracts.ProgramFailed, err}
}

// resume gives a waiting program the result of its call.
func (m *Machine) resume(c *Config, result operation.Result) Effect {
	running, call := *c.Running, operation.Parse(c.Running.Tool, c.Args)
	running.Answers = append(slices.Clip(running.Answers), program.Read(result))
	*c = m.Record(*c, &call, result)
	// The run has not left the state, so to enter it again is no step.
	c.Running, c.Steps = &running, c.Steps-1
	return m.enter(c, c.State, nil)
}

// keepLatest sets the variables that hold the latest result of a call's operations.
func (m *Machine) keepLatest(c *Config, call *operation.Call, result operation.Result) {
	for i := range call.Ops {
		if holders := m.latest[call.Ops[i].Name]; len(holders) > 0 {
			var value guard.Value
			// The output of a script belongs to no one of its commands.
			if len(call.Ops) == 1 {
				value = program.Read(result)
			}
			c.Values = slices.Clone(c.Values)
			for _, variable := range holders {
				c.Values[variable] = value
			}
		}
	}
}

// NeedsModel returns a state that asks a model although every program succeeds, or nil.
func (m *Machine) NeedsModel() *State {
	seen := m.newStateSet()
	for queue := []int{m.Initial}; len(queue) > 0; queue = queue[1:] {
		if seen.has(queue[0]) {
			continue
		}
		seen.add(queue[0])
		switch s := &m.States[queue[0]]; {
		case s.Kind == contracts.StateModel, s.Kind == contracts.StateJudge, s.Kind == contracts.StateAgent:
			return s
		case s.Run != nil:
			queue = append(queue, m.targetsIf(s, s.Run.OK, true)...)
		default:
			for _, e := range s.Edges {
				queue = append(queue, e.Target)
			}
		}
	}
	return nil
}
