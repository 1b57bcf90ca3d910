package modeltest

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/libs/model"
)

// These types are not shared with the client, so that a mistake in one does not hide in the other.

type request struct {
	MaxTokens   int       `json:"max_tokens"`
	Temperature float64   `json:"temperature"`
	Messages    []message `json:"messages"`
	Tools       []struct {
		Function struct {
			Name        string         `json:"name"`
			Description string         `json:"description"`
			Parameters  jsontext.Value `json:"parameters"`
		} `json:"function"`
	} `json:"tools"`
	Format struct {
		JSONSchema struct {
			Schema jsontext.Value `json:"schema"`
		} `json:"json_schema"`
	} `json:"response_format"`
}

type message struct {
	Role    model.Role `json:"role"`
	Content string     `json:"content"`
	Calls   []call     `json:"tool_calls,omitempty"`
	CallID  string     `json:"tool_call_id,omitempty"`
}

type call struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type response struct {
	Choices []choice `json:"choices"`
	Usage   usage    `json:"usage"`
}

type choice struct {
	Message      message `json:"message"`
	FinishReason string  `json:"finish_reason"`
}

type usage struct {
	PromptTokens     int64 `json:"prompt_tokens"`
	CompletionTokens int64 `json:"completion_tokens"`
}

func (r *request) decode() *model.Request {
	decoded := &model.Request{Schema: r.Format.JSONSchema.Schema, MaxTokens: r.MaxTokens, Temperature: r.Temperature}
	for _, tool := range r.Tools {
		f := tool.Function
		decoded.Tools = append(decoded.Tools, model.Tool{Name: f.Name, Description: f.Description, Schema: f.Parameters})
	}
	for _, m := range r.Messages {
		if m.Role == "system" {
			decoded.System = m.Content
			continue
		}
		turn := model.Message{Role: m.Role, Text: m.Content, CallID: m.CallID}
		for _, c := range m.Calls {
			turn.Calls = append(turn.Calls, model.Call{ID: c.ID, Name: c.Function.Name, Args: jsontext.Value(c.Function.Arguments)})
		}
		decoded.Messages = append(decoded.Messages, turn)
	}
	return decoded
}

func encode(reply *model.Reply) response {
	turn := choice{Message: message{Role: model.Assistant, Content: reply.Text}, FinishReason: "stop"}
	for _, c := range reply.Calls {
		turn.Message.Calls = append(turn.Message.Calls, call{c.ID, "function", function{c.Name, string(c.Args)}})
		turn.FinishReason = "tool_calls"
	}
	return response{[]choice{turn}, usage{reply.Usage.InputTokens, reply.Usage.OutputTokens}}
}
