package model

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
)

type chatResponse struct {
	Choices []chatChoice `json:"choices"`
	Usage   struct {
		PromptTokens     int64 `json:"prompt_tokens"`
		CompletionTokens int64 `json:"completion_tokens"`
	} `json:"usage"`
}

type chatChoice struct {
	FinishReason string `json:"finish_reason"`
	Message      struct {
		Content          string                     `json:"content"`
		Reasoning        string                     `json:"reasoning"`
		ReasoningContent string                     `json:"reasoning_content"`
		Refusal          string                     `json:"refusal"`
		Calls            []chatCall[jsontext.Value] `json:"tool_calls"`
	} `json:"message"`
}

func (r *chatResponse) reply(request *chatRequest) (*Reply, error) {
	if len(r.Choices) == 0 {
		return nil, errorf(Outage, "the response has no choices")
	}
	choice := &r.Choices[0]
	reply := &Reply{
		Text:  choice.text(),
		Usage: contracts.Usage{InputTokens: r.Usage.PromptTokens, OutputTokens: r.Usage.CompletionTokens},
	}
	for _, call := range choice.Message.Calls {
		reply.Calls = append(reply.Calls, Call{ID: call.ID, Name: call.Function.Name, Args: call.Function.Arguments})
	}

	var failure *Error
	switch read, sent := reply.Usage.InputTokens, request.words(); {
	case read >= smallestWindow && read < sent:
		failure = errorf(Overflow, "the server read %d tokens of a prompt of %d words: raise its context length "+
			"(OLLAMA_CONTEXT_LENGTH for Ollama)", read, sent)
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		failure = errorf(Refused, "the model declined: %s", excerpt(cmp.Or(choice.Message.Refusal, "content filter")))
	case choice.FinishReason == "length" && !isObject(reply.Text):
		failure = errorf(Malformed, "the reply was cut off after %d tokens", reply.Usage.OutputTokens)
	default:
		return reply, nil
	}
	return nil, charge(failure, reply.Usage)
}

// text returns the answer without the reasoning. A grammar can make a model answer where the server expects it to
// think, so reasoning that is one JSON object, beside nothing else, is the answer.
func (c *chatChoice) text() string {
	text := withoutThinking(c.Message.Content)
	reasoning := cmp.Or(c.Message.ReasoningContent, c.Message.Reasoning)
	if text == "" && len(c.Message.Calls) == 0 && isObject(reasoning) {
		return reasoning
	}
	return text
}

// smallestWindow is the fewest tokens that a server cuts a prompt to. A lower count is taken for a missing one.
const smallestWindow = 256

// words is a lower bound on the tokens of the prompt, whatever the tokenizer.
func (r *chatRequest) words() (n int64) {
	for _, message := range r.Messages {
		for range strings.FieldsSeq(message.Content) {
			n++
		}
	}
	return n
}
