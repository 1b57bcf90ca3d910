package model

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// emulateTools completes r on a model that knows only text and schemas. Each turn is asked for as one JSON object that
// calls one tool, and earlier turns are shown in the same form. Answering is a tool too: offered as another shape, it is
// what small models always pick.
func emulateTools(ctx context.Context, complete completeFunc, r *Request) (*Reply, error) {
	answer := answerTool(r)
	textual := &Request{System: r.System, Messages: asText(r, answer.Name), Schema: r.Schema, MaxTokens: r.MaxTokens, Temperature: r.Temperature}
	if len(r.Tools) == 0 {
		return complete(ctx, explained(textual))
	}
	tools := append(slices.Clip(r.Tools), answer)
	textual.System, textual.Schema = paragraphs(r.System, toolManual(tools)), callSchema(tools)

	value, usage, err := insist(ctx, complete, textual, func(value jsontext.Value) error {
		if gjson.GetBytes(value, "call.name").Str == "" {
			return fmt.Errorf("it must have the form %s", callForm)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	reply := &Reply{Usage: usage}
	switch name, args := gjson.GetBytes(value, "call.name").Str, gjson.GetBytes(value, "call.arguments"); {
	case name != answer.Name:
		reply.Calls = []Call{{Name: name, Args: jsontext.Value(args.Raw)}}
	case len(r.Schema) > 0:
		reply.Text = args.Raw
	default:
		reply.Text = args.Get("text").Str
	}
	return settle(r, reply)
}

// callForm has the choice one level down, since the vendors want a schema to start with a plain object.
const callForm = `{"call":{"name":"NAME","arguments":{...}}}`

func callText(name string, args jsontext.Value) string {
	return fmt.Sprintf(`{"call":{"name":%s,"arguments":%s}}`, quote(name), args)
}

func answerTool(r *Request) Tool {
	answer := Tool{"answer", "Gives your answer, once you have the results that you need.", r.Schema}
	if len(r.Schema) == 0 {
		answer.Schema = closedObject(`"text":{"type":"string"}`, `"text"`)
	}
	for slices.ContainsFunc(r.Tools, func(tool Tool) bool { return tool.Name == answer.Name }) {
		answer.Name = "final_" + answer.Name
	}
	return answer
}

func toolManual(tools []Tool) string {
	var b strings.Builder
	b.WriteString("You have these tools:\n")
	for _, tool := range tools {
		fmt.Fprintf(&b, "- %s: %s\n  Arguments: %s\n", tool.Name, tool.Description, portable(tool.Schema))
	}
	return b.String() + "\nCall exactly one tool each turn, by replying with this JSON and nothing else: " + callForm
}

// callSchema leaves out the tools' references, which would point into the wrong document.
func callSchema(tools []Tool) jsontext.Value {
	var choices []string
	for _, tool := range tools {
		args := portable(tool.Schema, "$id", "$ref", "$defs", "definitions")
		properties := fmt.Sprintf(`"name":{"type":"string","enum":[%s]},"arguments":%s`, quote(tool.Name), args)
		choices = append(choices, string(closedObject(properties, `"name","arguments"`)))
	}
	return closedObject(`"call":{"anyOf":[`+strings.Join(choices, ",")+"]}", `"call"`)
}

func closedObject(properties, required string) jsontext.Value {
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`, properties, required)
}

// asText returns r's messages without calls or results. Roles alternate, as some chat templates demand.
func asText(r *Request, answerName string) []Message {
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
			say(Assistant, callText(answerName, answerArguments(r, m.Text)))
		case m.Text != "":
			say(m.Role, m.Text)
		}
		for _, call := range m.Calls {
			names[call.ID] = call.Name
			args, _ := arguments(call.Args)
			say(Assistant, callText(call.Name, args))
		}
	}
	return turns
}

func answerArguments(r *Request, text string) jsontext.Value {
	if len(r.Schema) > 0 && isObject(text) {
		return jsontext.Value(text)
	}
	return jsontext.Value(`{"text":` + quote(text) + "}")
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // Invalid UTF-8 is replaced.
	return string(quoted)
}
