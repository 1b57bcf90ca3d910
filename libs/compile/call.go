package compile

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/mine"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/procedure"
	"github.com/skillwright/skillwright/libs/program"
)

// A call is an operation to lay out.
type call struct {
	procedure.Command
	// given maps the arguments that are settled already to their variables.
	given map[string]string
	// conditions must hold on its result for it to count as a success.
	conditions []string
	// within lists the operations that it is a prerequisite of.
	within []string
	// reasons say why a model gives some of its arguments.
	reasons []string
	// also is a variable that the model writes along with them, or "".
	also string
	// purpose precedes the prompt for its arguments, if the model did not choose the call itself.
	purpose string
	// menus holds those of the arguments that are chosen last, each by itself. Their Var names an argument.
	menus map[string]contracts.Menu
}

// An outcome holds the ways on from a call.
type outcome struct {
	state *node
	// failed: the call or one before it failed. refused: a guard or the user said no.
	succeeded, failed, refused path
}

// command returns how to call an operation, going by the text and then by the runs.
func (b *builder) command(name string) procedure.Command {
	if c, ok := b.procedure.Commands[name]; ok {
		return c
	}
	tool := name
	if op := b.lessons.Ops[name]; op != nil && op.Tool != "" {
		tool = op.Tool
	}
	return procedure.Command{Op: operation.Op{Name: name, Shell: tool == operation.Shell}, Tool: tool}
}

func (b *builder) isRead(op operation.Op) bool {
	if learned := b.lessons.Ops[op.Name]; learned != nil {
		return learned.Effect == contracts.EffectRead
	}
	return b.catalog.Classify(op).Effect == contracts.EffectRead
}

// rulesOn returns the rules of some kinds that a command falls under.
func (b *builder) rulesOn(c procedure.Command, kinds ...contracts.RuleKind) []*contracts.Rule {
	var rules []*contracts.Rule
	for i := range b.rules {
		if slices.Contains(kinds, b.rules[i].Kind) && b.on[i].Match(&c.Op, "") {
			rules = append(rules, &b.rules[i])
		}
	}
	return rules
}

// call lays out a call with all that its rules ask for: what must come before it,
// the choice of its arguments, the user's consent, and then the call itself.
func (b *builder) call(p path, at place, c call) outcome {
	if c.Name == operation.Edit && b.catalog.Tool(c.Name) == nil {
		p = b.agent(p, at.sub("edit"), strings.TrimSpace("Edit the files as the work needs. "+strings.Join(c.Words, " ")), operation.Edit)
		p.done = append(slices.Clip(p.done), c.Name)
		return outcome{succeeded: p}
	}
	if c.given == nil {
		c.given = map[string]string{}
	}
	var out outcome
	for _, need := range b.prerequisites(p, c) {
		if b.reuse(p, &c, need) {
			out.refused = out.refused.join(b.require(p, need.conditions))
			continue
		}
		if need.key != nil {
			p = b.choose(p, at.sub("which"), &c, need.key.Arg)
			need.given = map[string]string{need.key.Earlier(): c.given[need.key.Arg]}
		}
		before := b.meet(p, at, need)
		p, out.failed, out.refused = before.succeeded, out.failed.join(before.failed), out.refused.join(before.refused)
	}
	c.menus = b.menus(&c)
	p, failed := b.consult(p, at, &c)
	picked := b.pickAll(b.choose(p, at.sub("fill"), &c, ""), at, &c)
	p, out.failed, out.refused = picked.succeeded, out.failed.join(failed).join(picked.failed), out.refused.join(picked.refused)
	if len(b.rulesOn(c.Command, contracts.RuleUserTurn)) > 0 && !p.asked {
		var declined path
		p, declined = b.confirm(p, at.sub("confirm"), c.Name+".", c.variables()...)
		out.refused = out.refused.join(declined)
	}
	made := b.tool(p, at, c)
	made.failed, made.refused = made.failed.join(out.failed), made.refused.join(out.refused)
	return made
}

func (b *builder) params(c procedure.Command) []mine.Param {
	if c.Tool == operation.Shell {
		param := contracts.Param{Name: "command", Type: contracts.TypeString, Required: true, Description: "A shell command that runs " + c.Name + "."}
		if c.Literal {
			return []mine.Param{{Param: param, Constant: c.Text}}
		}
		return []mine.Param{{Param: param}}
	}
	if op := b.lessons.Ops[c.Name]; op != nil {
		return op.Params
	}
	return nil
}

// choose settles one argument of a call or, for "", all that are still open: by
// programs where there are any, and by a model where there are none or they fail.
func (b *builder) choose(p path, at place, c *call, only string) path {
	s := contracts.State{Kind: contracts.StateModel, History: true, Reads: c.variables(), Prompt: c.purpose + "Give the arguments for " + b.describe(c.Name)}
	if c.Text != "" {
		s.Prompt = "Write this command for the task at hand, with its placeholders and samples filled in: " + c.Text
	}
	var open []mine.Param
	instances := b.instances(c.Name, argsOf)
	for _, param := range b.params(c.Command) {
		menu, hasMenu := c.menus[param.Name]
		switch _, settled := c.given[param.Name]; {
		case settled, only != "" && param.Name != only, only == "" && (param.Constant != "" || hasMenu):
		case param.Type == contracts.TypeString && b.takesInput(param.Name, instances):
			c.given[param.Name] = param.Name
		case param.Copies != nil && slices.Contains(p.bound, param.Name):
			c.given[param.Name] = b.field(param.Name)
		default:
			v := contracts.Variable{
				Name: param.Name, Type: param.Type, Description: param.Description, Optional: !param.Required,
				Enum: param.Enum, Among: param.Among, Closed: param.Closed,
			}
			if hasMenu {
				menu.Var = c.given[menu.Var]
				v.Menu, v.Optional = &menu, true
			}
			c.given[param.Name], open = b.declare(v, c.Name), append(open, param)
		}
	}
	ask := func(p path, at place, params ...mine.Param) path {
		if s.Writes = nil; len(params) == 0 {
			return p
		}
		for _, param := range params {
			s.Writes = append(s.Writes, c.given[param.Name])
		}
		if c.also != "" {
			s.Writes = append(s.Writes, c.also)
		}
		return b.then(p, at, s)
	}
	if c.Tool == operation.Shell && len(open) > 0 {
		written, unwritten := b.script(p, at, c, c.given[open[0].Name])
		return written.join(ask(unwritten, at, open...))
	}
	solutions := b.programmed(c, b.params(c.Command), open, instances)
	p = ask(p, at, slices.DeleteFunc(slices.Clone(open), func(param mine.Param) bool { return solutions[param.Name] != nil })...)
	for _, param := range open {
		if solution := solutions[param.Name]; solution != nil {
			succeeded, failed := b.run(p, at.sub(param.Name), solution, c.given, c.given)
			p = succeeded.join(ask(failed, at.sub(param.Name).sub("ask"), param))
		}
	}
	return p
}

func (b *builder) isInput(name string) bool {
	_, declared := b.config.Inputs[name]
	return declared
}

// takesInput reports whether an argument is the input of its name. The first that is laid out is. A later
// one may have the name and mean something else, such as a cleaned copy, so runs must have given the two one value.
func (b *builder) takesInput(name string, instances []instance) bool {
	if !b.isInput(name) {
		return false
	}
	given := map[uint64][]string{}
	for _, at := range instances {
		if value := at.args[name]; value != nil {
			given[at.run] = append(given[at.run], guard.Text(value))
		}
	}
	if b.inputs[name] == nil {
		b.inputs[name] = given
	}
	both, same := 0, 0
	for run, values := range given {
		if first := b.inputs[name][run]; first != nil {
			if both++; slices.ContainsFunc(values, func(v string) bool { return slices.Contains(first, v) }) {
				same++
			}
		}
	}
	return both == 0 || program.IsUsual(same, both)
}

func (c *call) variables() []string { return slices.Sorted(maps.Values(c.given)) }

// describe names an operation, with the opening of its description if it has one.
func (b *builder) describe(name string) string {
	if tool := b.catalog.Tool(name); tool != nil && tool.Description != "" {
		opening, _, _ := strings.Cut(strings.Join(strings.Fields(tool.Description), " "), ". ")
		return name + ": " + strings.TrimSuffix(opening, ".") + "."
	}
	return name + "."
}

// tool adds the state that makes a call whose arguments are settled.
func (b *builder) tool(p path, at place, c call) outcome {
	spec := &contracts.Call{Tool: c.Tool, Operation: c.Name, Args: map[string]contracts.Arg{}, Binds: map[string]string{b.own(varOK): machine.BindOK}}
	for _, param := range b.params(c.Command) {
		if variable, ok := c.given[param.Name]; ok {
			spec.Args[param.Name] = contracts.Arg{Var: variable}
		} else {
			spec.Args[param.Name] = contracts.Arg{Const: gjson.AppendJSONString(nil, param.Constant)}
		}
	}
	s, p := b.add(p, at, contracts.State{Kind: contracts.StateTool, Call: spec})
	if op := b.lessons.Ops[c.Name]; op != nil {
		s.Support = op.Support
	}
	s.reasons = c.reasons
	out := outcome{state: s, succeeded: p.by(s, contracts.Edge{If: varOK}), failed: p.by(s, contracts.Edge{})}
	out.succeeded.done, out.succeeded.asked, out.succeeded.latest = append(slices.Clip(p.done), c.Name), p.asked && !b.voidsConsent(c.Name), s
	out.refused = b.require(out.succeeded, c.conditions)
	return out
}

// voidsConsent reports whether some rule wants the user heard again after an operation.
func (b *builder) voidsConsent(op string) bool {
	return slices.ContainsFunc(b.rules, func(r contracts.Rule) bool {
		return r.Kind == contracts.RuleUserTurn && includes(slices.Concat(r.Needs, r.VoidedBy), operation.Patterns(op))
	})
}

// bindFields makes a tool state keep the fields that a guard reads, and reports whether it could.
func (b *builder) bindFields(s *node, condition string) bool {
	expr, err := guard.Parse(condition)
	if err != nil || slices.ContainsFunc(expr.Names(), func(name string) bool { return b.field(name) != name }) {
		return false
	}
	for _, name := range expr.Names() {
		s.Call.Binds[name] = machine.BindField(name)
	}
	return true
}

func allOf(guards []string) string {
	for i, g := range guards {
		if strings.Contains(g, " or ") {
			guards[i] = "(" + g + ")"
		}
	}
	return strings.Join(guards, " and ")
}

// share makes some tool states, one of which every run passes, keep what later calls always copy from them.
func (b *builder) share(p path, states []*node) path {
	for _, name := range slices.Sorted(maps.Keys(b.lessons.Ops)) {
		for _, param := range b.lessons.Ops[name].Params {
			lacks := func(s *node) bool {
				return s == nil || !slices.ContainsFunc(param.Copies, func(f contracts.Field) bool { return f.Operation == s.Call.Operation })
			}
			if slices.ContainsFunc(states, lacks) || slices.Contains(p.bound, param.Name) {
				continue
			}
			for _, s := range states {
				s.Call.Binds[b.field(param.Name)] = strings.TrimSuffix(machine.BindResult+"."+param.Copies[0].Path, ".")
			}
			p.bound = append(slices.Clip(p.bound), param.Name)
		}
	}
	return p
}

// settle ends a path with whatever the stated rules want of a finished run and it has not yet done.
func (b *builder) settle(p path) path {
	for _, r := range b.rules {
		if r.Origin == contracts.OriginStated && len(r.On)+len(r.Once) == 0 && !p.has(r.Needs) {
			c := b.commandFor(r.Needs[0])
			p = b.insist(p, place{id: "finally", clauses: []string{r.Clause}}.sub(c.Name), c, &procedure.Step{}, nil).succeeded
		}
	}
	return p
}
