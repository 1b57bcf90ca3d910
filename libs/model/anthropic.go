package model

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
)

// anthropic is a model behind the messages API.
type anthropic struct {
	name     string
	endpoint *endpoint
	terms    terms
}

func newAnthropic(name string, getenv func(string) string) (Model, error) {
	endpoint, err := newEndpoint(getenv, "ANTHROPIC", "https://api.anthropic.com", "v1/messages")
	if err != nil {
		return nil, err
	}
	endpoint.header.Set("Anthropic-Version", "2023-06-01")
	if endpoint.key != "" {
		endpoint.header.Set("X-Api-Key", endpoint.key)
	}
	return &anthropic{name: name, endpoint: endpoint}, nil
}

func (m *anthropic) Complete(ctx context.Context, r *Request) (*Reply, error) {
	return m.terms.negotiate(func(made concessions) (*Reply, error) {
		var response messagesResponse
		if err := m.endpoint.post(ctx, newMessagesRequest(m.name, r, made), &response); err != nil {
			return nil, err
		}
		reply, err := response.reply()
		if err != nil {
			return nil, err
		}
		return settle(r, reply)
	})
}

type messagesResponse struct {
	StopReason string `json:"stop_reason"`
	Content    []struct {
		Type  string         `json:"type"`
		Text  string         `json:"text"`
		ID    string         `json:"id"`
		Name  string         `json:"name"`
		Input jsontext.Value `json:"input"`
	} `json:"content"`
	Usage anthropicUsage `json:"usage"`
}

// anthropicUsage counts cached input apart from the rest.
type anthropicUsage struct {
	Input        int64 `json:"input_tokens"`
	CacheWritten int64 `json:"cache_creation_input_tokens"`
	CacheRead    int64 `json:"cache_read_input_tokens"`
	Output       int64 `json:"output_tokens"`
}

func (u anthropicUsage) total() contracts.Usage {
	return contracts.Usage{InputTokens: u.Input + u.CacheWritten + u.CacheRead, OutputTokens: u.Output}
}

func (r *messagesResponse) reply() (*Reply, error) {
	reply := &Reply{Usage: r.Usage.total()}
	switch r.StopReason {
	case "max_tokens":
		return nil, charge(errorf(Malformed, "the reply was cut off after %d tokens", r.Usage.Output), reply.Usage)
	case "model_context_window_exceeded":
		return nil, charge(errorf(Overflow, "the reply ran past the context window"), reply.Usage)
	case "refusal":
		return nil, charge(errorf(Refused, "the model declined"), reply.Usage)
	}
	var text strings.Builder
	for _, block := range r.Content {
		switch {
		case block.Type == "text":
			text.WriteString(block.Text)
		case block.Type == "tool_use" && block.Name == replyTool:
			reply.Text = string(block.Input)
		case block.Type == "tool_use":
			reply.Calls = append(reply.Calls, Call{ID: block.ID, Name: block.Name, Args: block.Input})
		}
	}
	if reply.Text == "" {
		reply.Text = text.String()
	}
	return reply, nil
}
