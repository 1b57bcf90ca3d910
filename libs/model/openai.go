package model

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
)

// openAI is a model behind the chat completions API.
type openAI struct {
	name     string
	endpoint *endpoint
	// learned holds the concessions that the server needs for every request.
	learned atomic.Uint32
}

func newOpenAI(name string, getenv func(string) string) (Model, error) {
	endpoint, err := newEndpoint(getenv, "OPENAI", "https://api.openai.com/v1", "chat/completions")
	if err != nil {
		return nil, err
	}
	if endpoint.key != "" {
		endpoint.header.Set("Authorization", "Bearer "+endpoint.key)
	}
	m := &openAI{name: name, endpoint: endpoint}
	if strings.HasSuffix(endpoint.url.Hostname(), ".openai.com") {
		m.learned.Store(uint32(noTemplateOptions | completionTokens))
	}
	return m, nil
}

// Complete asks for all that we want, and gives up what the server objects to.
func (m *openAI) Complete(ctx context.Context, r *Request) (*Reply, error) {
	made := concessions(m.learned.Load())
	for {
		reply, err := m.complete(ctx, r, made)
		if err == nil {
			m.learned.Or(uint32(made &^ (plainSchema | noSchema)))
			return reply, nil
		}
		failure, ok := errors.AsType[*Error](err)
		if !ok {
			return nil, err
		}
		more := made.after(failure)
		if more == made {
			return nil, err
		}
		made = more
	}
}

func (m *openAI) complete(ctx context.Context, r *Request, made concessions) (*Reply, error) {
	request := newChatRequest(m.name, r, made)
	var response chatResponse
	if err := m.endpoint.post(ctx, request, &response); err != nil {
		return nil, err
	}
	reply, err := response.reply(request)
	if err != nil {
		return nil, err
	}
	return settle(r, reply)
}
