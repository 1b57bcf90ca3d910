package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// replyTool is the tool whose arguments are a reply to a request with a schema. Unlike Anthropic's structured outputs,
// a tool takes any schema, on every model.
const replyTool = "skillwright_reply"

type messagesRequest struct {
	Model       string          `json:"model"`
	MaxTokens   int             `json:"max_tokens"`
	Temperature *float64        `json:"temperature,omitzero"`
	ToolChoice  typed           `json:"tool_choice,omitzero"`
	Tools       []anthropicTool `json:"tools,omitempty"`
	System      []block         `json:"system,omitempty"`
	Messages    []turn          `json:"messages"`
}

type typed struct {
	Type string `json:"type"`
}

type anthropicTool struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitempty"`
	Schema      jsontext.Value `json:"input_schema"`
	Cache       typed          `json:"cache_control,omitzero"`
}

type turn struct {
	Role    Role    `json:"role"`
	Content []block `json:"content"`
}

// A block is text, a tool_use or a tool_result.
type block struct {
	Type    string         `json:"type"`
	Text    string         `json:"text,omitempty"`
	ID      string         `json:"id,omitempty"`
	Name    string         `json:"name,omitempty"`
	Input   jsontext.Value `json:"input,omitzero"`
	CallID  string         `json:"tool_use_id,omitempty"`
	Content string         `json:"content,omitempty"`
	Cache   typed          `json:"cache_control,omitzero"`
}

func newMessagesRequest(name string, r *Request, made concessions) *messagesRequest {
	request := &messagesRequest{Model: name, MaxTokens: cmp.Or(r.MaxTokens, defaultMaxTokens)}
	if !made.has(noTemperature) {
		request.Temperature = new(r.Temperature)
	}
	tools := r.Tools
	if len(r.Schema) > 0 {
		tools = append(slices.Clip(tools), Tool{replyTool, "Gives your answer. Always answer by calling this.", r.Schema})
		if !made.has(noToolChoice) {
			request.ToolChoice = typed{"any"}
		}
	}
	for _, tool := range tools {
		request.Tools = append(request.Tools, anthropicTool{Name: tool.Name, Description: tool.Description, Schema: portable(tool.Schema)})
	}
	request.System = textBlocks(r.System)
	for _, message := range r.Messages {
		request.add(message)
	}
	request.markCache(len(r.Tools) > 0)
	return request
}

// add appends m, in the last turn if that has the same role: the results of parallel calls must come in one.
func (r *messagesRequest) add(m Message) {
	role, blocks := m.Role, textBlocks(m.Text)
	if role == ToolResult {
		role, blocks = User, []block{{Type: "tool_result", CallID: m.CallID, Content: m.Text}}
	}
	for _, call := range m.Calls {
		args, _ := arguments(call.Args)
		blocks = append(blocks, block{Type: "tool_use", ID: call.ID, Name: call.Name, Input: args})
	}
	if last := len(r.Messages) - 1; last >= 0 && r.Messages[last].Role == role {
		r.Messages[last].Content = append(r.Messages[last].Content, blocks...)
	} else if len(blocks) > 0 {
		r.Messages = append(r.Messages, turn{role, blocks})
	}
}

// textBlocks leaves out blank text, which the API refuses.
func textBlocks(text string) []block {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return []block{{Type: "text", Text: text}}
}

// markCache marks the end of the tools and the system prompt, which every run of a state shares. Writing to the cache
// costs extra, so the conversation is marked only if it is likely to be continued.
func (r *messagesRequest) markCache(continued bool) {
	mark := typed{"ephemeral"}
	if len(r.System) > 0 {
		r.System[0].Cache = mark
	} else if len(r.Tools) > 0 {
		r.Tools[len(r.Tools)-1].Cache = mark
	}
	if continued && len(r.Messages) > 0 {
		blocks := r.Messages[len(r.Messages)-1].Content
		blocks[len(blocks)-1].Cache = mark
	}
}
