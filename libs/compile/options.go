package compile

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/menu"
	"github.com/skillwright/skillwright/libs/program"
	"github.com/skillwright/skillwright/libs/synth"
)

// fetchOptions lays out the reads that list the replacements for some chosen records: by a program or, failing that, by a model.
func (b *builder) fetchOptions(p path, at place, c *call, param string) (succeeded, failed path) {
	m := c.menus[param]
	if b.soleKey(p, m.Operation) == nil {
		return p, failed
	}
	if s := b.options(param, c.menus); s.program != nil {
		succeeded, p = b.run(p, at.sub("options"), s, map[string]string{batchKeys: c.given[m.Var]}, nil)
		succeeded.asked = false
	}
	out := b.lookUp(p, at, c, param, m.Operation)
	return succeeded.join(out.succeeded), out.failed.join(out.refused)
}

// options looks for the program that makes those reads. It must make each recorded one that showed a replacement.
func (b *builder) options(param string, menus map[string]contracts.Menu) *solution {
	m := menus[param]
	from, name := menus[m.Var], identifier(m.Operation)+".options"
	key := string(guard.AppendJSON([]byte(name), []contracts.Menu{m, from}))
	if s := b.solved[key]; s != nil {
		return s
	}
	input := synth.ResultName(from.Operation)
	var values []guard.Value
	var examples []contracts.Example
	for _, at := range b.takers(param) {
		result := at.scene(menus).Result(from.Operation, from.Key, guard.Text(at.args[from.Var]))
		e := contracts.Example{Inputs: guard.AppendJSON(nil, program.Values{input: b.record(result), batchKeys: menu.Values(at.args[m.Var])})}
		for _, call := range at.before {
			if call.Op == m.Operation && slices.ContainsFunc(menu.Values(at.args[param]), func(v guard.Value) bool { return strings.Contains(call.Result, guard.Text(v)) }) {
				e.Calls = append(e.Calls, contracts.ExampleCall{Tool: call.Op, Args: call.Args, Result: call.Result})
			}
		}
		if result != "" && len(e.Calls) > 0 {
			values, examples = append(values, b.record(result)), append(examples, e)
		}
	}
	job := b.newJob(contracts.Contract{
		Name: name, Guidance: "Call " + m.Operation + " with the " + m.Via + " of each chosen record.",
		Inputs: []contracts.Param{resultParam(input, []string{from.Operation}, values), {Name: batchKeys, Type: contracts.TypeArray, Required: true}},
	}, m.Operation)
	job.Tools = []string{m.Operation}
	job.Add(examples)
	s := b.solve(job, func() synth.Find { return synth.Follow(job, from.Path, m.Via, m.Key) })
	s.latest, b.solved[key] = map[string][]string{input: {from.Operation}}, s
	return s
}
