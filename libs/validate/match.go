package validate

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/operation"
)

// matches says, for each state, whether it makes a call that matches one of some patterns.
func (c *checker) matches(patterns []contracts.Pattern) []guard.Truth {
	truths := make([]guard.Truth, len(c.m.States))
	for i := range c.m.States {
		for _, p := range patterns {
			truths[i] = max(truths[i], match(&c.m.States[i], p))
		}
	}
	return truths
}

func match(s *machine.State, p contracts.Pattern) guard.Truth {
	if s.Kind == contracts.StateAgent {
		overlaps := func(name string) bool {
			return operation.Covers(name, &operation.Op{Name: p.Operation, Shell: true}) || operation.Covers(p.Operation, &operation.Op{Name: name, Shell: true})
		}
		if len(s.Allow) == 0 || slices.ContainsFunc(s.Allow, overlaps) {
			return guard.Maybe
		}
	}
	if s.Kind != contracts.StateTool {
		return guard.False
	}
	if call, ok := constantCall(s.Call); ok {
		matcher, _ := operation.NewMatcher([]contracts.Pattern{p}) // machine.New has accepted the pattern.
		if slices.ContainsFunc(call.Ops, func(op operation.Op) bool { return matcher.Match(&op, call.Args) }) {
			return guard.True
		}
		return guard.False
	}
	switch op := s.Op(); {
	case operation.Covers(p.Operation, &op) && len(p.With) == 0 && p.Matches == "" && p.Unless == "":
		return guard.True
	case operation.Covers(p.Operation, &op), operation.Covers(op.Name, &operation.Op{Name: p.Operation, Shell: true}):
		return guard.Maybe
	}
	return guard.False
}

// constantCall returns the call of a tool state whose arguments are all constants.
func constantCall(spec *contracts.Call) (operation.Call, bool) {
	args := map[string]jsontext.Value{}
	for name, arg := range spec.Args {
		if args[name] = arg.Const; len(arg.Const) == 0 {
			return operation.Call{}, false
		}
	}
	data, err := contracts.Marshal(args)
	return operation.Parse(spec.Tool, string(data)), err == nil
}

// implies reports whether an edge can be taken only when a condition holds on the result of the state's call.
func implies(call *contracts.Call, e machine.Edge, condition string) bool {
	cond, err := guard.Parse(condition)
	if err != nil || e.Guard == nil {
		return false
	}
	for _, name := range cond.Names() {
		if call.Binds[name] != machine.BindField(name) {
			return false
		}
	}
	both := []*guard.Expr{e.Guard, cond}
	free := domains{}
	for _, name := range namesIn(both) {
		free[name] = guard.Samples(name, contracts.TypeAny, both)
	}
	for values := range free.valuations() {
		env := func(name string) (guard.Value, bool) { return values[name], true }
		taken, _ := e.Guard.Test(env) // A guard that fails is not taken.
		if holds, err := cond.Test(env); taken != guard.False && (err != nil || holds != guard.True) {
			return false
		}
	}
	return true
}

// argOf returns the argument that a path into the arguments starts with.
func argOf(path string) string {
	name, _, _ := strings.Cut(path, ".")
	return name
}
