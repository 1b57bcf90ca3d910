package trace

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
)

// hexisFormat is a trace of HEXIS (arXiv 2609.30123): a header, and then a line for
// each step of a machine (the native form) or for each thing that an agent did (the raw form).
var hexisFormat = format{
	name: "HEXIS",
	recognises: func(rec record) bool {
		hasTask := rec.has("task") || rec.has("task_id")
		return rec.flag("header") || hasTask && (rec.has("verdict") || rec.has("ok") || rec.has("input") || rec.has("task", "input"))
	},
	continues: isHexisStep,
	open:      func() transcript { return new(hexisRuns) },
}

func isHexisStep(rec record) bool { return rec.has("kind") || rec.has("step") && rec.has("action") }

type hexisRuns struct {
	series
	// header waits for a first step: a list of tasks looks like headers without any.
	header *hexisHeader
}

type hexisHeader struct {
	id, input string
	outcome   contracts.Outcome
}

func (h *hexisRuns) add(rec record) error {
	if !isHexisStep(rec) {
		h.header = parseHexisHeader(gjson.ParseBytes(rec.raw()))
		return nil
	}
	if h.header != nil {
		d := h.begin(h.header.id)
		if d.outcome = h.header.outcome; h.header.input != "" {
			d.prompt(h.header.input, "")
		}
		h.header = nil
	}
	line := gjson.ParseBytes(rec.raw())
	s := hexisStep{action: line, args: either(line, "args", "input"), output: line}
	if rec.has("step") && rec.has("action") {
		s = hexisStep{action: line.Get("action"), args: either(line, "action.input", "action"), output: line.Get("output"), native: true}
	}
	if err := s.addTo(h.current()); err != nil {
		return err
	}
	h.current().spend(contracts.Usage{InputTokens: line.Get("meta.prompt_tokens").Int(), OutputTokens: line.Get("meta.completion_tokens").Int()})
	return nil
}

func parseHexisHeader(header gjson.Result) *hexisHeader {
	h := &hexisHeader{id: textOf(either(header, "task.task_id", "task_id")), input: textOf(either(header, "task.input", "input"))}
	// A task is run several times, and in several arms of an experiment.
	for _, name := range [...]string{"arm", "run"} {
		if value := textOf(header.Get(name)); value != "" && h.id != "" {
			h.id += ":" + name + "-" + value
		}
	}
	switch either(header, "verdict", "ok").String() {
	case "accepted", "true":
		h.outcome = contracts.OutcomeSuccess
	case "rejected", "false":
		h.outcome = contracts.OutcomeFailure
	}
	return h
}

// A hexisStep is a line in either form. In the raw one, the line itself is both the action and its output.
type hexisStep struct {
	action, args, output gjson.Result
	native               bool
}

func (s hexisStep) addTo(d *draft) error {
	switch kind := s.action.Get("kind").Str; kind {
	case "tool":
		c := call{id: d.nextID(), name: textOf(s.action.Get("name")), args: jsontext.Value(either(s.action, "args", "input").Raw)}
		if !d.call(c) {
			return errors.New("a tool step has no name")
		}
		d.answer(s.answer(c.id))
	case "model":
		d.say(s.said("text", "reply"))
	case "user":
		d.say(textOf(s.args.Get("prompt")))
		d.user(cmp.Or(textOf(s.args.Get("answer")), s.said("answer", "text")))
	case "judge", "end":
		// These are the machine's own moves, which neither a user nor a tool sees.
	default:
		return fmt.Errorf("the step has the kind %.20q; expected tool, model, judge, user or end", kind)
	}
	return nil
}

// said returns the first of some members of the output. A machine's step that has none of them wrote variables, which are kept whole.
func (s hexisStep) said(names ...string) string {
	if text := either(s.output, names...); text.Exists() || !s.native {
		return textOf(text)
	}
	return textOf(s.output)
}

func (s hexisStep) answer(id string) answer {
	a := answer{id: id, text: s.said("stdout", "output", "stderr")}
	if stderr := textOf(s.output.Get("stderr")); stderr != "" && stderr != a.text {
		a.text = strings.TrimPrefix(strings.TrimSuffix(a.text, "\n")+"\n"+stderr, "\n")
	}
	if status := s.output.Get("returncode"); status.Type == gjson.Number {
		a.failed = new(status.Int() != 0)
	} else if ok := s.output.Get("ok"); ok.IsBool() {
		a.failed = new(!ok.Bool())
	}
	return a
}
