package trace

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
)

// chatFormat is {"id", "messages", "reward"} with OpenAI chat messages, or a bare list of such messages.
var chatFormat = format{
	name: "OpenAI chat",
	recognises: func(rec record) bool {
		if rec.kind() == '[' {
			return rec.first().has("role")
		}
		// Other formats have "messages" too, but no id, reward or roles.
		return rec.has("messages") && (rec.has("id") || rec.has("reward") || rec.get("messages").first().has("role"))
	},
	convert: convertChat,
}

func isMessage(v jsontext.Value) bool {
	return gjson.GetBytes(v, "role").Exists() && !gjson.GetBytes(v, "messages").Exists()
}

func convertChat(rec record, names *namer) (*contracts.Trace, error) {
	var run struct {
		ID       label      `json:"id"`
		Messages []message  `json:"messages"`
		Reward   reward     `json:"reward"`
		Usage    tokenCount `json:"usage"`
	}
	var into any = &run
	if rec.kind() == '[' {
		into = &run.Messages
	}
	if err := rec.unmarshal(into); err != nil {
		return nil, err
	}
	if len(run.Messages) == 0 {
		return nil, errors.New("the run has no messages")
	}
	t, err := chatTrace(run.Messages, run.Reward)
	if err != nil {
		return nil, err
	}
	t.Usage = cmp.Or(run.Usage.usage(), t.Usage)
	if t.ID = string(run.ID); t.ID == "" {
		t.ID = names.byPosition(rec)
	}
	return t, nil
}

// A message is an OpenAI chat message, with the members that tau2-bench adds.
type message struct {
	Role         string     `json:"role"`
	Content      content    `json:"content"`
	Refusal      string     `json:"refusal"`
	ToolCalls    []toolCall `json:"tool_calls"`
	FunctionCall *function  `json:"function_call"`
	Usage        tokenCount `json:"usage"`
	// A result has these.
	ToolCallID label          `json:"tool_call_id"`
	ID         label          `json:"id"`
	Name       string         `json:"name"`
	Error      jsontext.Value `json:"error"`
	IsError    *bool          `json:"is_error"`
	Requestor  string         `json:"requestor"`
}

// A toolCall has its name and arguments in Function or, in tau2-bench, beside the id.
type toolCall struct {
	ID        label          `json:"id"`
	Function  *function      `json:"function"`
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
}

type function struct {
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
}

// chatTrace makes a trace, as yet without an id, of one run's messages.
func chatTrace(messages []message, r reward) (*contracts.Trace, error) {
	c := conversation{events: make([]contracts.Event, 0, len(messages))}
	usage, err := c.addChat(messages)
	return &contracts.Trace{Outcome: r.outcome(), Events: c.events, Usage: usage}, err
}

// addChat adds the events of some messages, and returns what the agent spent on them.
func (c *conversation) addChat(messages []message) (spent contracts.Usage, err error) {
	for i := range messages {
		switch m := &messages[i]; m.Role {
		case "system", "developer":
		case "user":
			answers := m.Content.answers()
			for _, a := range answers {
				c.finish(a)
			}
			// Only tool calls are in a message by which a simulated user works their own device.
			if text := m.Content.message(); text != "" || len(answers)+len(m.ToolCalls) == 0 {
				c.user(text)
			}
		case "assistant":
			calls := m.calls()
			for _, call := range calls {
				if call.name == "" {
					return spent, fmt.Errorf("message %d has a tool call without a name", i)
				}
			}
			c.assistant(cmp.Or(m.Content.message(), m.Refusal), calls)
			// A simulated user has usage too, but that is not what the agent cost.
			spent = spent.Plus(m.Usage.usage())
		case "tool", "function":
			if m.Requestor != "user" {
				c.finish(m.answer())
			}
		default:
			return spent, fmt.Errorf("message %d has the role %.20q; expected system, developer, user, assistant, tool or function", i, m.Role)
		}
	}
	return spent, nil
}

func (m *message) calls() []call {
	calls := m.Content.calls()
	for _, c := range m.ToolCalls {
		f := cmp.Or(c.Function, &function{Name: c.Name, Arguments: c.Arguments})
		calls = append(calls, call{id: string(c.ID), name: f.Name, args: f.Arguments})
	}
	if f := m.FunctionCall; f != nil && len(calls) == 0 {
		calls = append(calls, call{name: f.Name, args: f.Arguments})
	}
	return calls
}

func (m *message) answer() answer {
	a := answer{id: string(cmp.Or(m.ToolCallID, m.ID)), name: m.Name, text: m.Content.text(), failed: m.IsError}
	switch kind := m.Error.Kind(); kind {
	case 't', 'f':
		a.failed = new(kind == 't')
	case '"':
		if reason := unquote(m.Error); reason != "" {
			a.text, a.failed = cmp.Or(a.text, reason), new(true)
		}
	}
	return a
}
