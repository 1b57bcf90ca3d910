package trace_test

import (
	"fmt"
	"strings"

	"github.com/skillwright/skillwright/libs/trace"
)

func ExampleDecode() {
	const runs = `{"id": "run-1", "reward": 0, "messages": [
  {"role": "user", "content": "Cut a release"},
  {"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "shell", "arguments": "{\"command\": \"go test\"}"}}]},
  {"role": "tool", "tool_call_id": "a", "content": "FAIL\nexit status 1"}]}
{"id": "run-2", "messages": [{"role": "us`

	for t, err := range trace.Decode("runs.jsonl", strings.NewReader(runs)) {
		if err != nil {
			fmt.Println(err)
			continue
		}
		call := t.Events[1]
		fmt.Println(t.ID, t.Outcome, call.Name, call.Args, call.Error)
	}
	// Output:
	// run-1 failure shell {"command":"go test"} true
	// runs.jsonl:5: the record is cut short; is the file still being written?
}
