package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
)

const maxRepairs = 2

// Ask returns a compact JSON object that is valid for r.Schema and passes check, which may be nil. A model whose reply
// is not is told why and asked again, twice at most, and then the error is [Malformed]. So check's errors should be
// written for the model. The usage covers every try, also on error.
func Ask(ctx context.Context, m Model, r *Request, check func(jsontext.Value) error) (jsontext.Value, contracts.Usage, error) {
	schema, err := contracts.ParseSchema(r.Schema)
	if err != nil {
		return nil, contracts.Usage{}, errorf(Refused, "the reply's schema is invalid: %v", err)
	}
	return insist(ctx, m.Complete, r, func(value jsontext.Value) error {
		var decoded any
		if err := json.Unmarshal(value, &decoded); err != nil {
			return err
		}
		if err := schema.Check(decoded); err != nil || check == nil {
			return err
		}
		return check(value)
	})
}

type completeFunc func(context.Context, *Request) (*Reply, error)

// insist asks until the reply holds a JSON object that passes check.
func insist(ctx context.Context, complete completeFunc, r *Request, check func(jsontext.Value) error) (jsontext.Value, contracts.Usage, error) {
	var spent contracts.Usage
	conversation := *r
	for repairs := 0; ; repairs++ {
		reply, err := complete(ctx, &conversation)
		if err != nil {
			err = charge(err, spent)
			if failure, ok := errors.AsType[*Error](err); ok {
				spent = failure.Usage
			}
			return nil, spent, err
		}
		spent = spent.Plus(reply.Usage)

		value, err := findObject(reply.Text)
		if err == nil {
			err = check(value)
		}
		if err == nil {
			return value, spent, nil
		}
		if repairs == maxRepairs {
			return nil, spent, charge(errorf(Malformed, "still invalid after %d repairs: %v", repairs, err), spent)
		}
		conversation.Messages = slices.Concat(conversation.Messages, repair(reply.Text, err))
	}
}

// repair returns the turns that show a model its mistake.
func repair(text string, problem error) []Message {
	correction := Message{Role: User, Text: fmt.Sprintf("That reply is not valid: %v\nReply with the corrected JSON object only.", problem)}
	if text == "" {
		return []Message{correction}
	}
	return []Message{{Role: Assistant, Text: text}, correction}
}

// findObject returns the last JSON object in text. A model that is not constrained adds prose and code fences, and
// puts drafts before its answer. An object inside a broken one is a fragment, and does not count.
func findObject(text string) (jsontext.Value, error) {
	var found jsontext.Value
	problem := errors.New("it holds no JSON object")
	for start := strings.IndexByte(text, '{'); start >= 0; start = strings.IndexByte(text, '{') {
		text = text[start:]
		value, err := jsontext.NewDecoder(strings.NewReader(text)).ReadValue()
		length := len(value)
		if err == nil {
			found = value
		} else if length = bracedLength(text); strings.HasPrefix(strings.TrimSpace(text[1:]), `"`) {
			found, problem = nil, fmt.Errorf("its JSON is broken or cut off: %w", err)
		}
		text = text[length:]
	}
	if found == nil {
		return nil, problem
	}
	err := found.Compact()
	return found, err
}

// bracedLength returns how much of text its opening brace encloses: all of it, if the brace is never closed.
func bracedLength(text string) int {
	depth := 0
	for i, c := range text {
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
