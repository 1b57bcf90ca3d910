package trace_test

import "testing"

var openCodeSessions = []recording{
	{
		"an export",
		`{"info":{"id":"s","revert":{"messageID":"undone"}},"messages":[
			{"info":{"role":"user","summary":{"diffs":[]}},"parts":[{"type":"text","text":"Ship"},{"type":"text","text":"a file","synthetic":true}]},
			{"info":{"role":"assistant","tokens":{"input":5}},"parts":[
				{"type":"tool","tool":"skill","state":{"status":"completed","input":{"name":"release"},"output":"1."}},
				{"type":"tool","tool":"bash","state":{"status":"completed","output":"FAIL","metadata":{"exit":1}}},
				{"type":"tool","tool":"bash","state":{"status":"error",
					"error":"The user rejected permission to use this specific tool call with the following feedback: Test first"}},
				{"type":"tool","tool":"read","state":{"status":"running"}},
				{"type":"step-finish","tokens":{"input":5,"output":2,"reasoning":1,"cache":{"read":10,"write":20}}}]},
			{"info":{"role":"user"},"parts":[{"type":"compaction"}]},
			{"info":{"role":"assistant","summary":true,"tokens":{"total":104,"input":100,"output":4,"reasoning":3}},"parts":[{"type":"text","text":"## Goal"}]},
			{"info":{"id":"undone","role":"user"},"parts":[{"type":"text","text":"Push"}]}]}`,
		map[string][]string{"s:release": {
			"user: Ship", `skill{"name":"release"} -> 1.`, "bash{} -> FAIL !error",
			"bash{} -> The user rejected permission to use this specific tool call with the following feedback: Test first !error !denied",
			"user: Test first", "read{} -> !unfinished", "tokens 135+7",
		}},
	},
	{
		"parts",
		lines(`{"type":"text","text":"Go","_role":"user"}`, `{"type":"reasoning","text":"Hm","_role":"assistant"}`, `{"type":"text","text":"Gone","_role":"assistant"}`),
		map[string][]string{"runs": {"user: Go", "assistant: Gone"}},
	},
}

func TestOpenCode(t *testing.T) { checkRecordings(t, openCodeSessions) }
