package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
)

// An activity is one call of a model or of a tool, however many spans report it.
type activity struct {
	*span
	inputs, outputs []spanMessage
	usage           contracts.Usage
	// wrapper says that the spans inside this one report the same work.
	wrapper bool
}

// activities returns, in the order in which they began, what the spans of one trace report.
func activities(spans []*span) []*activity {
	slices.SortStableFunc(spans, func(a, b *span) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	parents := map[string]string{}
	byID := map[string]*activity{}
	var all []*activity
	for _, s := range spans {
		if _, resent := parents[s.id]; resent && s.id != "" {
			continue
		}
		if parents[s.id] = s.parent; s.isTool() || s.isModel() {
			byID[s.id] = &activity{span: s, inputs: s.inputs(), outputs: s.outputs(), usage: s.usage()}
			all = append(all, byID[s.id])
		}
	}
	for _, a := range all {
		// The count guards against spans that are their own ancestors.
		id := a.parent
		for n := 0; id != "" && byID[id] == nil && n < maxNesting; n++ {
			id = parents[id]
		}
		if outer := byID[id]; id != "" && outer != nil && outer != a && !outer.isTool() && !a.isTool() {
			a.unwrap(outer)
		}
	}
	var distinct []*activity
	for _, a := range all {
		switch last := len(distinct) - 1; {
		case a.wrapper:
		case last >= 0 && a.repeats(distinct[last]):
			a.unwrap(distinct[last])
			distinct[last] = a
		default:
			distinct = append(distinct, a)
		}
	}
	return distinct
}

// unwrap makes an activity stand for one around it. The first to do so takes over what only the outer one has.
func (a *activity) unwrap(outer *activity) {
	if !outer.wrapper {
		a.inputs, a.outputs = firstMessages(a.inputs, outer.inputs), firstMessages(a.outputs, outer.outputs)
		a.usage = cmp.Or(a.usage, outer.usage)
	}
	outer.wrapper = true
}

// repeats reports whether a second instrumentation saw the same call of a model: within the other's time, and with the same reply.
func (a *activity) repeats(other *activity) bool {
	if a.isTool() || other.isTool() || a.end > other.end || a.start >= other.end {
		return false
	}
	if len(a.outputs) == 0 || len(other.outputs) == 0 {
		return a.usage == other.usage
	}
	return slices.EqualFunc(a.outputs, other.outputs, func(x, y spanMessage) bool {
		return x.text == y.text && slices.EqualFunc(x.calls, y.calls, func(c, d call) bool {
			return c.name == d.name && string(argsOf(c.args)) == string(argsOf(d.args))
		})
	})
}

// A spanReader turns activities into steps. A call may show in the reply
// that asks for it, in a span of its own, or in both, and so may its result.
type spanReader struct {
	draft
	// asked holds the calls that a model has asked for and that have no result yet.
	asked []askedCall
	// results holds, by the id of a call, what a model was told of it.
	results map[string]string
	// ran holds the ids of the calls that have had a span.
	ran map[string]bool
	// heard holds the user's messages, each of which is sent again with every later request.
	heard map[placedText]bool
}

// An askedCall has an id of ours, since it may have been recorded without one.
type askedCall struct{ id, recordedID, name, args string }

type placedText struct {
	place int
	text  string
}

func readSpans(id string, spans []*span) session {
	r := spanReader{results: map[string]string{}, ran: map[string]bool{}, heard: map[placedText]bool{}}
	r.id = id
	all := activities(spans)
	for _, a := range all {
		for _, m := range a.inputs {
			for _, result := range m.answers {
				if result.id != "" {
					r.results[result.id] = result.text
				}
			}
		}
	}
	for _, a := range all {
		if a.isTool() {
			r.readTool(a.span)
		} else {
			r.readModel(a)
		}
	}
	return r.done()
}

func (r *spanReader) readModel(a *activity) {
	for i, m := range a.inputs {
		for _, result := range m.answers {
			r.settle(result, func(c askedCall) bool { return result.id != "" && c.recordedID == result.id })
		}
		switch key := (placedText{i, m.text}); {
		case m.role != "user" || m.text == "" || r.heard[key]:
		case i > 0 && a.inputs[i-1].role == "assistant" && hasPrefix(m.text, "Observation:\n", "Error:\n"):
			// An agent that keeps its history as plain text tells of a call in the model's name, and of its result in the user's.
			told := a.inputs[i-1].text
			r.settle(answer{text: strings.TrimPrefix(m.text, "Observation:\n")}, func(c askedCall) bool {
				return c.recordedID != "" && strings.Contains(told, c.recordedID)
			})
		default:
			r.heard[key] = true
			r.prompt(m.text, "")
		}
	}
	for _, m := range a.outputs {
		r.say(m.text)
		for _, c := range m.calls {
			r.ask(c)
		}
	}
	r.spend(a.usage)
}

func (r *spanReader) ask(c call) {
	asked := askedCall{id: r.nextID(), recordedID: c.id, name: c.name, args: string(argsOf(c.args))}
	if c.id = asked.id; r.call(c) {
		r.asked = append(r.asked, asked)
	}
}

// settle gives a result to the first call that waits for one and matches, and reports whether there is one.
func (r *spanReader) settle(result answer, matches func(askedCall) bool) bool {
	i := slices.IndexFunc(r.asked, matches)
	if i < 0 {
		return false
	}
	result.id = r.asked[i].id
	r.answer(result)
	r.asked = slices.Delete(r.asked, i, i+1)
	return true
}

func (r *spanReader) readTool(s *span) {
	c := call{
		id:   s.attribute("gen_ai.tool.call.id", "tool.id", "tool_call.id"),
		name: s.attribute("gen_ai.tool.name", "tool.name"),
		args: spanArgs(s.attribute("gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "input.value")),
	}
	// Google's kit adds one span for all the calls of a reply.
	if c.id != "" && r.ran[c.id] || c.name == "(merged tools)" {
		return
	}
	r.ran[c.id] = true
	result := answer{text: cmp.Or(s.attribute("gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "output.value"), r.results[c.id])}
	if s.failed {
		result.text, result.failed = cmp.Or(result.text, s.problem), new(true)
	}
	args := string(argsOf(c.args))
	sameTool := func(asked askedCall) bool {
		return asked.name == c.name && (c.id == "" || asked.recordedID == "" || asked.recordedID == c.id)
	}
	if r.settle(result, func(asked askedCall) bool { return sameTool(asked) && asked.args == args }) || r.settle(result, sameTool) {
		return
	}
	r.ask(c)
	r.settle(result, sameTool)
}
