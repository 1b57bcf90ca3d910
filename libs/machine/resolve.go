package machine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/rule"
)

// MaxStates is the most states that a machine may have.
const MaxStates = 20_000

// A resolver builds a Machine, and gathers every fault rather than stopping at the first.
type resolver struct {
	*Machine
	faults Faults
	// at is the id of the state being resolved.
	at string
}

func (r *resolver) fault(code, format string, args ...any) {
	r.faults = append(r.faults, Fault{Code: code, State: r.at, Err: fmt.Errorf(format, args...)})
}

func (r *resolver) declare() {
	if len(r.Spec.States) > MaxStates {
		r.fault("too-large", "the machine has more than %d states", MaxStates)
	}
	for i, s := range r.Spec.States {
		if _, taken := r.states[s.ID]; taken {
			r.fault("duplicate-id", "two states are named %q", s.ID)
		}
		r.states[s.ID] = i
	}
	for i, v := range r.Spec.Variables {
		switch _, taken := r.variables[v.Name]; {
		case taken:
			r.fault("duplicate-id", "two variables are named %q", v.Name)
		case !v.Type.Valid():
			r.fault("bad-variable", "variable %s has the unknown type %q", v.Name, v.Type)
		case len(v.Init) > 0 && v.Input != "":
			r.fault("bad-variable", "variable %s has both an initial value and an input", v.Name)
		case len(v.Init) > 0:
			if err := admits(&v, guard.FromJSON(gjson.ParseBytes(v.Init))); err != nil {
				r.fault("bad-variable", "the initial value of %w", err)
			}
		}
		r.variables[v.Name] = i
		for _, field := range v.Among {
			r.offers[field.Operation] = append(r.offers[field.Operation], offer{v.Name, field.Path})
		}
	}
	for i := range r.Spec.Clauses {
		r.clauses[r.Spec.Clauses[i].ID] = &r.Spec.Clauses[i]
	}
}

func (r *resolver) resolve(i int) {
	spec := &r.Spec.States[i]
	r.at = spec.ID
	s := State{State: spec, Needs: slices.Clone(spec.Reads)}
	switch spec.Kind {
	case contracts.StateTool:
		r.resolveCall(&s)
	case contracts.StateProgram:
		r.resolveProgram(&s)
	case contracts.StateJudge:
		if len(spec.Writes) != 1 || !slices.Contains(spec.Labels, spec.Abstain) {
			r.fault("bad-state", "a judge writes one variable, and has its abstain label among its labels")
		}
	case contracts.StateUser:
		if len(spec.Writes) > 1 {
			r.fault("bad-state", "a user state writes at most one variable")
		}
	case contracts.StateEnd:
		s.Terminal = r.terminal(spec.Terminal)
	case contracts.StateModel, contracts.StateAgent:
	default:
		r.fault("bad-state", "unknown kind %q", spec.Kind)
	}
	r.use(s.Needs...)
	r.use(spec.Writes...)
	r.cite(spec.Clauses...)
	for j := range spec.Edges {
		s.Edges = append(s.Edges, r.edge(&spec.Edges[j]))
	}
	r.States[i] = s
}

func (r *resolver) resolveCall(s *State) {
	if s.Call == nil || s.Call.Tool == "" || s.Call.Operation == "" {
		r.fault("bad-state", "a tool state names a tool and an operation")
		return
	}
	s.args = slices.Sorted(maps.Keys(s.Call.Args))
	for _, name := range s.args {
		switch arg := s.Call.Args[name]; {
		case len(arg.Const) > 0 && arg.Var == "" && len(arg.Template) == 0:
		case len(arg.Const) == 0 && arg.Var != "" && len(arg.Template) == 0:
			s.Needs = append(s.Needs, arg.Var)
		case len(arg.Const) == 0 && arg.Var == "" && len(arg.Template) > 0:
			s.Needs = append(s.Needs, placeholdersIn(arg.Template)...)
		default:
			r.fault("bad-state", "argument %s must have exactly one of const, var and template", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Call.Binds)) {
		r.use(name)
		b, ok := parseBind(r.variables[name], s.Call.Binds[name])
		if !ok {
			r.fault("bad-state", "%s is bound to %q, which is no part of a result", name, s.Call.Binds[name])
		}
		s.binds = append(s.binds, b)
	}
}

func (r *resolver) resolveProgram(s *State) {
	var assigned []string
	for _, a := range s.State.Set {
		r.use(a.Var)
		e := r.expr(a.To)
		if e == nil {
			continue
		}
		for _, name := range e.Names() {
			if !slices.Contains(assigned, name) {
				s.Needs = append(s.Needs, name)
			}
		}
		s.Set, assigned = append(s.Set, e), append(assigned, a.Var)
	}
}

func (r *resolver) edge(spec *contracts.Edge) Edge {
	e := Edge{Edge: spec, Target: r.state(spec.To)}
	if spec.If != "" {
		if e.Guard = r.expr(spec.If); e.Guard != nil {
			r.use(e.Guard.Names()...)
		}
	}
	if spec.Inc != "" {
		r.use(spec.Inc)
		if v := r.Variable(spec.Inc); v != nil && v.Type != contracts.TypeInteger {
			r.fault("bad-variable", "the counter %s is not an integer", spec.Inc)
		}
	}
	return e
}

func (r *resolver) resolveRules() {
	var err error
	if r.Rules, err = rule.NewSet(r.Spec.Rules, r.Spec.Operations); err != nil {
		r.fault("bad-rule", "%w", err)
	}
	for _, spec := range r.Spec.Rules {
		if spec.Clause != "" {
			r.cite(spec.Clause)
		}
		if spec.Terminal != "" {
			r.terminal(spec.Terminal)
		}
	}
	for _, step := range r.Spec.Steps {
		r.cite(step.Clause)
	}
	if len(r.faults) == 0 && r.States[r.Fallback].Kind != contracts.StateEnd {
		r.fault("bad-fallback", "the fallback %s is not an end state", r.Spec.Fallback)
	}
}

func (r *resolver) expr(src string) *guard.Expr {
	e, err := guard.Parse(src)
	if err != nil {
		r.fault("bad-guard", "%w", err)
	}
	return e
}

func (r *resolver) state(id string) int {
	i, ok := r.states[id]
	if !ok {
		r.fault("unknown-state", "there is no state %q", id)
	}
	return i
}

func (r *resolver) terminal(id string) contracts.Terminal {
	for _, t := range r.Spec.Terminals {
		if t.ID == id {
			return t
		}
	}
	r.fault("unknown-terminal", "there is no terminal %q", id)
	return contracts.Terminal{}
}

func (r *resolver) use(names ...string) {
	for _, name := range names {
		if r.Variable(name) == nil {
			r.fault("unknown-variable", "the variable %q is not declared", name)
		}
	}
}

func (r *resolver) cite(ids ...string) {
	for _, id := range ids {
		if r.clauses[id] == nil {
			r.fault("unknown-clause", "there is no clause %q", id)
		}
	}
}
