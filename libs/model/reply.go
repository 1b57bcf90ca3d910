package model

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// settle makes a provider's reply to r keep the promises of [Model] and [Call], or fails.
func settle(r *Request, reply *Reply) (*Reply, error) {
	reply.Text = strings.TrimSpace(reply.Text)
	if reply.Text == "" && len(reply.Calls) == 0 {
		return nil, charge(errorf(Malformed, "the reply is empty"), reply.Usage)
	}
	used := map[string]bool{"": true}
	for _, message := range r.Messages {
		for _, call := range message.Calls {
			used[call.ID] = true
		}
	}
	for i := range reply.Calls {
		call := &reply.Calls[i]
		args, ok := arguments(call.Args)
		if !ok && takesArguments(r.Tools, call.Name) {
			return nil, charge(errorf(Malformed, "the arguments for %q are cut off, or not a JSON object", call.Name), reply.Usage)
		}
		call.Args = args
		for n := len(used); used[call.ID]; n++ {
			call.ID = fmt.Sprintf("call%05d", n) // Mistral's templates want nine letters and digits.
		}
		used[call.ID] = true
	}
	return reply, nil
}

// arguments returns a call's arguments as a compact object, whether they came as one or inside a string. Broken ones
// are not guessed at: they give an empty object and false.
func arguments(raw jsontext.Value) (args jsontext.Value, ok bool) {
	args = raw.Clone()
	var text string
	if json.Unmarshal(raw, &text) == nil {
		args = jsontext.Value(text)
	}
	if args = bytes.TrimSpace(args); len(args) == 0 {
		return jsontext.Value("{}"), true
	}
	if !isObject(args) || args.Compact() != nil {
		return jsontext.Value("{}"), false
	}
	return args, true
}

// takesArguments reports whether the named tool may have parameters. For one that has none, servers send all manner of
// things, such as a lone brace.
func takesArguments(tools []Tool, name string) bool {
	i := slices.IndexFunc(tools, func(tool Tool) bool { return tool.Name == name })
	return i < 0 || gjson.GetBytes(portable(tools[i].Schema), "properties").Raw != "{}"
}

// withoutThinking removes the reasoning that a server left at the start of text. The opening tag may have been in the
// prompt, so a closing tag that starts or ends a line is enough. Tags in mid-line, in JSON or in a code block are quoted.
func withoutThinking(text string) string {
	text = strings.TrimSpace(text)
	before, after, closed := strings.Cut(text, "</think>")
	if strings.HasPrefix(text, "<think>") {
		return after
	}
	quoted := strings.Contains(before, "<think>") || strings.Count(before, "```")%2 == 1 || isObject(text)
	bounded := before == "" || after == "" || strings.HasSuffix(before, "\n") || after[0] == '\n' || after[0] == '{'
	if closed && bounded && !quoted {
		return after
	}
	return text
}

func isObject[Text string | jsontext.Value](text Text) bool {
	value := jsontext.Value(text)
	return value.Kind() == '{' && value.IsValid()
}
