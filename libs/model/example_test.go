package model_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/libs/model"
)

func ExampleAsk() {
	m, err := model.Open("anthropic/claude-haiku-4-5", os.Getenv)
	if err != nil {
		log.Fatal(err)
	}
	value, usage, err := model.Ask(context.Background(), model.Retrying(m), &model.Request{
		System:   "Say whether the tests passed.",
		Messages: []model.Message{{Role: model.User, Text: "ok  example.com/shop  0.2s"}},
		Schema:   jsontext.Value(`{"type":"object","properties":{"passed":{"type":"boolean"}},"required":["passed"]}`),
	}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(value, usage.OutputTokens)
}
