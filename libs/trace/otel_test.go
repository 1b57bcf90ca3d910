package trace_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func otlp(spans ...string) string {
	return `{"resourceSpans":[{"scopeSpans":[{"spans":[` + strings.Join(spans, ",") + `]}]}]}`
}

// otlpSpan has its start for its id. Its attributes are names and values in turn, and one named "status" is its status.
func otlpSpan(start, end, parent int, attributes ...string) string {
	var list []string
	status := "{}"
	for pair := range slices.Chunk(attributes, 2) {
		if pair[0] == "status" {
			status = pair[1]
		}
		list = append(list, fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, pair[0], pair[1]))
	}
	return fmt.Sprintf(`{"traceId":"AAAAAAAAAAE=","spanId":"%d","parentSpanId":"%d","startTimeUnixNano":"%[1]d","endTimeUnixNano":%[3]d,"status":%s,"attributes":[%s]}`,
		start, parent, end, status, strings.Join(list, ","))
}

const (
	operationName = "gen_ai.operation.name"
	spanKind      = "openinference.span.kind"
	spanTrace     = "0000000000000001"
	spanPrompt    = `{"role":"user","parts":[{"type":"text","content":"Go"}]}`
)

var spanExports = []recording{
	{
		"GenAI spans, out of order and in several records",
		lines(
			otlp(otlpSpan(7, 8, 1, operationName, "chat", "gen_ai.usage.input_tokens", "20",
				"gen_ai.input.messages", `[`+spanPrompt+`,{"role":"tool","parts":[{"type":"tool_call_response","id":"a","response":"clean"}]}]`,
				"gen_ai.output.messages", `[{"role":"assistant","parts":[{"type":"text","content":"Done"}]}]`)),
			otlp(otlpSpan(1, 9, 0, operationName, "invoke_agent", "gen_ai.usage.input_tokens", "30"),
				otlpSpan(2, 4, 1, operationName, "chat", "gen_ai.input.messages", `[`+spanPrompt+`]`,
					"gen_ai.output.messages", `[{"parts":[{"type":"tool_call","id":"a","name":"lint","arguments":{"fix":true}}]}]`),
				otlpSpan(3, 4, 2, "gen_ai.usage.prompt_tokens", "10"),
				otlpSpan(5, 6, 1, operationName, "execute_tool", "gen_ai.tool.name", "lint", "gen_ai.tool.call.id", "a"),
				otlpSpan(6, 7, 1, operationName, "execute_tool", "gen_ai.tool.name", "test", "gen_ai.tool.call.arguments", `{"race":true}`,
					"status", `{"code":2,"message":"timeout"}`))),
		map[string][]string{spanTrace: {"user: Go", `lint{"fix":true} -> clean`, `test{"race":true} -> timeout !error`, "assistant: Done", "tokens 30+0"}},
	},
	{
		"OpenInference spans, with a reply that two instrumentations report and arguments as Python prints them",
		otlp(otlpSpan(1, 4, 0, spanKind, "LLM", "llm.output_messages.0.message.content", "On it", "llm.token_count.prompt", "7"),
			otlpSpan(2, 3, 0, spanKind, "LLM", "llm.output_messages.0.message.content", "On it", "llm.token_count.prompt", "7"),
			otlpSpan(5, 6, 0, spanKind, "TOOL", "tool.name", "tag", "input.value", `{'name': "it's", 'to': [1.5, None], 'sign': True}`,
				"output.value", "exists", "status", `{"code":"STATUS_CODE_ERROR"}`)),
		map[string][]string{spanTrace: {"assistant: On it", `tag{"name":"it's","to":[1.5,null],"sign":true} -> exists !error`, "tokens 7+0"}},
	},
	{
		"structured values in Tempo's envelope",
		`{"batches":[{"instrumentationLibrarySpans":[{"spans":[{"traceId":"ab","attributes":[
			{"key":"gen_ai.operation.name","value":{"stringValue":"execute_tool"}},{"key":"gen_ai.tool.name","value":{"stringValue":"log"}},
			{"key":"gen_ai.tool.call.arguments","value":{"kvlistValue":{"values":[{"key":"n","value":{"arrayValue":{"values":[{"intValue":"3"}]}}}]}}}]}]}]}]}`,
		map[string][]string{"ab": {`log{"n":[3]} -> `}},
	},
	{
		"an error in Jaeger's envelope, beside a trace of plumbing",
		`{"data":[{"spans":[{"traceID":"ab","tags":[{"key":"gen_ai.operation.name","value":"execute_tool"},{"key":"gen_ai.tool.name","value":"log"},
			{"key":"error","value":true}]}]},{"spans":[{"traceID":"cd"}]}]}`,
		map[string][]string{"ab": {"log{} ->  !error"}},
	},
}

func TestOpenTelemetry(t *testing.T) { checkRecordings(t, spanExports) }
