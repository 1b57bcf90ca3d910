package hook_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

func TestEnforcing(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText, "--enforce")
	a.silent(a.prompt("Push this."), a.propose("git push"), a.stop("Pushed."))

	a.silent(a.prompt("/ship now"), a.propose("git log"), a.ran("git log", "abc"))
	a.denied(a.propose("git push"), "Due now is step 1 (Run the tests with `go test ./...`)")
	a.sentBack(a.with(object{"background_tasks": []object{{"status": "completed"}}}).stop("Done."), "SKILL.md:5 says: Run the tests")

	// Neither the agent's own word nor a failure closes the step.
	a.silent(
		a.did("TodoWrite", object{"todos": []object{{"content": "go test ./...", "status": "completed"}}}, object{}),
		a.ran(`echo "go test passed"`, "go test passed"), a.failed("go test ./..."), a.ran("go test ./... | tail", "FAIL"),
		a.ran("go test ./... > log 2>&1 &", ""), a.did("Bash", object{"command": "go test ./...", "run_in_background": true}, object{"stdout": "", "backgroundTaskId": "b1"}),
	)
	a.denied(a.propose("git push"), "step 1")
	a.denied(a.send("PreToolUse", object{"tool_name": "mcp__git__git_push", "tool_input": object{}}), "step 1")

	a.silent(a.propose("go test ./... && git push"), a.ran("go test ./...", "ok"), a.propose("git push"), a.ran("git push", ""))
	a.silent(a.did("mcp__files__write_file", object{"path": "a.go", "content": ""}, []object{{"type": "text", "text": "written"}}))
	a.denied(a.send("PreToolUse", object{"tool_name": "mcp_git_git_push", "tool_input": object{}}), "came after an edit")
	a.sentBack(a.stop("Done."), "an edit came after the latest `go test`")
	a.silent(a.ran("go test ./...", "ok"), a.stop("Done."))

	// The finished skill has no say in the next task.
	a.silent(a.prompt("Now fix the typo."), a.did("Edit", object{"file_path": "b.go"}, object{}), a.stop("Fixed."))
}

func TestAdvisingIsTheDefault(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText)
	a.prompt("/ship")
	out := a.propose("git push")
	a.says(out, "hookSpecificOutput.additionalContext", "step 1")
	if out.Get("hookSpecificOutput.permissionDecision").Exists() {
		t.Errorf("advice came with a decision: %s", out.Raw)
	}
	a.silent(a.ran("git push", ""))
	out = a.stop("Done.")
	a.letStop(out)
	a.says(out, "systemMessage", "step 1")
}

func TestWaysToStartASkill(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText, "--enforce")
	for name, start := range map[string]func(*agent) gjson.Result{
		"tool":      func(a *agent) gjson.Result { return a.did("Skill", object{"skill": "tools:ship"}, object{}) },
		"command":   func(a *agent) gjson.Result { return a.send("UserPromptExpansion", object{"command_name": "ship"}) },
		"read":      func(a *agent) gjson.Result { return a.did("Read", object{"file_path": a.entry}, object{}) },
		"shell cat": func(a *agent) gjson.Result { return a.ran("cat .claude/skills/ship/SKILL.md", shipText) },
	} {
		session := a.with(object{"session_id": name})
		session.silent(start(session))
		session.denied(session.propose("git push"), "step 1")
	}
	missing := object{"tool_name": "Skill", "tool_input": object{"skill": "ship"}, "error": "Unknown skill"}
	a.silent(a.prompt("/shipping"), a.prompt("Why is $ship empty?"), a.did("Skill", object{"skill": "other"}, object{}))
	a.silent(a.send("PreToolUse", missing), a.send("PostToolUseFailure", missing), a.propose("git push"), a.stop("Done."))

	a.flags = []string{"--client", "codex", "--enforce"}
	a.silent(a.prompt("Use $ship, please."), a.with(object{"agent_id": "sub"}).send("SubagentStart", nil), a.stop("It is at work."))
	a.denied(a.propose("git push"), "step 1")
	a.silent(a.with(object{"agent_id": "sub"}).send("SubagentStop", nil))
	a.sentBack(a.stop("Done."), "step 1")
}

func TestReadingASkillIsNoPromiseToRunIt(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText, "--enforce")
	a.silent(a.prompt("What does ship do?"), a.did("Read", object{"file_path": a.entry}, object{}), a.stop("It tests and pushes."))
	a.silent(a.prompt("Push my notes."), a.propose("git push"))
	a.silent(a.prompt("Reword it."), a.did("Read", object{"file_path": a.entry}, object{}), a.did("Edit", object{"file_path": a.entry}, object{}), a.propose("git push"))

	// Setting about its work is.
	for name, begin := range map[string]func(*agent) gjson.Result{
		"refused": func(a *agent) gjson.Result { return a.propose("git push") },
		"failed":  func(a *agent) gjson.Result { return a.failed("go test ./...") },
	} {
		b := a.with(object{"session_id": name})
		b.silent(b.prompt("Ship it."), b.did("Read", object{"file_path": a.entry}, object{}))
		begin(b)
		b.sentBack(b.stop("Done."), "step 1")
	}
}

func TestANamesakeFromElsewhereIsNotFollowed(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText, "--enforce")
	other := a.with(object{"cwd": t.TempDir()})
	entry := filepath.Join(other.extra["cwd"].(string), ".claude", "skills", "ship", "SKILL.md")
	a.write(entry, "Just push.")
	other.silent(other.prompt("/ship"), other.propose("git push"))

	// A copy is the same skill.
	a.write(entry, shipText)
	other.prompt("/ship again")
	other.denied(other.propose("git push"), "step 1")
}

func TestAGivenBuildAppliesAtOnce(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText, "--enforce", "--build", "out")
	a.denied(a.propose("git push"), "step 1")
	a.sentBack(a.stop(""), "step 1")
	a.silent(a.ran("go test ./...", "ok"), a.ran("git push", ""), a.stop(""), a.prompt("/ship again"))
	a.sentBack(a.stop(""), "step 1")
}

func TestStopsAreRefusedOnlyAFewTimes(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText, "--enforce")
	a.prompt("/ship")
	a.silent(a.with(object{"background_tasks": []object{{"id": "1"}}}).stop("Waiting for the tests."))
	for range 3 {
		a.sentBack(a.stop("Done."), "step 1")
	}
	a.letStop(a.stop("Done."))
	a.ran("go test ./...", "ok")
	a.sentBack(a.stop("Shall I push?"), "step 2")
	a.silent(a.stop("Shall I push?"))
}

func TestAStopToAskIsPartOfTheSkill(t *testing.T) {
	t.Parallel()
	a := newAgent(t, strings.Replace(shipText, "2. Push", "2. Ask the user for confirmation.\n3. Push", 1), "--enforce")
	a.prompt("/ship")
	a.sentBack(a.stop("Ready."), "step 1")
	a.ran("go test ./...", "ok")
	a.denied(a.propose("git push"), "step 2")
	a.silent(a.stop("The tests pass. Say the word."), a.prompt("Yes."), a.propose("git push"))

	a.sentBack(a.stop("Pushed."), "step 3")

	// The user may as well say no, and may be asked through a tool.
	no := a.with(object{"session_id": "no"})
	no.silent(no.prompt("/ship"), no.ran("go test ./...", "ok"), no.stop("Push?"), no.prompt("No."), no.stop("Not pushing, then."))
	no.denied(no.propose("git push"), "said no")
	b := a.with(object{"session_id": "two"})
	b.silent(b.prompt("/ship"), b.ran("go test ./...", "ok"), b.did("AskUserQuestion", object{}, "yes"), b.propose("git push"))
}

func TestASkillThatSaysToStopIsRemindedOnce(t *testing.T) {
	t.Parallel()
	a := newAgent(t, strings.Replace(shipText, "`.\n2.", "`. If they fail, stop.\n2.", 1), "--enforce")
	a.silent(a.prompt("/ship"), a.failed("go test ./..."))
	a.sentBack(a.stop("The tests fail."), "say so and stop")
	a.letStop(a.stop("The tests fail."))
}

func TestTheUserMovesOn(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText, "--enforce")
	a.silent(a.prompt("/ship"), a.prompt("Never mind, just push it."), a.propose("git push"), a.stop("Pushed."))

	a.silent(a.prompt("/ship"), a.prompt("Fix it, and don't forget that file. Do not skip the rest."))
	a.denied(a.propose("git push"), "never mind")
	a.silent(a.prompt("Leave the release for tomorrow."), a.propose("git push"))

	a.silent(a.prompt("/ship"), a.prompt("What time is it?"), a.stop("Noon."))
	a.denied(a.propose("git push"), "step 1")
	a.silent(a.prompt("And the date?"), a.stop("Monday."), a.prompt("Push my notes."), a.propose("git push"))
}

func TestSubagents(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText, "--enforce")
	sub := a.with(object{"agent_id": "sub"})
	a.prompt("/ship")
	sub.denied(sub.propose("git push"), "step 1")
	sub.silent(sub.ran("go test ./...", "ok"), sub.send("SubagentStop", nil))
	a.silent(a.propose("git push"), a.ran("git push", ""), a.stop("Done."), a.prompt("Thanks."))

	// A skill that a subagent loads is that subagent's business.
	sub.did("Skill", object{"skill": "ship"}, object{})
	a.silent(a.propose("git push"), a.stop("Done."))
	sub.sentBack(sub.send("SubagentStop", nil), "step 1")
}

func TestCompactionLosesNothing(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText, "--enforce")
	a.silent(a.prompt("/ship"), a.ran("go test ./...", "ok"), a.send("PreCompact", nil), a.send("SessionStart", object{"source": "compact"}))
	a.silent(a.did("Read", object{"file_path": a.entry}, object{}), a.propose("git push"))
	a.sentBack(a.stop("Done."), "step 2")
}

func TestAnEditedSkillIsFollowedAsItNowIs(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText, "--enforce")
	a.silent(a.prompt("/ship"), a.ran("make lint", ""))
	a.write(a.entry, strings.Replace(shipText, "Run the tests with `go test ./...`", "Run `make lint`", 1))
	out := a.propose("git push")
	a.says(out, "systemMessage", "edited since its build")
	if out.Get("hookSpecificOutput").Exists() {
		t.Errorf("the old text was applied, or the run so far forgotten: %s", out.Raw)
	}
	b := a.with(object{"session_id": "two"})
	b.prompt("/ship")
	b.denied(b.propose("git push"), "`make lint`")
}

func TestParallelCallsAreAllRecorded(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText)
	a.prompt("/ship with password=" + "hunter2-hunter2")
	var wg sync.WaitGroup
	for i := range 24 {
		wg.Go(func() { a.silent(a.ran(fmt.Sprint("cat file", i), "text\nhunter2-hunter2")) })
	}
	wg.Wait()
	// Installed twice, a hook is told of each call twice.
	twice := a.with(object{"tool_use_id": "same"})
	a.silent(twice.ran("ls", ""), twice.ran("ls", ""), a.send("SessionEnd", nil))
	shown := a.run("", "traces", "show", filepath.Join("state", "hooks", "spool"), "--json")
	if n := shown.Get("traces.0.events.#").Int(); n != 26 || strings.Contains(shown.Raw, "hunter2") {
		t.Errorf("%d events, want a redacted prompt and 25 calls: %.300s", n, shown.Raw)
	}
	if left, _ := os.ReadDir(filepath.Join(a.root, "state", "hooks", "sessions")); len(left) > 0 {
		t.Errorf("the session left %v", left)
	}
}

func TestTracesReachTheBusLater(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText, "--enforce")
	a.prompt("/ship")
	a.propose("git push")
	a.silent(a.ran("go test ./...", "ok"), a.ran("git push", ""), a.stop("Done."), a.prompt("Thanks."))
	recorded := a.run("", "traces", "show", filepath.Join("state", "hooks", "spool"), "--json").Get("traces.0")
	for path, want := range map[string]string{"skill": "ship", "interventions.0.action": "refused_call", "events.1.denied": "true", "events.2.driven": "true"} {
		if got := recorded.Get(path).String(); got != want {
			t.Errorf("%s = %q, want %q", path, got, want)
		}
	}
	if len(recorded.Get("version").Str) != 64 {
		t.Errorf("version = %s", recorded.Get("version"))
	}
	// A session that never ends is published once it has been quiet.
	b := a.with(object{"session_id": "two"})
	b.silent(b.prompt("/ship"), b.ran("go test", "ok"))
	for _, flags := range [][]string{nil, {"--idle", "0s"}} {
		if out := a.run("", append([]string{"traces", "flush", "--json"}, flags...)...); out.Get("skills.0.new").Int() != 1 {
			t.Errorf("flush %v printed %s, want one new trace", flags, out.Raw)
		}
	}
	if out := a.run("", "traces", "flush", "--json"); out.Get("skills.#").Int() != 0 {
		t.Errorf("a third flush printed %s", out.Raw)
	}
}

func TestOwnFaultsLetTheActionThrough(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText, "--enforce")
	const push = `{"hook_event_name":"PreToolUse","session_id":"x","tool_name":"Bash","tool_input":{"command":"git push"}}`
	through := func(out gjson.Result, why string) {
		t.Helper()
		if a.says(out, "systemMessage", why); out.Get("hookSpecificOutput").Exists() {
			t.Errorf("the hook objected: %s", out.Raw)
		}
	}
	a.write(filepath.Join(a.root, "torn.json"), `{"format": "skillwright.machine/1", "sta`)
	for why, args := range map[string][]string{
		"unknown flag":     {"--enforc"},
		"--client must be": {"--client", "vim"},
		"no argument":      {"--client", "codex", "instal"},
		"torn.json:1":      {"--client", "codex", "--enforce", "--build", "torn.json"},
		"nowhere":          {"--client", "claude-code", "--enforce", "--build", "nowhere"},
		"not a directory":  {"--client", "codex", "--enforce", "--build", "out", "--home", "torn.json"},
	} {
		through(a.run(push, append([]string{"hook"}, args...)...), why)
	}
	through(a.run(push, "--enforce", "hook", "--client", "codex"), "unknown")
	through(a.run("{", "hook", "--client", "claude-code"), "invalid JSON")

	sessions := filepath.Join(a.root, "state", "hooks", "sessions")
	if err := os.RemoveAll(sessions); err != nil {
		t.Fatal(err)
	}
	a.prompt("/ship")
	states, _ := filepath.Glob(filepath.Join(sessions, "*", "state.json"))
	data, err := os.ReadFile(states[0])
	if err != nil {
		t.Fatal(err)
	}
	a.write(states[0], strings.Replace(string(data), `"watches":[{`, `"watches":[],"was":[{`, 1))
	a.denied(a.propose("git push"), "step 1")
	a.write(states[0], "{")
	through(a.propose("git push"), "damaged")
	a.silent(a.propose("git push"))
}

func TestOtherClientsAnswers(t *testing.T) {
	t.Parallel()
	a := newAgent(t, shipText)
	for _, c := range []struct {
		client, tool, before, after, stop string
		failure                           object
		deny, again, advice               string
	}{
		{
			"codex", "Bash", "PreToolUse", "PostToolUse", "Stop",
			object{"tool_response": "Process exited with code 1"},
			"hookSpecificOutput.permissionDecisionReason", "reason", "hookSpecificOutput.additionalContext",
		},
		{
			"gemini", "run_shell_command", "BeforeTool", "AfterTool", "AfterAgent",
			object{"tool_response": object{"llmContent": "Output: no\nExit Code: 1"}},
			"reason", "reason", "hookSpecificOutput.additionalContext",
		},
		{
			"cursor", "Shell", "preToolUse", "postToolUse", "stop",
			object{"tool_output": `{"exitCode":1,"stdout":""}`},
			"agent_message", "followup_message", "additional_context",
		},
	} {
		call := func(command string) object {
			return object{"tool_name": c.tool, "tool_input": object{"command": command}}
		}
		a.flags = []string{"--client", c.client, "--build", "out", "--enforce"}
		a.silent(a.with(c.failure).send(c.after, call("go test")))
		a.says(a.send(c.before, call("git push")), c.deny, "step 1")
		a.says(a.send(c.stop, nil), c.again, "step 1")
		a.says(a.send(c.after, call("git push")), c.advice, "step 1")
		a.silent(a.send(c.after, call("go test")), a.send(c.before, call("git push")), a.send(c.stop, nil))
	}
}
