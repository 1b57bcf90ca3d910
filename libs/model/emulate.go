package model

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// emulateTools completes r on a model that knows only text and schemas. Each turn is asked for as one JSON object that
// either calls a tool or answers, and earlier turns are shown in the same form.
func emulateTools(ctx context.Context, complete completeFunc, r *Request) (*Reply, error) {
	textual := &Request{System: r.System, Messages: asText(r), Schema: r.Schema, MaxTokens: r.MaxTokens}
	if len(r.Tools) == 0 {
		return complete(ctx, explained(textual))
	}
	textual.System, textual.Schema = paragraphs(r.System, toolManual(r)), actionSchema(r)

	reply := new(Reply)
	_, usage, err := insist(ctx, complete, textual, func(value jsontext.Value) error {
		action := gjson.GetBytes(value, "action")
		switch tool, answer := action.Get("tool"), action.Get("answer"); {
		case tool.Str != "":
			reply.Calls = []Call{{Name: tool.Str, Args: jsontext.Value(action.Get("arguments").Raw)}}
		case answer.String() != "":
			reply.Text = answer.String()
		default:
			return errors.New(`"action" must hold "tool" and "arguments", or "answer"`)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	reply.Usage = usage
	return settle(r, reply)
}

func callAction(name, args string) string {
	return fmt.Sprintf(`{"action":{"tool":%s,"arguments":%s}}`, name, args)
}

func answerAction(answer string) string { return fmt.Sprintf(`{"action":{"answer":%s}}`, answer) }

func toolManual(r *Request) string {
	var b strings.Builder
	b.WriteString("You have these tools:\n")
	for _, tool := range r.Tools {
		fmt.Fprintf(&b, "- %s: %s\n  Arguments: %s\n", tool.Name, tool.Description, portable(tool.Schema))
	}
	fmt.Fprintf(&b, "\nReply with one JSON object and nothing else.\nTo call a tool and get its result: %s\n"+
		"To answer, once you need no more results: %s", callAction(`"NAME"`, "{...}"), answerAction("ANSWER"))
	if len(r.Schema) == 0 {
		return b.String() + ", where ANSWER is a string."
	}
	return b.String() + ", where ANSWER is valid for this JSON Schema:\n" + string(portable(r.Schema))
}

// actionSchema puts the choice one level down, since the vendors want an object at the top. References are dropped:
// they would point into the wrong document.
func actionSchema(r *Request) jsontext.Value {
	nested := func(schema jsontext.Value) jsontext.Value {
		return portable(schema, "$id", "$ref", "$defs", "definitions")
	}
	const object = `{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`
	var choices []string
	for _, tool := range r.Tools {
		properties := fmt.Sprintf(`"tool":{"type":"string","enum":[%s]},"arguments":%s`, quote(tool.Name), nested(tool.Schema))
		choices = append(choices, fmt.Sprintf(object, properties, `"tool","arguments"`))
	}
	answer := `{"type":"string"}`
	if len(r.Schema) > 0 {
		answer = string(nested(r.Schema))
	}
	choices = append(choices, fmt.Sprintf(object, `"answer":`+answer, `"answer"`))
	return fmt.Appendf(nil, object, `"action":{"anyOf":[`+strings.Join(choices, ",")+"]}", `"action"`)
}

// asText returns r's messages without calls or results. Roles alternate, as some chat templates demand.
func asText(r *Request) []Message {
	var turns []Message
	say := func(role Role, text string) {
		if last := len(turns) - 1; last >= 0 && turns[last].Role == role {
			turns[last].Text += "\n\n" + text
		} else {
			turns = append(turns, Message{Role: role, Text: text})
		}
	}
	names := make(map[string]string)
	for _, m := range r.Messages {
		switch {
		case m.Role == ToolResult:
			say(User, fmt.Sprintf("Result of %s:\n%s", names[m.CallID], m.Text))
		case m.Role == Assistant && len(m.Calls) == 0 && len(r.Tools) > 0:
			say(Assistant, answerAction(answerOf(r, m.Text)))
		case m.Text != "":
			say(m.Role, m.Text)
		}
		for _, call := range m.Calls {
			names[call.ID] = call.Name
			args, _ := arguments(call.Args)
			say(Assistant, callAction(quote(call.Name), string(args)))
		}
	}
	return turns
}

func answerOf(r *Request, text string) string {
	if len(r.Schema) > 0 && isObject(text) {
		return text
	}
	return quote(text)
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // Invalid UTF-8 is replaced.
	return string(quoted)
}
