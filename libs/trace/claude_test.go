package trace_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/trace"
)

// A session is the members of each line of a Claude Code transcript. A line's uuid and
// time are its index and its parent is the line before, unless later members say otherwise.
type session []string

func (s session) String() string { return s.as("") }

// as writes the session as the lines of a subagent, or of the main agent if that is empty.
func (s session) as(agent string) string {
	var b strings.Builder
	b.WriteString(`{"type":"file-history-snapshot"}` + "\n")
	parent := "null"
	for i, members := range s {
		uuid := fmt.Sprintf(`"%s%d"`, agent, i)
		fmt.Fprintf(&b, `{"sessionId":"s","agentId":%q,"isSidechain":%t,"uuid":%s,"parentUuid":%s,"timestamp":"%02d",%s}`+"\n",
			agent, agent != "", uuid, parent, i, members)
		parent = uuid
	}
	return b.String()
}

func user(text string) string { return fmt.Sprintf(`"type":"user","message":{"content":%q}`, text) }
func meta(text string) string { return user(text) + `,"isMeta":true` }
func after(line int) string   { return fmt.Sprintf(`,"parentUuid":"%d"`, line) }

func reply(id string, output int, block string) string {
	return fmt.Sprintf(`"type":"assistant","message":{"id":%q,"content":[%s],"usage":`+
		`{"input_tokens":1,"cache_read_input_tokens":2,"cache_creation_input_tokens":7,"output_tokens":%d}}`, id, block, output)
}

func says(text string) string { return reply(text, 1, fmt.Sprintf(`{"type":"text","text":%q}`, text)) }

func calls(id, tool, input string) string {
	return reply(id, 1, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input))
}

func result(id, text string, failed bool) string {
	return fmt.Sprintf(`"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%t}]}`, id, text, failed)
}

func command(name, args string) string {
	return user("<command-message>" + name + "</command-message>\n<command-name>/" + name + "</command-name><command-args>" + args + "</command-args>")
}

var skillText = meta("Base directory for this skill: /skills/x\n\n1. Run the tests.")

var sessions = []struct {
	name  string
	lines session
	// want has the events of each trace by its id.
	want map[string][]string
}{
	{
		"only the user's own words are user events",
		session{
			meta("<local-command-caveat>Caveat</local-command-caveat>"), command("model", ""), user("<local-command-stdout>Set</local-command-stdout>"),
			command("brand-new", ""), user("<local-command-stdout>Done</local-command-stdout>"),
			user("<system-reminder>Note</system-reminder>\nFix it<system-reminder>More</system-reminder>"),
			`"type":"assistant","message":{"model":"<synthetic>","content":"API Error"}`,
			user("[Request interrupted by user]"), user("<bash-input>ls</bash-input>"), user("Done") + `,"origin":{"kind":"task-notification"}`,
			`"type":"novel","message":7`,
			`"type":"attachment","attachment":{"type":"queued_command","prompt":"And lint"}`, says("Fixed"),
		},
		map[string][]string{"s": {"user: Fix it", "user: And lint", "assistant: Fixed"}},
	},
	{
		"a rewind leaves a dead branch, and parallel results do not",
		session{
			user("Go"), calls("a", "Read", "{}"), calls("b", "Grep", "{}"), result("b", "B", false), result("a", "A", false) + after(1), says("Ready"),
			user("Push"), calls("c", "Bash", "{}"), result("c", "pushed", false),
			user("Wait") + after(5), says("Waiting"),
		},
		map[string][]string{"s": {"user: Go", "Read{} -> A", "Grep{} -> B", "assistant: Ready", "user: Wait", "assistant: Waiting"}},
	},
	{
		"a rewind to the first prompt",
		session{user("Push"), says("Pushed"), user("Wait") + `,"parentUuid":null`},
		map[string][]string{"s": {"user: Wait"}},
	},
	{
		"compaction, a lost parent and repeated lines lose and add nothing",
		session{
			user("One"), says("1"),
			`"type":"system","subtype":"compact_boundary","parentUuid":null,"logicalParentUuid":"1"`,
			user("Summary") + `,"isCompactSummary":true`, user("Two"), says("1") + `,"uuid":"1"`, user("Three") + after(99),
		},
		map[string][]string{"s": {"user: One", "assistant: 1", "user: Two", "user: Three"}},
	},
	{
		"answers and refusals",
		session{
			user("Go"), calls("a", "AskUserQuestion", "{}"), result("a", "Minor", false),
			calls("b", "ExitPlanMode", "{}"), result("b", "Approved", false),
			calls("c", "Bash", "{}"), result("c", "The user doesn't want to proceed. To tell you how, the user said:\nTest first", true),
			calls("d", "Bash", "{}"), result("d", "PreToolUse:Bash hook error: no", true),
			calls("e", "Bash", "{}"), result("e", "Exit code 1\nPermission denied", true),
			calls("f", "Bash", "{}"), `"type":"attachment","attachment":{"type":"hook_blocking_error","hookEvent":"PreToolUse","toolUseID":"f"}`,
			result("f", "not yet", true), calls("g", "Bash", "{}"),
		},
		map[string][]string{"s": {
			"user: Go", "AskUserQuestion{} -> Minor", "user: Minor", "ExitPlanMode{} -> Approved", "user: Approved",
			"Bash{} -> The user doesn't want to proceed. To tell you how, the user said:\nTest first !error !denied", "user: Test first",
			"Bash{} -> PreToolUse:Bash hook error: no !error !denied", "Bash{} -> Exit code 1\nPermission denied !error",
			"Bash{} -> not yet !error !denied", "Bash{} -> !unfinished",
		}},
	},
	{
		"a use lasts until a skill starts in a later turn, and one in the same turn is nested",
		session{
			user("Hello"), says("Hi"),
			command("release", "1.2"), skillText, says("First notes"),
			calls("a", "Skill", `{"skill":"docs:changelog"}`), result("a", "Launching", false), skillText, says("Tag?"),
			user("Yes"), command("compact", ""), says("Tagged"),
			user("Again"), calls("b", "Skill", `{"skill":"release"}`), result("b", "Launching", false), skillText,
		},
		map[string][]string{
			"s:release": {
				"user: /release 1.2", "assistant: First notes", `Skill{"skill":"docs:changelog"} -> Launching`,
				"assistant: Tag?", "user: Yes", "assistant: Tagged",
			},
			"s:changelog": {"user: /release 1.2", `Skill{"skill":"docs:changelog"} -> Launching`, "assistant: Tag?", "user: Yes", "assistant: Tagged"},
			"s:release~2": {"user: Again", `Skill{"skill":"release"} -> Launching`},
		},
	},
	{
		"reading a skill starts it, unless it is in use, is to be edited or fails to load",
		session{
			user("Go"), calls("a", "Read", `{"file_path":"C:\\x\\SKILL.md"}`), result("a", "", false),
			user("On"), calls("b", "Read", `{"file_path":"/x/SKILL.md"}`), result("b", "", false),
			calls("c", "Skill", `{"skill":"z"}`), result("c", "Unknown", true),
			calls("d", "Read", `{"file_path":"y/SKILL.md"}`), result("d", "", false),
			calls("e", "Edit", `{"file_path":"y/SKILL.md"}`), result("e", "", false),
		},
		map[string][]string{"s:x": {
			"user: Go", `Read{"file_path":"C:\\x\\SKILL.md"} -> `, "user: On", `Read{"file_path":"/x/SKILL.md"} -> `,
			`Skill{"skill":"z"} -> Unknown !error`, `Read{"file_path":"y/SKILL.md"} -> `, `Edit{"file_path":"y/SKILL.md"} -> `,
		}},
	},
	{
		"a subagent in the same file is known by its task",
		session{
			user("Go"), calls("a", "Task", `{"prompt":"Look"}`),
			user("Look") + `,"isSidechain":true,"parentUuid":null`, calls("b", "Grep", "{}") + `,"isSidechain":true`,
			result("b", "found", false) + `,"isSidechain":true`, result("a", "It is there", false) + after(1),
		},
		map[string][]string{"s": {"user: Go", `Task{"prompt":"Look"} -> It is there`, "Grep{} -> found"}},
	},
}

func TestClaudeCode(t *testing.T) {
	for _, tt := range sessions {
		t.Run(tt.name, func(t *testing.T) {
			got := map[string][]string{}
			traces := mustCollect(t, decode(tt.lines.String()))
			for _, use := range traces {
				got[use.ID] = outline(use)
				_, skill, _ := strings.Cut(strings.TrimSuffix(use.ID, "~2"), ":")
				expect(t, "skill", use.Skill, skill)
			}
			expect(t, "traces", got, tt.want)

			enterFolder(t, map[string]string{"s.jsonl": tt.lines.String()})
			uses := slices.DeleteFunc(traces, func(t *contracts.Trace) bool { return t.Skill == "" })
			expect(t, "uses", mustCollect(t, trace.Uses(".")), uses)
		})
	}
}

func TestClaudeCodeCountsEachReplyOnce(t *testing.T) {
	traces := mustCollect(t, decode(session{
		command("a", ""), skillText, reply("m", 1, `{"type":"thinking"}`), reply("m", 40, `{"type":"text","text":"A"}`), says("B"),
		command("b", ""), skillText, says("C"),
	}.String()))
	expect(t, "ids", ids(traces), []string{"s:a", "s:b"})
	expect(t, "first usage", traces[0].Usage, contracts.Usage{InputTokens: 20, OutputTokens: 41})
	expect(t, "second usage", traces[1].Usage, contracts.Usage{InputTokens: 10, OutputTokens: 1})
}

func TestClaudeCodeSubagentFiles(t *testing.T) {
	enterFolder(t, map[string]string{
		"s.jsonl": session{
			user("Go"), calls("a", "Agent", "{}"), result("a", "Started", false) + `,"toolUseResult":{"agentId":"back","status":"async_launched"}`,
			calls("b", "Agent", "{}"), result("b", "Done", false) + `,"toolUseResult":{"agentId":"fore"}`, says("Waiting"), says("End") + `,"timestamp":"60"`,
		}.String(),
		"s/subagents/agent-fore.jsonl": session{user("Look"), calls("c", "Grep", "{}"), result("c", "found", false), says("Done")}.as("fore"),
		"s/subagents/agent-back.jsonl": session{user("Test"), calls("d", "Bash", "{}") + `,"timestamp":"50"`, result("d", "ok", false)}.as("back"),
	})
	for _, paths := range []string{".", "s.jsonl", "s s.jsonl"} {
		traces := mustCollect(t, trace.Read(strings.Fields(paths)...))
		expect(t, "ids", ids(traces), []string{"s"})
		expect(t, "events", outline(traces[0]), []string{
			"user: Go", "Agent{} -> Started", "Agent{} -> Done", "Grep{} -> found", "assistant: Waiting", "Bash{} -> ok", "assistant: End",
		})
		expect(t, "usage", traces[0].Usage, contracts.Usage{InputTokens: 70, OutputTokens: 7})
	}
	expect(t, "ids without the parent", ids(mustCollect(t, trace.Read("s"))), []string{"s:agent-back", "s:agent-fore"})
}

func TestClaudeCodeResumedSession(t *testing.T) {
	first := session{command("a", ""), skillText, says("A")}
	resumed := slices.Concat(first, session{command("b", ""), skillText, says("B") + `,"sessionId":"t"`})
	enterFolder(t, map[string]string{"s.jsonl": first.String(), "t.jsonl": resumed.String()})
	expect(t, "ids", ids(mustCollect(t, trace.Read("."))), []string{"s:a", "t:b"})
}

func TestClaudeCodeUseThatAResumedSessionContinues(t *testing.T) {
	first := session{command("a", ""), skillText, calls("c", "Bash", "{}")}
	longer := slices.Concat(first, session{result("c", "ok", false), user("Go on"), says("Done") + `,"sessionId":"t"`})
	for _, name := range []string{"earlier.jsonl", "then.jsonl"} {
		enterFolder(t, map[string]string{"s.jsonl": first.String(), name: longer.String()})
		expect(t, "ids of Read", ids(mustCollect(t, trace.Read("."))), []string{"t:a"})
		expect(t, "ids of Uses", ids(mustCollect(t, trace.Uses("."))), []string{"t:a"})
	}
}

func TestClaudeCodeSubagentFilesBesideTheSession(t *testing.T) {
	loads := session{user("Look"), calls("c", "Skill", `{"skill":"notes"}`), result("c", "Launching", false)}
	enterFolder(t, map[string]string{
		"s.jsonl": session{
			command("a", ""), skillText, calls("b", "Task", "{}"), result("b", "Done", false) + `,"toolUseResult":{"agentId":"own"}`,
		}.String(),
		"agent-own.jsonl":    session{user("Look"), calls("d", "Grep", "{}"), result("d", "found", false)}.as("own"),
		"agent-warmup.jsonl": loads.as("warmup"),
		"agent-orphan.jsonl": strings.ReplaceAll(loads.as("orphan"), `"sessionId":"s"`, `"sessionId":"gone"`),
	})
	expect(t, "ids of Read", ids(mustCollect(t, trace.Read("."))), []string{"gone:agent-orphan", "s:a"})
	uses := mustCollect(t, trace.Uses("."))
	expect(t, "ids of Uses", ids(uses), []string{"s:a"})
	expect(t, "events", outline(uses[0]), []string{"user: /a", "Task{} -> Done", "Grep{} -> found"})
}

func TestClaudeCodeStillBeingWritten(t *testing.T) {
	traces, problems := collect(decode(session{user("Go"), says("Going")}.String() + `{"type":"assist`))
	expectProblems(t, problems, "runs.jsonl:4: the record is cut short")
	expect(t, "ids", ids(traces), []string{"s"})
	expect(t, "events", outline(traces[0]), []string{"user: Go", "assistant: Going"})
}

func TestClaudeCodeSecretNamedInAnotherUse(t *testing.T) {
	const secret = "hunter" + "2x9"
	traces := mustCollect(t, decode(session{user("PASSWORD=" + secret), command("a", ""), skillText, says(secret)}.String()))
	if got := traces[0].Events[1].Text; !strings.HasPrefix(got, "[REDACTED:") {
		t.Errorf("the reply is %q", got)
	}
}
