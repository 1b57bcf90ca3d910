package machine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// A resolver builds a Machine, and gathers every fault rather than stopping at the first.
type resolver struct {
	*Machine
	terminals map[string]contracts.Terminal
	faults    FaultsError
	// at is the id of the state being resolved.
	at string
}

func (r *resolver) fault(code, format string, args ...any) {
	r.faults = append(r.faults, Fault{Code: code, State: r.at, Err: fmt.Errorf(format, args...)})
}

func (r *resolver) declare() {
	if r.Spec.MaxSteps < 0 {
		r.fault("bad-limit", "max_steps is negative")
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
		case len(v.Latest) > 0 && (v.Type != contracts.TypeAny || !v.Optional):
			r.fault("bad-variable", "variable %s holds a result, so it must be optional and of type any", v.Name)
		case len(v.Init) > 0:
			if err := admits(&v, guard.FromJSON(gjson.ParseBytes(v.Init))); err != nil {
				r.fault("bad-variable", "the initial value of %w", err)
			}
		}
		r.variables[v.Name] = i
		for _, op := range v.Latest {
			r.latest[op] = append(r.latest[op], i)
		}
		for _, field := range v.Among {
			r.offers[field.Operation] = append(r.offers[field.Operation], offer{v.Name, field.Path})
		}
	}
	for _, v := range r.Spec.Variables {
		if v.Menu != nil {
			r.resolveMenu(&v)
		}
	}
	for _, t := range r.Spec.Terminals {
		if _, taken := r.terminals[t.ID]; taken {
			r.fault("duplicate-id", "two terminals are named %q", t.ID)
		}
		r.terminals[t.ID] = t
	}
	for i := range r.Spec.Clauses {
		r.clauses[r.Spec.Clauses[i].ID] = &r.Spec.Clauses[i]
	}
}

func (r *resolver) resolveMenu(v *contracts.Variable) {
	r.use(v.Menu.Var)
	switch from := r.Variable(v.Menu.Var); {
	case !v.Optional:
		r.fault("bad-variable", "%s has a menu, so it must be optional: nothing on that may suit", v.Name)
	case v.Menu.Via != "" && from != nil && (from.Menu == nil || from.Menu.Via != ""):
		r.fault("bad-variable", "%s replaces the records of %s, which must have a menu that replaces none", v.Name, from.Name)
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
		r.asksAhead = r.asksAhead || spec.Ahead
		r.resolveCues(&s)
		if plan := spec.Plan; plan != nil && slices.ContainsFunc(slices.Concat(plan.Labels, plan.Last, []string{plan.Done}), func(label string) bool { return !slices.Contains(spec.Labels, label) }) {
			r.fault("bad-state", "a plan has only labels of its judge")
		}
		if len(spec.Writes) != 1 || !slices.Contains(spec.Labels, spec.Abstain) {
			r.fault("bad-state", "a judge writes one variable, and has its abstain label among its labels")
		} else if v := r.Variable(spec.Writes[0]); v != nil && slices.ContainsFunc(spec.Labels, func(label string) bool { return admits(v, label) != nil }) {
			r.fault("bad-variable", "%s cannot hold all of the judge's labels", v.Name)
		}
	case contracts.StateUser:
		if len(spec.Writes) > 1 || slices.ContainsFunc(spec.Writes, r.refusesText) {
			r.fault("bad-state", "a user state writes at most one variable, which holds a string")
		}
	case contracts.StateEnd:
		s.Terminal = r.terminal(spec.Terminal)
		r.use(s.Terminal.Output...)
	case contracts.StateAgent:
		if slices.ContainsFunc(spec.Looks, mayChange) {
			r.fault("bad-state", "a look names a tool or a command that only reads, and has an object of arguments")
		}
	case contracts.StateModel:
	default:
		r.fault("bad-state", "unknown kind %q", spec.Kind)
	}
	if key := strayKey(spec); key != "" {
		r.fault("bad-state", "a state of kind %s has no %s", spec.Kind, key)
	}
	r.use(s.Needs...)
	r.use(spec.Writes...)
	r.cite(spec.Clauses...)
	for j := range spec.Edges {
		s.Edges = append(s.Edges, r.edge(&spec.Edges[j]))
	}
	r.States[i] = s
}

// strayKey names a part of a state that its kind would leave undone, or returns "".
func strayKey(s *contracts.State) string {
	switch {
	case s.Call != nil && s.Kind != contracts.StateTool:
		return "call"
	case len(s.Set) > 0 && s.Kind != contracts.StateProgram:
		return "set"
	case s.Run != nil && s.Kind != contracts.StateProgram:
		return "run"
	case s.Ahead && s.Kind != contracts.StateJudge:
		return "ahead"
	case s.Plan != nil && !s.Ahead:
		return "plan"
	case s.Recites && (!s.Speaks || s.Kind != contracts.StateModel || len(s.Writes) == 0):
		return "recites"
	case len(s.Steady) > 0 && s.Kind != contracts.StateJudge:
		return "steady"
	case len(s.Looks) > 0 && s.Kind != contracts.StateAgent:
		return "looks"
	case len(s.Cues) > 0 && s.Kind != contracts.StateJudge:
		return "cues"
	case len(s.Writes) > 0 && (s.Kind == contracts.StateTool || s.Kind == contracts.StateProgram || s.Kind == contracts.StateEnd):
		return "writes"
	case len(s.Edges) > 0 && s.Kind == contracts.StateEnd:
		return "edges"
	}
	return ""
}

// mayChange reports whether a look is not known to leave everything as it is.
func mayChange(l contracts.Look) bool {
	ops := operation.Parse(l.Tool, string(l.Args)).Ops
	return l.Args.Kind() != '{' || len(ops) == 0 || slices.ContainsFunc(ops, func(op operation.Op) bool { return !operation.OnlyLooks(op) })
}

func (r *resolver) refusesText(name string) bool {
	v := r.Variable(name)
	return v != nil && !guard.HasType("", v.Type)
}

func (r *resolver) resolveCall(s *State) {
	if s.Call == nil || s.Call.Tool == "" || s.Call.Operation == "" {
		r.fault("bad-state", "a tool state names a tool and an operation")
		return
	}
	fixed := true
	for _, name := range slices.Sorted(maps.Keys(s.Call.Args)) {
		arg := argument{Arg: s.Call.Args[name], key: append(guard.AppendJSON(nil, name), ':')}
		switch {
		case len(arg.Const) > 0 && arg.Var == "" && len(arg.Template) == 0:
		case len(arg.Const) == 0 && arg.Var != "" && len(arg.Template) == 0:
			arg.variable = r.variables[arg.Var]
			s.Needs = append(s.Needs, arg.Var)
		case len(arg.Const) == 0 && arg.Var == "" && len(arg.Template) > 0:
			arg.template = guard.FromJSON(gjson.ParseBytes(arg.Template))
			s.Needs = appendPlaceholders(s.Needs, arg.template)
		default:
			r.fault("bad-state", "argument %s must have exactly one of const, var and template", name)
		}
		s.args, fixed = append(s.args, arg), fixed && arg.Var == "" && len(arg.Template) == 0
	}
	switch tool := operation.OfTool(s.Call.Tool); {
	case fixed:
		s.FixedArgs = r.arguments(s, nil)
		s.ops = s.call(s.FixedArgs).Ops
	case tool != operation.Shell && tool != operation.Edit:
		s.ops = []operation.Op{{Name: tool}}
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
	if s.Run != nil {
		r.resolveRun(s)
	}
	assigned := map[string]bool{}
	for _, a := range s.State.Set {
		r.use(a.Var)
		e := r.expr(a.To)
		if e == nil {
			continue
		}
		for _, name := range e.Names() {
			if !assigned[name] {
				s.Needs = append(s.Needs, name)
			}
		}
		s.Set, assigned[a.Var] = append(s.Set, e), true
	}
}

func (r *resolver) edge(spec *contracts.Edge) Edge {
	e := Edge{Edge: spec, Target: r.state(spec.To), counter: r.variables[spec.Inc]}
	if spec.If != "" {
		if e.Guard = r.expr(spec.If); e.Guard != nil {
			r.use(e.Guard.Names()...)
		}
	}
	if spec.Inc != "" {
		r.use(spec.Inc)
		if v := r.Variable(spec.Inc); v != nil && (v.Type != contracts.TypeInteger || len(v.Enum) > 0) {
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
	t, ok := r.terminals[id]
	if !ok {
		r.fault("unknown-terminal", "there is no terminal %q", id)
	}
	return t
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
