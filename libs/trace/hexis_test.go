package trace_test

import "testing"

var hexisRuns = []recording{
	{
		"native",
		lines(`{"task":{"task_id":"t","input":{"version": "1.2"}},"verdict":"rejected","error_step":1,"run":2}`,
			`{"step":0,"action":{"kind":"model"},"output":{"plan":"test"},"meta":{"prompt_tokens":10,"completion_tokens":2}}`,
			`{"step":1,"action":{"kind":"tool","name":"bash","input":{"command":"go test"}},"output":{"stdout":"a\n","stderr":"b","returncode":1},"vars":{}}`,
			`{"step":2,"action":{"kind":"tool","name":"tags"},"output":{"latest":"1.1"}}`,
			`{"step":3,"action":{"kind":"judge"},"output":{"label":"no"},"meta":{"prompt_tokens":5}}`,
			`{"step":4,"action":{"kind":"end","terminal":"failed"}}`),
		map[string][]string{"t:run-2": {
			`user: {"version":"1.2"}`, `assistant: {"plan":"test"}`, `bash{"command":"go test"} -> a` + "\nb !error", `tags{} -> {"latest":"1.1"}`,
			"failure", "tokens 15+2",
		}},
	},
	{
		"raw, two runs in a file",
		lines(`{"task_id":"t","input":"Ship","ok":true}`, `{"kind":"model","text":"On it"}`,
			`{"kind":"tool","name":"bash","input":{"command":"cat log"},"output":"Error: old","returncode":0}`,
			`{"kind":"user","args":{"prompt":"Tag?","answer":"Yes"}}`, `{"kind":"end"}`,
			`{"task_id":"t","verdict":"unknown"}`, `{"kind":"tool","name":"tag","args":{},"stdout":"","stderr":"exists","returncode":128}`),
		map[string][]string{
			"t":   {"user: Ship", "assistant: On it", `bash{"command":"cat log"} -> Error: old`, "assistant: Tag?", "user: Yes", "success"},
			"t~2": {"tag{} -> exists !error"},
		},
	},
}

func TestHexis(t *testing.T) { checkRecordings(t, hexisRuns) }

func TestHexisProblems(t *testing.T) {
	_, problems := collect(decode(lines(`{"header":true}`, `{"kind":"dream"}`, `{"kind":"tool"}`)))
	expectProblems(t, problems, `runs.jsonl:2: HEXIS: the step has the kind "dream"`, "runs.jsonl:3: HEXIS: a tool step has no name")
	_, problems = collect(decode(lines(`{"task_id":"t","input":"Ship"}`)))
	expectProblems(t, problems, "runs.jsonl:1: no traces found")
}
