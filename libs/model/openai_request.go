package model

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// A chatRequest has no tool_choice, n or stream, which not every server honours.
type chatRequest struct {
	Model               string           `json:"model"`
	Temperature         *float64         `json:"temperature,omitzero"`
	MaxTokens           int              `json:"max_tokens,omitzero"`
	MaxCompletionTokens int              `json:"max_completion_tokens,omitzero"`
	TemplateOptions     *templateOptions `json:"chat_template_kwargs,omitzero"`
	Format              *responseFormat  `json:"response_format,omitzero"`
	Tools               []chatTool       `json:"tools,omitempty"`
	Messages            []chatMessage    `json:"messages"`
}

type templateOptions struct {
	EnableThinking bool `json:"enable_thinking"`
}

type responseFormat struct {
	Type       string      `json:"type"`
	JSONSchema namedSchema `json:"json_schema"`
}

type namedSchema struct {
	Name   string         `json:"name"`
	Strict bool           `json:"strict"`
	Schema jsontext.Value `json:"schema"`
}

type chatTool struct {
	Type     string       `json:"type"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitempty"`
	Parameters  jsontext.Value `json:"parameters"`
}

type chatMessage struct {
	Role    Role               `json:"role"`
	Content string             `json:"content"`
	Calls   []chatCall[string] `json:"tool_calls,omitempty"`
	CallID  string             `json:"tool_call_id,omitempty"`
}

// A chatCall has its arguments as a string when we send it, and as any JSON when we receive it.
type chatCall[Args string | jsontext.Value] struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments Args   `json:"arguments"`
	} `json:"function"`
}

func newChatRequest(name string, r *Request, made concessions) *chatRequest {
	request := &chatRequest{Model: name}
	if limit := cmp.Or(r.MaxTokens, defaultMaxTokens); made.has(completionTokens) {
		request.MaxCompletionTokens = limit
	} else {
		request.MaxTokens = limit
	}
	if !made.has(noTemperature) {
		request.Temperature = new(r.Temperature)
	}
	if !made.has(noTemplateOptions) {
		request.TemplateOptions = &templateOptions{EnableThinking: false}
	}

	send := func(schema jsontext.Value) jsontext.Value { return portable(schema) }
	if made.has(plainSchema) {
		send = plain
	}
	for _, tool := range r.Tools {
		request.Tools = append(request.Tools, chatTool{"function", chatFunction{tool.Name, tool.Description, send(tool.Schema)}})
	}
	// A grammar would keep the model from calling the tools.
	if len(r.Schema) > 0 && len(r.Tools) == 0 && !made.has(noSchema) {
		schema := send(r.Schema)
		request.Format = &responseFormat{"json_schema", namedSchema{"reply", strict(gjson.ParseBytes(schema)), schema}}
	}

	if r.System != "" {
		request.Messages = append(request.Messages, chatMessage{Role: "system", Content: r.System})
	}
	for _, message := range r.Messages {
		request.Messages = append(request.Messages, newChatMessage(message))
	}
	return request
}

func newChatMessage(m Message) chatMessage {
	message := chatMessage{Role: m.Role, Content: m.Text, CallID: m.CallID}
	for _, c := range m.Calls {
		// Servers parse the history again, so broken arguments would fail every later request.
		args, _ := arguments(c.Args)
		call := chatCall[string]{ID: c.ID, Type: "function"}
		call.Function.Name, call.Function.Arguments = c.Name, string(args)
		message.Calls = append(message.Calls, call)
	}
	return message
}
