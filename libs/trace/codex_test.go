package trace_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/trace"
)

func codexLine(kind, payload string, args ...any) string {
	return fmt.Sprintf(`{"timestamp":"","type":"`+kind+`","payload":{`+payload+`}}`, args...)
}

var codexStart = codexLine("session_meta", `"id":"s"`)

func codexSays(role, text string) string {
	return codexLine("response_item", `"type":"message","role":%q,"content":[{"type":"input_text","text":%q}]`, role, text)
}

func codexCalls(id, tool, args string) string {
	return codexLine("response_item", `"type":"function_call","call_id":%q,"name":%q,"arguments":%q`, id, tool, args)
}

func codexRuns(id, tool, input string) string {
	return codexLine("response_item", `"type":"custom_tool_call","call_id":%q,"name":%q,"input":%q`, id, tool, input)
}

func codexGets(id string, outputs ...string) string {
	output := strconv.Quote(outputs[0])
	if len(outputs) > 1 {
		for i := range outputs {
			outputs[i] = fmt.Sprintf(`{"type":"input_text","text":%q}`, outputs[i])
		}
		output = "[" + strings.Join(outputs, ",") + "]"
	}
	return codexLine("response_item", `"type":"function_call_output","call_id":%q,"output":%s`, id, output)
}

func codexCounts(total, last int) string {
	return codexLine("event_msg", `"type":"token_count","info":{"total_token_usage":{"input_tokens":%d},`+
		`"last_token_usage":{"input_tokens":%d,"cached_input_tokens":3,"output_tokens":1}}`, total, last)
}

func codexTurn(id string) string {
	return codexLine("event_msg", `"type":"task_started","turn_id":%q`, id)
}

func codexSkill(name string) string {
	return codexSays("user", "<skill>\n<name>"+name+"</name>\n<path>/s/"+name+"/SKILL.md</path>\n1. Test.\n</skill>")
}

func chunk(status, output string) string {
	return "Chunk ID: a\nWall time: 1.0 seconds\nProcess " + status + "\nOutput:\n" + output
}

func script(status string) string { return "Script " + status + "\nWall time 0.1 seconds\nOutput:\n" }

var rollouts = []recording{
	{
		"context, repeats and undone turns are left out",
		lines(codexStart, codexSays("developer", "- release (file: /s/release/SKILL.md)"), codexSays("user", "# AGENTS.md instructions for /"),
			codexSays("user", "<brand_new a=\"b\">x</brand_new>"), codexSays("user", "<div>Fix</div>"),
			codexLine("event_msg", `"type":"user_message","message":"<div>Fix</div>"`), codexCounts(10, 10), codexCounts(10, 10),
			codexSays("assistant", "Fixed"), codexLine("compacted", `"replacement_history":[]`),
			codexSays("user", "Push"), codexCounts(30, 20), codexLine("event_msg", `"type":"thread_rolled_back","num_turns":1`),
			codexStart, codexSays("user", "Wait"), codexCounts(5, 5)),
		map[string][]string{"s": {"user: <div>Fix</div>", "assistant: Fixed", "user: Wait", "tokens 15+2"}},
	},
	{
		"each form of result",
		lines(codexStart,
			codexCalls("a", "shell", `{"command":["false"]}`), codexGets("a", `{"output":"no","metadata":{"exit_code":1}}`),
			codexCalls("b", "shell_command", `{"command":"cat log"}`), codexGets("b", "Exit code: 0\nWall time: 0 seconds\nOutput:\nError: old"),
			codexRuns("c", "apply_patch", "*** Add File: a"), codexGets("c", "apply_patch verification failed: no"),
			codexCalls("d", "exec_command", `{"cmd":"rm a"}`), codexGets("d", "Command blocked by PreToolUse hook: no"),
			codexLine("response_item", `"type":"web_search_call","action":{"query":"go"}`),
			codexCalls("e", "request_user_input", `{}`), codexGets("e", "Minor")),
		map[string][]string{"s": {
			`shell{"command":["false"]} -> no !error`, `shell_command{"command":"cat log"} -> Error: old`,
			`apply_patch{"input":"*** Add File: a"} -> apply_patch verification failed: no !error`,
			`exec_command{"cmd":"rm a"} -> Command blocked by PreToolUse hook: no !error !denied`,
			`web_search{"query":"go"} -> `, "request_user_input{} -> Minor", "user: Minor",
		}},
	},
	{
		"a command gets the output and the status of the calls that continue it",
		lines(codexStart,
			codexCalls("a", "exec_command", `{"cmd":"go test"}`), codexGets("a", chunk("running with session ID 7", "1")),
			codexCalls("b", "exec_command", `{"cmd":"serve"}`), codexGets("b", chunk("running with session ID 8", "")),
			codexCalls("c", "write_stdin", `{"session_id":7,"chars":""}`), codexGets("c", chunk("running with session ID 7", "2")),
			codexCalls("d", "write_stdin", `{"session_id":7,"chars":"y"}`), codexGets("d", chunk("exited with code 1", "3"))),
		map[string][]string{"s": {
			`exec_command{"cmd":"go test"} -> 123 !error`, `exec_command{"cmd":"serve"} -> !unfinished`,
			`write_stdin{"session_id":7,"chars":"y"} -> 3 !error`,
		}},
	},
	{
		"the calls of a script",
		lines(codexStart,
			codexRuns("a", "exec", "// tools.no()\nconst cmd = 'go vet', s = \"tools.no()\";\n"+
				"const all = await Promise.all([tools.exec_command({cmd, workdir: dir(1, 2)}), tools.exec_command({\"cmd\": `go\\ttest`,})])"),
			codexGets("a", script("completed"), `{"exit_code":0,"output":"clean"}`, `{"exit_code":1,"output":"FAIL"}`),
			codexRuns("b", "exec", "const patch = \"*** Add File: a\\n+\\\"b\\\"\"\ntext(await tools.apply_patch(patch))"),
			codexGets("b", script("failed"), "Script error:\nno"),
			codexRuns("c", "exec", "text(1)"), codexGets("c", script("completed")+"1"),
			codexRuns("d", "exec", "tools.exec_command({cmd: 'rm ' + f}); tools.view(f)"), codexGets("d", script("completed"), "both")),
		map[string][]string{"s": {
			`exec_command{"cmd":"go vet"} -> clean`, `exec_command{"cmd":"go\ttest"} -> FAIL !error`,
			`apply_patch{"input":"*** Add File: a\n+\"b\""} -> Script error:` + "\nno !error", `exec{"input":"text(1)"} -> 1`,
			"exec_command{} -> both", `view{"_raw":"f)"} -> both`,
		}},
	},
	{
		"a script that is waited for, and polls in its turn",
		lines(codexStart,
			codexRuns("a", "exec", "tools.exec_command({cmd: 'go test'})"), codexGets("a", script("running with cell ID 1")),
			codexCalls("b", "wait", `{"cell_id":"1"}`), codexGets("b", script("running with cell ID 1")),
			codexCalls("c", "wait", `{"cell_id":"1"}`), codexGets("c", script("completed"), `{"session_id":7,"output":"1"}`),
			codexRuns("d", "exec", "tools.write_stdin({session_id: 7})"), codexGets("d", script("running with cell ID 2")),
			codexCalls("e", "wait", `{"cell_id":"2"}`), codexGets("e", script("completed"), `{"exit_code":2,"output":"2"}`)),
		map[string][]string{"s": {`exec_command{"cmd":"go test"} -> 12 !error`}},
	},
	{
		"skills that a prompt mentions",
		lines(codexStart, codexSays("user", "Hi"), codexSays("user", "$release and $notes"), codexSkill("release"), codexSkill("notes"), codexCounts(4, 4)),
		map[string][]string{"s:release": {"user: $release and $notes", "tokens 4+1"}, "s:notes": {"user: $release and $notes", "tokens 4+1"}},
	},
	{
		"a skill that the shell reads",
		lines(codexStart, codexSays("user", "Ship"), codexCalls("a", "exec_command", `{"cmd":"cat s/release/SKILL.md"}`), codexGets("a", chunk("exited with code 0", "1."))),
		map[string][]string{"s:release": {"user: Ship", `exec_command{"cmd":"cat s/release/SKILL.md"} -> 1.`}},
	},
	{
		"a subagent's session is no use",
		lines(codexLine("session_meta", `"id":"s","source":{"subagent":"review"}`), codexSays("user", "$release"), codexSkill("release")),
		map[string][]string{"s": {"user: $release"}},
	},
}

func TestCodex(t *testing.T) { checkRecordings(t, rollouts) }

func TestCodexFork(t *testing.T) {
	original := lines(codexStart, codexTurn("1"), codexSays("user", "$release"), codexSkill("release"), codexCounts(10, 10))
	fork := lines(codexLine("session_meta", `"id":"t","forked_from_id":"s"`)) + original + lines(codexTurn("2"), codexSays("user", "Go on"), codexCounts(30, 20))
	enterFolder(t, map[string]string{"s.jsonl": original, "t.jsonl": fork})
	uses := mustCollect(t, trace.Uses("."))
	expect(t, "ids", ids(uses), []string{"t:release"})
	expect(t, "usage", uses[0].Usage, contracts.Usage{InputTokens: 30, OutputTokens: 2})
}
