package trace

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
)

// A spanMessage is a message to or from a model, in any of the conventions.
type spanMessage struct {
	role, text string
	calls      []call
	answers    []answer
}

func (s *span) isTool() bool {
	return s.attributes["gen_ai.operation.name"] == "execute_tool" || s.attributes["openinference.span.kind"] == "TOOL"
}

// isModel tells a call of a model from plumbing, and from an agent's span, which may repeat the messages and sum the tokens.
func (s *span) isModel() bool {
	switch s.attribute("openinference.span.kind", "gen_ai.operation.name") {
	case "LLM", "chat", "generate_content", "text_completion":
		return true
	case "":
		return s.usage() != contracts.Usage{} || s.attribute("gen_ai.prompt.0.role", "gen_ai.input.messages", "gen_ai.output.messages") != ""
	}
	return false
}

func (s *span) usage() contracts.Usage {
	return contracts.Usage{
		InputTokens:  gjson.Parse(s.attribute("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt")).Int(),
		OutputTokens: gjson.Parse(s.attribute("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion")).Int(),
	}
}

// inputs returns what a model was sent. Here and in outputs, a span that has several conventions is read by the first.
func (s *span) inputs() []spanMessage {
	return firstMessages(
		s.flatMessages("llm.input_messages.", "message."), s.flatMessages("gen_ai.prompt.", ""),
		partMessages(gjson.Parse(s.attributes["gen_ai.input.messages"])),
		partMessages(gjson.Get(s.attributes["gcp.vertex.agent.llm_request"], "contents")),
	)
}

func (s *span) outputs() []spanMessage {
	return firstMessages(
		s.flatMessages("llm.output_messages.", "message."), s.flatMessages("gen_ai.completion.", ""),
		partMessages(gjson.Parse(s.attributes["gen_ai.output.messages"])),
		partMessages(gjson.Get(s.attributes["gcp.vertex.agent.llm_response"], "content")),
	)
}

func firstMessages(lists ...[]spanMessage) []spanMessage {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}

// flatMessages reads messages that are spread over attributes such as llm.input_messages.0.message.role.
func (s *span) flatMessages(list, item string) []spanMessage {
	var messages []spanMessage
	for {
		at := list + strconv.Itoa(len(messages)) + "." + item
		m := spanMessage{role: s.attributes[at+"role"], text: s.flatText(at), calls: s.flatCalls(at)}
		if m.role == "" && m.text == "" && m.calls == nil {
			return messages
		}
		if m.role == "tool" {
			m.answers = []answer{{id: s.attributes[at+"tool_call_id"], text: m.text}}
		}
		messages = append(messages, m)
	}
}

func (s *span) flatText(message string) string {
	parts := content{{text: s.attributes[message+"content"]}}
	for {
		at := message + "contents." + strconv.Itoa(len(parts)-1) + ".message_content."
		p := part{kind: s.attributes[at+"type"], text: s.attributes[at+"text"]}
		if p.kind == "" && p.text == "" {
			return parts.text()
		}
		parts = append(parts, p)
	}
}

func (s *span) flatCalls(message string) []call {
	var calls []call
	for {
		at := message + "tool_calls." + strconv.Itoa(len(calls)) + "."
		name := s.attribute(at+"name", at+"tool_call.function.name")
		if name == "" {
			return calls
		}
		args := s.attribute(at+"arguments", at+"tool_call.function.arguments")
		calls = append(calls, call{id: s.attribute(at+"id", at+"tool_call.id"), name: name, args: spanArgs(args)})
	}
}

// partMessages reads messages of the form {"role", "parts"}, with the parts of the GenAI conventions or of Google's API.
func partMessages(list gjson.Result) []spanMessage {
	var messages []spanMessage
	for _, v := range list.Array() {
		m := spanMessage{role: v.Get("role").Str}
		var texts content
		for _, p := range v.Get("parts").Array() {
			kind := p.Get("type").Str
			id := either(p, "id", "function_call.id", "function_response.id").String()
			switch {
			case kind == "tool_call" || p.Get("function_call").IsObject():
				name, args := either(p, "name", "function_call.name"), either(p, "arguments", "function_call.args")
				m.calls = append(m.calls, call{id: id, name: textOf(name), args: spanArgs(textOf(args))})
			case kind == "tool_call_response" || p.Get("function_response").IsObject():
				m.answers = append(m.answers, answer{id: id, text: textOf(either(p, "response", "result", "function_response.response"))})
			case cmp.Or(kind, "text") == "text" && !p.Get("thought").Bool():
				texts = append(texts, part{text: textOf(either(p, "content", "text"))})
			}
		}
		m.text = texts.text()
		messages = append(messages, m)
	}
	return messages
}

// spanArgs returns arguments that were recorded as JSON, as Python prints a dictionary, or as any other text.
func spanArgs(text string) jsontext.Value {
	if strings.HasPrefix(text, "{'") {
		if args := parseLiteral(text); args != nil {
			return args
		}
	}
	return quote(text)
}
