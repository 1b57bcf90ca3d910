package trace_test

import "testing"

func request(messages string) string {
	return `{"model":"m","max_tokens":9,"system":"Be brief","messages":[` + messages + `]}`
}

func response(block string) string {
	return `{"id":"m","type":"message","role":"assistant","content":[` + block + `],"usage":{"input_tokens":1,"cache_read_input_tokens":9,"output_tokens":2}}`
}

const (
	asks    = `{"role":"user","content":"Go"}`
	toolUse = `{"type":"tool_use","id":"a","name":"test","input":{}}`
)

var exchanges = []recording{
	{
		"each request repeats its conversation",
		lines(request(asks), response(toolUse),
			request(asks+`,{"role":"assistant","content":[`+toolUse+`]},{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"no","is_error":true}]}`),
			response(`{"type":"text","text":"It fails"}`), request(asks), request(asks)),
		map[string][]string{
			"runs": {"user: Go", "test{} -> no !error", "assistant: It fails", "tokens 20+4"}, "runs~2": {"user: Go"}, "runs~3": {"user: Go"},
		},
	},
	{"a response alone", response(toolUse), map[string][]string{"runs": {"test{} -> !unfinished", "tokens 10+2"}}},
}

func TestAnthropic(t *testing.T) { checkRecordings(t, exchanges) }
