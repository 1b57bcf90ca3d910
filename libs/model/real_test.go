package model_test

import (
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/model"
)

func realModel(t *testing.T) model.Model {
	t.Helper()
	name := os.Getenv("SKILLWRIGHT_TEST_MODEL")
	if name == "" {
		t.Skip(`SKILLWRIGHT_TEST_MODEL is not set: run eval "$(scripts/serve-model.sh)"`)
	}
	m, err := model.Open(name, os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	return model.Retrying(m)
}

func TestRealModelFollowsASchema(t *testing.T) {
	value, usage, err := model.Ask(t.Context(), realModel(t), &model.Request{
		System:   "Extract the order from the customer's message.",
		Messages: user("Please send me 3 lamps, in green."),
		Schema: jsontext.Value(`{"type":"object","additionalProperties":false,"required":["quantity","colour"],
			"properties":{"quantity":{"type":"integer"},"colour":{"type":"string","enum":["red","green","blue"]}}}`),
		MaxTokens: 100,
	}, nil)
	if want := `{"quantity":3,"colour":"green"}`; err != nil || string(value) != want {
		t.Errorf("got %s, %v; want %s", value, err, want)
	}
	if usage.InputTokens == 0 || usage.OutputTokens == 0 {
		t.Errorf("usage = %+v", usage)
	}
}

func TestRealModelCallsAToolAndUsesItsResult(t *testing.T) {
	m := realModel(t)
	r := &model.Request{
		System:    "You help the customers of a shop. Look an order up before you answer about it.",
		Messages:  user("Where is my order W42?"),
		Tools:     []model.Tool{lookUp},
		MaxTokens: 100,
	}
	reply := complete(t, m, r)
	if len(reply.Calls) != 1 || reply.Calls[0].Name != lookUp.Name || gjson.GetBytes(reply.Calls[0].Args, "id").Str != "W42" {
		t.Fatalf("got %+v, want a call of %s for W42", reply, lookUp.Name)
	}
	r.Messages = append(r.Messages,
		model.Message{Role: model.Assistant, Text: reply.Text, Calls: reply.Calls},
		model.Message{Role: model.ToolResult, CallID: reply.Calls[0].ID, Text: "Order W42 is in Lisbon."})
	if reply := complete(t, m, r); !strings.Contains(reply.Text, "Lisbon") {
		t.Errorf("got %+v, want an answer from the result", reply)
	}
}
