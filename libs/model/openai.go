package model

import (
	"context"
	"strings"
)

// openAI is a model behind the chat completions API.
type openAI struct {
	name     string
	endpoint *endpoint
	terms    terms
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
		m.terms.concede(noTemplateOptions | completionTokens)
	}
	return m, nil
}

func (m *openAI) Complete(ctx context.Context, r *Request) (*Reply, error) {
	return m.terms.negotiate(func(made concessions) (*Reply, error) {
		complete := func(ctx context.Context, r *Request) (*Reply, error) { return m.complete(ctx, r, made) }
		if made.has(emulatedTools) {
			return emulateTools(ctx, complete, r)
		}
		return complete(ctx, explained(r))
	})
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
