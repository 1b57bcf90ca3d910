package model

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

// openAI is a model behind the chat completions API.
type openAI struct {
	name     string
	endpoint *endpoint
	terms    terms
	// probed is set once we know whether the server would ignore tools.
	probed atomic.Bool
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
		m.probed.Store(true)
	}
	return m, nil
}

func (m *openAI) Complete(ctx context.Context, r *Request) (*Reply, error) {
	if len(r.Tools) > 0 && !m.probed.Load() {
		m.probe(ctx)
	}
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

// probe asks llama.cpp whether the model's chat template can show tools. If not, it drops them from the prompt without
// a word, and the model says that it cannot help. Other servers have no such page.
func (m *openAI) probe(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	page := m.endpoint.url.JoinPath("../../../props")
	page.RawQuery = url.Values{"model": {m.name}}.Encode()
	var props struct {
		Template struct {
			Tools *bool `json:"supports_tools"`
		} `json:"chat_template_caps"`
	}
	err := m.endpoint.do(ctx, http.MethodGet, page, nil, &props)
	if failure, ok := errors.AsType[*Error](err); ctx.Err() != nil || ok && failure.Kind == Outage {
		return // The server may still be starting.
	}
	if props.Template.Tools != nil && !*props.Template.Tools {
		m.terms.concede(emulatedTools)
	}
	m.probed.Store(true)
}
