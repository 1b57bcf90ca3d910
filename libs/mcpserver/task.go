package mcpserver

import (
	"fmt"
	"strconv"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/engine"
)

type taskKind string

const (
	kindCall   taskKind = "call"
	kindAsk    taskKind = "ask"
	kindDecide taskKind = "decide"
	kindWork   taskKind = "work"
)

// A task is what the client of a stepped run is to do next.
type task struct {
	Kind   taskKind       `json:"kind" jsonschema:"call, ask, decide or work."`
	Tool   string         `json:"tool,omitempty"`
	Args   map[string]any `json:"args,omitempty"`
	Text   string         `json:"text,omitempty"`
	Schema map[string]any `json:"schema,omitempty"`
}

func taskOf(r *engine.Run) *task {
	switch next := r.Next(); next.Kind {
	case engine.CallTool:
		return &task{Kind: kindCall, Tool: next.Tool, Args: object(next.Args)}
	case engine.AskUser:
		return &task{Kind: kindAsk, Text: next.Question}
	}
	a := r.Assignment()
	if a.Schema == nil {
		return &task{Kind: kindWork, Text: a.Text}
	}
	return &task{Kind: kindDecide, Text: a.Text, Schema: object(a.Schema)}
}

func (k taskKind) directions() string {
	switch k {
	case kindCall:
		return "Make exactly this call, with your own tool for it. Report its whole output as text, and failed if it failed."
	case kindAsk:
		return "Put the text to the user, and report their answer as text. Do not answer it yourself."
	case kindDecide:
		return "Call no tool. Report values that fit the schema."
	}
	return "Make no call yet. Report the calls that you want to make, and each that the rules allow comes back as a task. " +
		"To ask the user, report a call of ask_user with a message; to give up, one of give_up with a reason. When the work is done, report only a text that says what came of it."
}

// A report is what came of a task.
type report struct {
	Run    contracts.RunID `json:"run"`
	Step   int             `json:"step" jsonschema:"The step whose task this reports."`
	Text   *string         `json:"text,omitempty" jsonschema:"The output of a call, the user's answer, or what came of finished work."`
	Failed bool            `json:"failed,omitempty" jsonschema:"The call was made, and failed."`
	Values map[string]any  `json:"values,omitempty" jsonschema:"For a task of the kind decide."`
	Calls  []wish          `json:"calls,omitempty" jsonschema:"For a task of the kind work: the calls that you want to make next."`
	Error  string          `json:"error,omitempty" jsonschema:"Why you cannot do the task at all. The run then leaves its usual course."`
}

// A wish is a call that the client has not made yet.
type wish struct {
	Tool string         `json:"tool"`
	Args map[string]any `json:"args,omitempty"`
}

// outcome reads a report as the outcome of a run's task. It refuses one meant for
// another kind of task, since a call with no output would otherwise count as one that succeeded.
func (in report) outcome(r *engine.Run) (o contracts.StepOutcome, err error) {
	switch kind := taskOf(r).Kind; {
	case in.Error != "":
		o.Error = in.Error
	case kind == kindDecide:
		values, err := contracts.Marshal(in.Values)
		if err == nil {
			err = r.Admits(values)
		}
		return contracts.StepOutcome{Text: string(values)}, err
	case kind == kindWork && len(in.Calls) > 0:
		for i, w := range in.Calls {
			args, err := contracts.Marshal(w.Args)
			if err != nil {
				return o, err
			}
			o.Calls = append(o.Calls, contracts.AgentCall{ID: strconv.Itoa(i), Name: w.Tool, Args: args})
		}
	case in.Text == nil || len(in.Calls) > 0:
		return o, fmt.Errorf("that is no report of a task of the kind %s, which needs a text (%s)", kind, kind.directions())
	default:
		o.Text, o.Failed = *in.Text, in.Failed
	}
	return o, nil
}
