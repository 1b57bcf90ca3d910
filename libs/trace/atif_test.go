package trace_test

import (
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/trace"
)

var trajectories = []recording{
	{
		"results without ids, and totals that are not added to the steps'",
		`{"schema_version":"ATIF-v1.4","session_id":"s","final_metrics":{"total_prompt_tokens":99},"steps":[
			{"source":"user","message":"Go"},{"source":"user","message":"Go"},
			{"source":"agent","tool_calls":[{"tool_call_id":"1","function_name":"a"},{"tool_call_id":"2","function_name":"b"}],
				"observation":{"results":[{"content":"A"},{"source_call_id":"2","content":"Error: B"}]},"metrics":{"prompt_tokens":10,"cached_tokens":4}},
			{"source":"agent","tool_calls":[{"function_name":"c"},{"function_name":"d"}],"observation":{"results":[{"content":"screen"}]}},
			{"source":"agent","tool_calls":[{"tool_call_id":"1","function_name":"e"}]}]}`,
		map[string][]string{"s": {
			"user: Go", "user: Go", "a{} -> A", "b{} -> Error: B !error", "c{} -> screen", "d{} -> screen", "e{} -> !unfinished", "tokens 10+0",
		}},
	},
	{
		"an embedded subagent",
		`{"schema_version":"ATIF-v1.7","session_id":"s","steps":[{"source":"agent","tool_calls":[{"tool_call_id":"1","function_name":"delegate"}],
			"observation":{"results":[{"source_call_id":"1","subagent_trajectory_ref":[{"trajectory_id":"sub"}]}]}}],
			"subagent_trajectories":[{"trajectory_id":"sub","final_metrics":{"total_completion_tokens":3},
				"steps":[{"source":"user","message":"Look"},{"source":"agent","tool_calls":[{"function_name":"grep"}]}]}]}`,
		map[string][]string{"s": {"delegate{} -> ", "grep{} -> !unfinished", "tokens 0+3"}},
	},
}

func TestATIF(t *testing.T) { checkRecordings(t, trajectories) }

func TestATIFTrials(t *testing.T) {
	const start = `{"schema_version":"ATIF-v1.6","steps":[{"source":"user","message":"Go"`
	enterFolder(t, map[string]string{
		"a/agent/trajectory.json":        start + `}],"session_id":"a","continued_trajectory_ref":"trajectory.cont-1.json"}`,
		"a/agent/trajectory.cont-1.json": start + `,"is_copied_context":true},{"source":"agent","message":"Gone"}]}`,
		"a/verifier/reward.txt":          "1\n",
		"b/agent/trajectory.json":        start + `}],"session_id":"b"}`,
		"b/result.json":                  `{"verifier_result":{"rewards":{"reward":0.0}}}`,
	})
	traces := mustCollect(t, trace.Read("."))
	expect(t, "ids", ids(traces), []string{"a", "b"})
	expect(t, "events", outline(traces[0]), []string{"user: Go", "assistant: Gone"})
	expect(t, "outcomes", []contracts.Outcome{traces[0].Outcome, traces[1].Outcome}, []contracts.Outcome{contracts.OutcomeSuccess, contracts.OutcomeFailure})
}
