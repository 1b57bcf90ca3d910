package model_test

import (
	"testing"

	"github.com/skillwright/skillwright/libs/model"
)

func stops(reason, blocks string) response {
	return response{body: `{"stop_reason":"` + reason + `","content":[` + blocks + `],
		"usage":{"input_tokens":1,"cache_creation_input_tokens":20,"cache_read_input_tokens":300,"output_tokens":4}}`}
}

func TestAnthropicCallsTools(t *testing.T) {
	m, s := serve(t, "anthropic/m", stops("tool_use", `{"type":"thinking","thinking":"Hmm."},{"type":"text","text":"Looking."},
		{"type":"tool_use","id":"c","name":"get_order","input":{"id": "W3"}}`))
	r := afterCall(`{"id":"W1"}`)
	r.Messages[1].Calls = append(r.Messages[1].Calls, model.Call{ID: "b", Name: "now"})
	r.Messages = append(r.Messages, model.Message{Role: model.ToolResult, CallID: "b"})
	reply := complete(t, m, r)

	equal(t, "text", reply.Text, "Looking.")
	equal(t, "call", reply.Calls[0].ID+" "+reply.Calls[0].Name+" "+string(reply.Calls[0].Args), `c get_order {"id":"W3"}`)
	equal(t, "usage", reply.Usage, tokens(321, 4))
	equal(t, "path", s.requests[0].URL.Path, "/v1/messages")
	equal(t, "key", s.requests[0].Header.Get("x-api-key"), key)
	equal(t, "version", s.requests[0].Header.Get("anthropic-version"), "2023-06-01")
	equal(t, "system", s.sent(0, "system").Raw, `[{"type":"text","text":"Help.","cache_control":{"type":"ephemeral"}}]`)
	equal(t, "calls", s.sent(0, "messages.1.content").Raw,
		`[{"type":"tool_use","id":"a","name":"get_order","input":{"id":"W1"}},{"type":"tool_use","id":"b","name":"now","input":{}}]`)
	equal(t, "results", s.sent(0, "messages.2").Raw, `{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"Lisbon"},`+
		`{"type":"tool_result","tool_use_id":"b","cache_control":{"type":"ephemeral"}}]}`)
}

func TestAnthropicAnswersASchemaThroughATool(t *testing.T) {
	m, s := serve(t, "anthropic/m", stops("tool_use", `{"type":"tool_use","id":"a","name":"skillwright_reply","input":`+passed+`}`))
	r := question()
	r.System = ""
	equal(t, "value", ask(t, m, r), passed)
	equal(t, "schema", s.sent(0, "tools.0.input_schema").Raw, verdict)
	equal(t, "choice", s.sent(0, "tool_choice.type").Str, "any")
	equal(t, "tools cached", s.sent(0, "tools.0.cache_control").Exists(), true)
	equal(t, "question cached", s.sent(0, "messages.0.content.0.cache_control").Exists(), false)
}

func TestAnthropicDropsWhatAModelRejects(t *testing.T) {
	m, s := serve(t, "anthropic/m",
		fails(400, "`temperature` is deprecated for this model."),
		fails(400, "Thinking may not be enabled when tool_choice forces tool use."),
		stops("end_turn", `{"type":"text","text":"{\"why\":\"green\",\"ok\":true}"}`))
	equal(t, "value", ask(t, m, question()), passed)
	equal(t, "first request", s.sent(0, "temperature").Raw, "0")
	equal(t, "last request", s.sent(2, "@keys").Raw, `["model","max_tokens","tools","system","messages"]`)
}

func TestAnthropicFailures(t *testing.T) {
	const text = `{"type":"text","text":"Well"}`
	for name, c := range map[string]struct {
		response response
		kind     model.ErrorKind
	}{
		"overloaded":  {fails(529, "Overloaded"), model.Outage},
		"long prompt": {fails(400, "prompt is too long: 200001 tokens > 200000 maximum"), model.Overflow},
		"long reply":  {stops("model_context_window_exceeded", text), model.Overflow},
		"token limit": {stops("max_tokens", text), model.Malformed},
		"empty":       {stops("end_turn", ""), model.Malformed},
		"refusal":     {stops("refusal", text), model.Refused},
	} {
		t.Run(name, func(t *testing.T) {
			m, _ := serve(t, "anthropic/m", c.response)
			failure(t, m, greeting(), c.kind)
		})
	}
}
