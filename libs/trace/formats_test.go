package trace_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/trace"
)

var chats = []struct {
	name, messages string
	want           []string
}{
	{
		"text comes before calls, and results may come in any order",
		`{"role":"system","content":"Be brief"},
		{"role":"user","content":[{"type":"text","text":"Ship it"},{"type":"image_url","image_url":{"url":"data:"}}]},
		{"role":"assistant","content":"On it","tool_calls":[
			{"id":"a","function":{"name":"test","arguments":"{ \"race\": true }"}},
			{"id":"b","function":{"name":"lint","arguments":{"max": 12345678901234567890}}},
			{"id":"c","function":{"name":"tag","arguments":""}}]},
		{"role":"tool","tool_call_id":"b","content":[{"type":"text","text":"clean"}]},
		{"role":"tool","tool_call_id":"a","content":"Error: no tests"},
		{"role":"tool","tool_call_id":"z","content":"stray"},
		{"role":"assistant","content":null}`,
		[]string{
			"user: Ship it\n[image_url]", "assistant: On it", `test{"race":true} -> Error: no tests !error`,
			`lint{"max":12345678901234567890} -> clean`, "tag{} -> !unfinished",
		},
	},
	{
		"a repeated id is the latest open call's",
		`{"role":"assistant","tool_calls":[{"id":"x","function":{"name":"a"}}]},
		{"role":"assistant","tool_calls":[{"id":"x","function":{"name":"b"}},{"id":"x","function":{"name":"c"}}]},
		{"role":"tool","tool_call_id":"x","content":"1"},{"role":"tool","tool_call_id":"x","content":"2"}`,
		[]string{"a{} -> !unfinished", "b{} -> 1", "c{} -> 2"},
	},
	{
		"without ids, results follow the order and names of the latest calls",
		`{"role":"assistant","tool_calls":[{"function":{"name":"old"}}]},{"role":"user","content":"Stop"},
		{"role":"assistant","tool_calls":[{"function":{"name":"a"}},{"function":{"name":"b"}},{"function":{"name":"c"}}]},
		{"role":"tool","name":"c","content":"1"},{"role":"tool","content":"2"},{"role":"tool","content":"3"}`,
		[]string{"old{} -> !unfinished", "user: Stop", "a{} -> 2", "b{} -> 3", "c{} -> 1"},
	},
	{
		"a legacy function call, with a result that is not a string",
		`{"role":"assistant","function_call":{"name":"list","arguments":"{}"}},
		{"role":"function","name":"list","content":[ {"type": "text", "name": "notes.md"} ]}`,
		[]string{`list{} -> [{"type":"text","name":"notes.md"}]`},
	},
	{
		"arguments that are no object are kept, and of duplicate names the last",
		`{"role":"assistant","tool_calls":[{"function":{"name":"a","arguments":"{\"cut"}},{"function":{"name":"b","arguments":[1]}},
		{"function":{"name":"c","arguments":{"z":1,"l":[{"k":1,"k":2},3],"z":"\u0041"}}}]}`,
		[]string{`a{"_raw":"{\"cut"} -> !unfinished`, `b{"_raw":"[1]"} -> !unfinished`, `c{"z":"A","l":[{"k":2},3]} -> !unfinished`},
	},
	{
		"calls and results as blocks of content",
		`{"role":"assistant","content":[{"type":"thinking","thinking":"Hm"},{"type":"tool_use","id":"a","name":"test","input":{}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"3 failed","is_error":true}]}`,
		[]string{"test{} -> 3 failed !error"},
	},
}

func TestChat(t *testing.T) {
	for _, tt := range chats {
		t.Run(tt.name, func(t *testing.T) {
			expect(t, "events", outline(decodeOne(t, `{"messages":[`+tt.messages+`]}`)), tt.want)
			expect(t, "events of the bare list", outline(decodeOne(t, `[`+tt.messages+`]`)), tt.want)
		})
	}
}

func TestOutcome(t *testing.T) {
	for want, members := range map[contracts.Outcome][]string{
		contracts.OutcomeSuccess: {`"reward":1`, `"reward":2.5`, `"reward":true`, `"reward":"1.0"`},
		contracts.OutcomeFailure: {`"reward":0`, `"reward":0.99`, `"reward":-1`, `"reward":false`},
		contracts.OutcomeUnknown: {`"reward":null`, `"score":1`},
	} {
		for _, member := range members {
			expect(t, member, decodeOne(t, `{"messages":[{"role":"user"}],`+member+`}`).Outcome, want)
		}
	}
}

func TestErrorFromResultText(t *testing.T) {
	for want, results := range map[bool][]string{
		true: {
			"Error: not found", "Error", "error: pathspec", `{"error":"denied"}`, `{"error":{"code":4}}`, `{"ok":1,"exit_code":2}`,
			`{"returncode":-9}`, "Exit code 1\nFAIL", "FAIL\nexit status 2\n", "Process exited with code 127", "x\r\nExit Code: 1\r\n",
			`{"isError":true}`, "Output: x\nExit Code: 1\nProcess Group PGID: 7", "Chunk ID: a\nWall time: 0 seconds\nProcess exited with code 1\nOutput:\nx",
		},
		false: {
			"", "Errors: 0", "Error.tsx", "no Error here", `{"error":null}`, `{"error":""}`, `{"error":false,"exit_code":0}`,
			`{"log":{"error":"old"}}`, `{"error":[]}`, "Exit code 0", "a\nexit status 1\nb", "the test expects exit status 1",
		},
	} {
		for _, result := range results {
			got := decodeOne(t, `[{"role":"assistant","function_call":{"name":"sh"}},{"role":"tool","content":`+strconv.Quote(result)+`}]`)
			expect(t, result, got.Events[0].Error, want)
		}
	}
}

func TestIDs(t *testing.T) {
	const messages = `"messages":[{"role":"user"}]`
	traces := mustCollect(t, decode(`{"id":"a b",`+messages+`}
		{"id":17,`+messages+`}

		{`+messages+`}{`+messages+`}
		[{`+messages+`},{`+messages+`}]
		{"task_id":4,"trial":1,"traj":[]}
		{"task_id":4,"trial":1,"traj":[]}`))
	expect(t, "ids", ids(traces), []string{
		"a b", "17", "runs:4", "runs:4~2", "runs#1", "runs#2", "runs:task-4:trial-1", "runs:task-4:trial-1~2",
	})
}

const tau2Results = `{"info":{},"simulations":[{"id":"s1","task_id":"0",
	"reward_info":{"reward":1.0,"action_checks":[{"action":{"name":"expected"}}]},
	"messages":[
		{"role":"user","content":"Ship it","usage":{"prompt_tokens":500,"completion_tokens":50}},
		{"role":"assistant","tool_calls":[{"id":"1","name":"log","arguments":{"n":1}},{"id":"2","name":"tag","arguments":{}}],
			"usage":{"prompt_tokens":10,"completion_tokens":2}},
		{"role":"tool","id":"1","content":"Error handling improved","error":false},
		{"role":"tool","id":"2","content":"exists","error":true},
		{"role":"user","tool_calls":[{"id":"3","name":"reboot","arguments":{}}]},
		{"role":"tool","id":"3","content":"up","requestor":"user"},
		{"role":"assistant","content":"{\"message\": \"It exists\"}","usage":{"prompt_tokens":20.0,"completion_tokens":"3","input_tokens":null}}]}],
	"tasks":[{"id":"0","messages":[{"role":"user"}]}]}`

func TestTau2(t *testing.T) {
	got := decodeOne(t, tau2Results)
	expect(t, "events", outline(got), []string{
		"user: Ship it", `log{"n":1} -> Error handling improved`, "tag{} -> exists !error", "assistant: It exists",
	})
	expect(t, "id", got.ID, "s1")
	expect(t, "outcome", got.Outcome, contracts.OutcomeSuccess)
	expect(t, "usage", got.Usage, contracts.Usage{InputTokens: 30, OutputTokens: 5})
}

func TestOwnFormatRoundTrips(t *testing.T) {
	want := decodeOne(t, tau2Results)
	want.Skill, want.Version, want.Events[1].Driven = "release", "v1", true
	for name, form := range map[string]any{
		"object": want, "list": []any{want}, "envelope": map[string]any{"traces": []any{want}},
	} {
		data, err := contracts.MarshalIndent(form)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, name, decodeOne(t, string(data)), want)
	}
}

func TestDigest(t *testing.T) {
	original := trace.Digest(decodeOne(t, tau2Results))
	for name, tt := range map[string]struct {
		change func(*contracts.Trace)
		same   bool
	}{
		"id":           {func(t *contracts.Trace) { t.ID = "other" }, true},
		"usage":        {func(t *contracts.Trace) { t.Usage.InputTokens++ }, true},
		"null args":    {func(t *contracts.Trace) { t.Events[0].Args = []byte("null") }, true},
		"outcome":      {func(t *contracts.Trace) { t.Outcome = contracts.OutcomeFailure }, false},
		"skill":        {func(t *contracts.Trace) { t.Skill = "release" }, false},
		"text":         {func(t *contracts.Trace) { t.Events[0].Text += "!" }, false},
		"args":         {func(t *contracts.Trace) { t.Events[1].Args = []byte("{}") }, false},
		"flag":         {func(t *contracts.Trace) { t.Events[1].Driven = true }, false},
		"moved letter": {func(t *contracts.Trace) { t.Events[1].Text, t.Events[1].Name = "l", "og" }, false},
	} {
		changed := decodeOne(t, tau2Results)
		tt.change(changed)
		expect(t, "same digest despite "+name, trace.Digest(changed) == original, tt.same)
	}
}

func TestSecretsAreRedactedThroughout(t *testing.T) {
	const secret = "hunter" + "2x9"
	got := decodeOne(t, strings.ReplaceAll(`[{"role":"user","content":"Use §"},
		{"role":"assistant","function_call":{"name":"login","arguments":{"password":"§"}}},
		{"role":"function","content":"{\"echo\": \"§\"}"}]`, "§", secret))
	placeholder := strings.TrimPrefix(got.Events[0].Text, "Use ")
	if !strings.HasPrefix(placeholder, "[REDACTED:") {
		t.Fatalf("the text is %q", got.Events[0].Text)
	}
	expect(t, "call", outline(got)[1], `login{"password":"`+placeholder+`"} -> {"echo": "`+placeholder+`"}`)

	digest := trace.Digest(got)
	trace.Redact(got)
	expect(t, "digest after a second redaction", trace.Digest(got), digest)
}
