package synth

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/program"
)

// maxCallProbes is how many examples the arguments of a run of calls are looked for in.
const maxCallProbes = 16

// Calls returns the program for a fixed run of reads, or the zero Find. Each of the job's tools takes
// one argument, and is called once, or once for each of a list, with what is known by then.
func Calls(job *program.Job) Find {
	examples := spread(slices.DeleteFunc(slices.Clone(job.Shown), func(e contracts.Example) bool {
		return slices.ContainsFunc(job.Tools, func(tool string) bool { return len(callsOf(e, tool)) == 0 })
	}), maxCallProbes)
	if len(examples) == 0 {
		return Find{}
	}
	start := input(job.Contract.Inputs[0].Name, examples)
	known, source := []term{start}, header(start.inputs)
	for left := slices.Clone(job.Tools); len(left) > 0; {
		terms := enumerate(known, func(string) bool { return false })
		var from *term
		next := slices.IndexFunc(left, func(tool string) bool {
			from = supplier(terms, examples, tool)
			return from != nil
		})
		if next < 0 {
			return Find{}
		}
		tool := left[next]
		left = slices.Delete(left, next, next+1)
		param, _ := argument(callsOf(examples[0], tool)[0])
		call := fmt.Sprintf("tool(%s, %s = ", guard.Literal(tool), param)
		if isList(from.values[0]) {
			source += fmt.Sprintf("    if len(%s) > %d:\n        return None\n    for each in %[1]s:\n        %[3]s\n", from.expr, longest(from), call+"each)")
			continue
		}
		result := term{expr: ResultName(tool)}
		for _, e := range examples {
			result.values = append(result.values, program.Read(operation.Result{Text: callsOf(e, tool)[0].Result}))
		}
		known = append(known, result)
		source += fmt.Sprintf("    %s = %s%s)\n    if %[1]s == None:\n        return None\n", result.expr, call, from.expr)
	}
	return Find{Source: source + "    return {}\n"}
}

// longest returns the length past which a list is not fetched whole, since the results would crowd
// a model's context more than any example's did. It is a power of two, so that one more run seldom changes it.
func longest(list *term) int {
	most := minLongest
	for _, v := range list.values {
		most = max(most, 1<<bits.Len(uint(len(asList(v)))))
	}
	return most
}

const minLongest = 16

// ResultName returns what programs call the result of an operation.
func ResultName(op string) string {
	return strings.TrimLeft(strings.Join(append(operation.Words(op), "result"), "_"), "0123456789")
}

func callsOf(e contracts.Example, tool string) []contracts.ExampleCall {
	return slices.DeleteFunc(slices.Clone(e.Calls), func(c contracts.ExampleCall) bool { return c.Tool != tool })
}

// argument returns the first argument of a call.
func argument(c contracts.ExampleCall) (name string, value guard.Value) {
	for key, v := range gjson.ParseBytes(c.Args).ForEach {
		return key.Str, guard.FromJSON(v)
	}
	return "", nil
}

// supplier returns the term that has all of a tool's recorded arguments in the most examples, if that is over half of them.
func supplier(terms []term, examples []contracts.Example, tool string) (best *term) {
	wanted := make([][]guard.Value, len(examples))
	for i, e := range examples {
		for _, call := range callsOf(e, tool) {
			_, value := argument(call)
			wanted[i] = append(wanted[i], value)
		}
	}
	most := len(examples) / 2
	for i, t := range terms {
		covered := 0
		for j, v := range t.values {
			if !t.sole && every(wanted[j], func(arg guard.Value) bool {
				return slices.ContainsFunc(asList(v), func(item guard.Value) bool { return guard.Equal(item, arg) })
			}) {
				covered++
			}
		}
		if covered > most {
			best, most = &terms[i], covered
		}
	}
	return best
}

// Follow returns the program that calls a job's tool for some of the records in a result. The job's inputs are that
// result and a list of ids, which path leads to. Each call has a record's field via as its argument param.
func Follow(job *program.Job, path, via, param string) Find {
	result, ids := job.Contract.Inputs[0].Name, job.Contract.Inputs[1].Name
	container, id, _ := strings.Cut(path, "*.")
	records, sample := result, gjson.GetBytes(job.Shown[0].Inputs, result)
	for name := range strings.FieldsFuncSeq(container, func(r rune) bool { return r == '.' }) {
		records, sample = records+"["+guard.Literal(name)+"]", sample.Get(gjson.Escape(name))
	}
	if sample.IsObject() {
		records += ".values()"
	}
	return Find{Source: header([]string{result, ids}) + fmt.Sprintf(
		"    for each in %s:\n        if each[%s] in %s:\n            tool(%s, %s = each[%s])\n    return {}\n",
		records, guard.Literal(id), ids, guard.Literal(job.Tools[0]), param, guard.Literal(via))}
}
