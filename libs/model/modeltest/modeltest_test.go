package modeltest_test

import (
	"errors"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/model/modeltest"
)

func scripted(t *testing.T, answer func(*model.Request) (*model.Reply, error)) model.Model {
	t.Helper()
	env := map[string]string{"OPENAI_BASE_URL": modeltest.Serve(t, answer)}
	m, err := model.Open("openai/scripted", func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestRequestsAndRepliesArriveUnchanged(t *testing.T) {
	request := &model.Request{
		System: "Help.",
		Messages: []model.Message{
			{Role: model.User, Text: "List it."},
			{Role: model.Assistant, Calls: []model.Call{{ID: "a", Name: "list", Args: jsontext.Value(`{}`)}}},
			{Role: model.ToolResult, CallID: "a", Text: "src"},
		},
		Tools:     []model.Tool{{Name: "list", Description: "Lists.", Schema: jsontext.Value(`{"type":"object","required":[]}`)}},
		MaxTokens: 9,
	}
	want := &model.Reply{
		Text:  "Deeper.",
		Calls: []model.Call{{ID: "b", Name: "list", Args: jsontext.Value(`{"path":"src"}`)}},
		Usage: contracts.Usage{InputTokens: 5, OutputTokens: 3},
	}
	got, err := scripted(t, func(r *model.Request) (*model.Reply, error) {
		if diff := cmp.Diff(request, r); diff != "" {
			t.Error(diff)
		}
		return want, nil
	}).Complete(t.Context(), request)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestErrorsKeepTheirKind(t *testing.T) {
	for _, want := range []*model.Error{
		{Kind: model.Outage},
		{Kind: model.RateLimited, RetryAfter: time.Second},
		{Kind: model.Refused},
		{Kind: model.Overflow},
		{Kind: model.Malformed},
	} {
		_, err := scripted(t, func(*model.Request) (*model.Reply, error) { return nil, want }).Complete(t.Context(), &model.Request{})
		if got, ok := errors.AsType[*model.Error](err); !ok || got.Kind != want.Kind || got.RetryAfter != want.RetryAfter {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
