package guardrail

import (
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
	"go.starlark.net/starlark"

	"github.com/skillwright/skillwright/libs/excerpt"
	"github.com/skillwright/skillwright/libs/script"
)

// A view is a moment as Starlark sees it. What one guardrail has had computed, the next gets for nothing; all of it is frozen.
type view struct {
	Moment
	ctx, action object
	answers     map[question]starlark.Value
}

// A question is an attribute, or a call of a method.
type question struct {
	name string
	args [2]string
}

func newView(m Moment) *view {
	v := &view{Moment: m, answers: map[question]starlark.Value{}}
	v.ctx, v.action = object{"ctx", v.ofContext}, object{"action", v.ofAction}
	return v
}

func (v *view) remember(q question, compute func() starlark.Value) starlark.Value {
	answer, known := v.answers[q]
	if !known {
		answer = compute()
		answer.Freeze()
		v.answers[q] = answer
	}
	return answer
}

func (v *view) ofAction(name string) starlark.Value {
	once := func(compute func() starlark.Value) starlark.Value { return v.remember(question{name: name}, compute) }
	switch a := v.Action; name {
	case "tool":
		return starlark.String(a.Tool)
	case "op":
		return starlark.String(a.Op)
	case "ops":
		return once(func() starlark.Value { return listOf(a.Ops) })
	case "args":
		return once(func() starlark.Value { return valueOf(a.arguments()) })
	case "text":
		return starlark.String(a.Text)
	case "final":
		return starlark.Bool(a.Final())
	case "reads":
		return starlark.Bool(a.Reads)
	case "writes":
		return starlark.Bool(a.Writes)
	case "checks":
		return starlark.Bool(a.Checks)
	case "asks":
		return once(func() starlark.Value { return starlark.Bool(a.Asks()) })
	case "repeats":
		return once(func() starlark.Value { return starlark.MakeInt(v.Context.Repeats(a)) })
	case "retries":
		return once(func() starlark.Value { return starlark.MakeInt(v.Context.Retries(a)) })
	}
	return nil
}

func (v *view) ofContext(name string) starlark.Value {
	switch c := v.Context; name {
	case "step":
		return starlark.MakeInt(c.Step)
	case "turn":
		return starlark.MakeInt(c.Turn)
	case "reads":
		return starlark.MakeInt(c.Reads)
	case "writes":
		return starlark.MakeInt(c.Writes)
	case "failures":
		return starlark.MakeInt(c.Failures)
	case "failing":
		return starlark.MakeInt(c.Failing)
	case "stale":
		return starlark.MakeInt(c.Stale)
	case "request":
		return starlark.String(c.Request)
	case "user":
		return starlark.String(c.User)
	case "said":
		return starlark.String(c.Said)
	case "phase":
		return starlark.String(c.Phase)
	case "check":
		return starlark.String(c.Check)
	case "confirmed":
		return starlark.Bool(c.Confirmed())
	case "last":
		return v.glimpse(len(c.Calls) - 1)
	case "recent":
		return v.remember(question{name: name}, func() starlark.Value {
			var calls starlark.Tuple
			for i := max(0, len(c.Calls)-maxRecent); i < len(c.Calls); i++ {
				calls = append(calls, v.glimpse(i))
			}
			return starlark.NewList(calls)
		})
	}
	if m, ok := methodNamed(name); ok {
		return v.remember(question{name: name + "()"}, func() starlark.Value { return v.bind(name, m) })
	}
	return nil
}

// glimpse returns a kept call as a dict, which is empty if there is no such call.
func (v *view) glimpse(i int) starlark.Value {
	return v.remember(question{name: "last", args: [2]string{fmt.Sprint(i)}}, func() starlark.Value {
		if i < 0 {
			return new(starlark.Dict)
		}
		call := &v.Context.Calls[i]
		return dictOf(
			field{"op", starlark.String(call.Op)}, field{"args", valueOf(gjson.Parse(call.Args))},
			field{"text", starlark.String(excerpt.Ends(call.Result, maxGlimpse))}, field{"ok", starlark.Bool(call.OK)}, field{"writes", starlark.Bool(call.Writes)},
		)
	})
}

// A method is one of ctx. It takes from least to most arguments, each as a text, and costs some steps of Starlark's.
type method struct {
	least, most int
	steps       uint64
	answer      func(c *Context, first, second string) starlark.Value
}

// The steps that it costs to look at each kept call, and into each kept result.
const (
	callSteps   = 100
	resultSteps = 2000
)

func methodNamed(name string) (m method, ok bool) {
	m = method{least: 1, most: 1}
	switch name {
	case "count":
		m.answer = func(c *Context, op, _ string) starlark.Value { return starlark.MakeInt(c.Count(op)) }
	case "failed":
		m.answer = func(c *Context, op, _ string) starlark.Value { return starlark.MakeInt(c.Failed(op)) }
	case "count_on":
		m.least, m.most, m.steps = 2, 2, callSteps
		m.answer = func(c *Context, op, key string) starlark.Value { return starlark.MakeInt(c.CountOn(op, key)) }
	case "written":
		m.steps = callSteps
		m.answer = func(c *Context, key, _ string) starlark.Value { return starlark.MakeInt(c.Written(key)) }
	case "seen":
		m.answer = func(c *Context, value, _ string) starlark.Value { return starlark.Bool(c.Seen(value)) }
	case "told":
		m.answer = func(c *Context, value, _ string) starlark.Value { return starlark.Bool(c.Told(value)) }
	case "ungrounded":
		m.answer = func(c *Context, text, _ string) starlark.Value { return listOf(c.Ungrounded(text)) }
	case "record":
		m.steps = resultSteps
		m.answer = func(c *Context, id, _ string) starlark.Value { return valueOf(c.Record(id)) }
	case "result":
		m.most, m.steps = 2, resultSteps
		m.answer = func(c *Context, op, key string) starlark.Value {
			if call := c.Latest(op, key); call != nil {
				return valueOf(call.Record())
			}
			return new(starlark.Dict)
		}
	}
	return m, m.answer != nil
}

func (v *view) bind(name string, m method) *starlark.Builtin {
	return starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (_ starlark.Value, err error) {
		if len(args) < m.least || len(args) > m.most || len(named) > 0 {
			return nil, fmt.Errorf("ctx.%s: got %d arguments by position and %d by name, want %d by position", name, len(args), len(named), m.most)
		}
		q := question{name: name}
		for i, arg := range args {
			if q.args[i], err = textOf(arg); err != nil {
				return nil, fmt.Errorf("ctx.%s: %w", name, err)
			}
		}
		// An answer that is known costs the same, or what one guardrail may do would depend on the others.
		thread.Steps += m.steps
		return v.remember(q, func() starlark.Value { return m.answer(v.Context, q.args[0], q.args[1]) }), nil
	})
}

// textOf returns a string as it is, None as "", and any other value as JSON.
func textOf(v starlark.Value) (string, error) {
	if text, ok := v.(starlark.String); ok || v == starlark.None {
		return string(text), nil
	}
	data, err := script.ToJSON(v)
	return string(data), err
}

// valueOf converts JSON. What is missing, or has been cut short, is an empty dict.
func valueOf(json gjson.Result) starlark.Value {
	if v, err := script.FromJSON([]byte(json.Raw)); err == nil {
		return v
	}
	return new(starlark.Dict)
}

func listOf(texts []string) *starlark.List {
	items := make([]starlark.Value, len(texts))
	for i, text := range texts {
		items[i] = starlark.String(text)
	}
	return starlark.NewList(items)
}

type field struct {
	name  starlark.String
	value starlark.Value
}

func dictOf(fields ...field) *starlark.Dict {
	dict := starlark.NewDict(len(fields))
	for _, f := range fields {
		_ = dict.SetKey(f.name, f.value) // The dict is new, and a string can be hashed.
	}
	return dict
}

// An object is a Starlark value that has attributes, and nothing else.
type object struct {
	name string
	attr func(name string) starlark.Value
}

func (o *object) String() string                           { return "<" + o.name + ">" }
func (o *object) Type() string                             { return o.name }
func (o *object) Freeze()                                  {}
func (o *object) Truth() starlark.Bool                     { return true }
func (o *object) Hash() (uint32, error)                    { return 0, errors.New("unhashable type: " + o.name) }
func (o *object) Attr(name string) (starlark.Value, error) { return o.attr(name), nil }
func (o *object) AttrNames() []string                      { return nil }
