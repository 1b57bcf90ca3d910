package trace_test

import "testing"

const geminiStart = `{"sessionId":"s","projectHash":"p"}`

var geminiSessions = []recording{
	{
		"a log of changes",
		lines(geminiStart,
			`{"$set":{"messages":[{"id":"0","type":"user","content":[{"text":"<session_context>x</session_context>"}]}]}}`,
			`{"id":"1","type":"user","content":[{"text":"See @a"},{"text":"the file"}],"displayContent":[{"text":"See @a"}]}`,
			`{"id":"2","type":"gemini","content":"","tokens":{"input":10,"cached":4,"output":1,"thoughts":2}}`,
			`{"id":"2","type":"gemini","content":"On it","tokens":{"input":10,"cached":4,"output":1,"thoughts":2},"toolCalls":[`+
				`{"name":"run_shell_command","args":{},"status":"success","result":[{"functionResponse":{"response":{"output":"Exit Code: 1\nProcess Group PGID: 7"}}}]},`+
				`{"name":"replace","status":"cancelled","result":{"functionResponse":{"response":{"error":"[Operation Cancelled] Reason: User denied execution."}}}},`+
				`{"name":"glob","status":"executing","result":null}]}`,
			`{"id":"3","type":"user","content":[{"functionResponse":{"response":{}}}]}`,
			`{"id":"4","type":"user","content":"Push"}`, `{"id":"5","type":"gemini","content":"Pushed","tokens":{"input":99}}`, `{"$rewindTo":"4"}`,
			`{"$set":{"messages":[{"id":"6","type":"user","content":"<state_snapshot></state_snapshot>"},{"id":"7","type":"gemini","content":"Got it"}]}}`,
			`{"id":"8","type":"info","content":"Compressed"}`, `{"id":"9","type":"user","content":["Wait"],"tokens":null}`),
		map[string][]string{"s": {
			"user: See @a", "assistant: On it", "run_shell_command{} -> Exit Code: 1\nProcess Group PGID: 7 !error",
			"replace{} -> [Operation Cancelled] Reason: User denied execution. !error !denied", "glob{} -> !unfinished", "user: Wait", "tokens 10+3",
		}},
	},
	{
		"a log that begins with its history",
		lines(geminiStart, `{"$set":{"messages":[{"id":"1","type":"user","content":"Go"}]}}`, `{"id":"2","type":"gemini","content":[{"text":"Hm","thought":true},{"text":"Gone"}]}`),
		map[string][]string{"s": {"user: Go", "assistant: Gone"}},
	},
	{
		"whole sessions, one with a skill",
		lines(`{"sessionId":"s","projectHash":"p","messages":[{"type":"user","content":"Hi"},{"type":"user","content":"Ship"},`+
			`{"type":"gemini","toolCalls":[{"name":"activate_skill","args":{"name":"release"},"status":"success"}]}]}`,
			`{"sessionId":"t","projectHash":"p","messages":[{"type":"user","content":"Hi"}]}`),
		map[string][]string{"s:release": {"user: Ship", `activate_skill{"name":"release"} -> `}, "t": {"user: Hi"}},
	},
}

func TestGemini(t *testing.T) { checkRecordings(t, geminiSessions) }
