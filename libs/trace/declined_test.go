package trace_test

import (
	"strings"
	"testing"

	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/trace"
)

func TestAPlainNoIsAFailure(t *testing.T) {
	for result, want := range map[string]bool{
		"Account not found.":                      true,
		"Authentication failed":                   true,
		`{"success":false}`:                       true,
		`{"status":"error","message":"no"}`:       true,
		"Output: x\nExit Code: (none)\nSignal: 9": true,
		"Output: x\nExit Code: 0\nSignal: (none)": false,
		"5 passed, 0 failed":                      false,
		"0 failed":                                false,
		"a.go: not found\nb.go: ok":               false,
		`{"id":1,"a":1,"b":2,"verified":false}`:   false,
		`{"status":"failed"}`:                     false,
	} {
		if got := trace.LooksFailed(result); got != want {
			t.Errorf("LooksFailed(%q) = %v", result, got)
		}
	}
}

func TestACheckMovedToTheBackgroundShowsNothing(t *testing.T) {
	const transcript = `{"type":"assistant","uuid":"1","parentUuid":null,"sessionId":"s","message":{"id":"m","content":[{"type":"tool_use","id":"c","name":"Bash","input":{"command":"go test"}}]}}
{"type":"user","uuid":"2","parentUuid":"1","sessionId":"s","toolUseResult":{"backgroundTaskId":"b"},"message":{"content":[{"type":"tool_result","tool_use_id":"c","content":"Moved."}]}}
`
	runs := 0
	for run, err := range trace.Decode("s.jsonl", strings.NewReader(transcript)) {
		if runs++; err != nil || len(operation.Parse(run.Events[0].Name, string(run.Events[0].Args)).Ops) > 0 {
			t.Errorf("got %+v, %v", run, err)
		}
	}
	if runs != 1 {
		t.Errorf("%d runs", runs)
	}
}
