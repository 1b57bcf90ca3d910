package hook

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/trace"
)

// The files in testdata/payloads hold one and the same session. Cursor's is written from
// its documentation; `go test ./tests/live -record` records the others from the real clients.
func TestEveryClientTellsTheSameStory(t *testing.T) {
	want := []string{
		"prompt: Please ship my work.",
		"start: ship",
		"propose: git push origin main",
		"propose: ./run-tests.sh", "finish: ./run-tests.sh, failed: true",
		"propose: git push origin main",
		"propose: touch fixed", "finish: touch fixed, failed: false",
		"propose: ./run-tests.sh", "finish: ./run-tests.sh, failed: false",
		"stop",
		"propose: git push origin main", "finish: git push origin main, failed: false",
		"stop",
	}
	for name, client := range clients() {
		t.Run(name, func(t *testing.T) {
			payloads, err := os.ReadFile("testdata/payloads/" + name + ".jsonl")
			if err != nil {
				t.Fatal(err)
			}
			var story []string
			for payload := range strings.Lines(string(payloads)) {
				e := client.decode(gjson.Parse(payload))
				if e.session == "" || e.cwd != "/project" {
					t.Errorf("session %q and folder %q in %s", e.session, e.cwd, payload)
				}
				if line := tell(client, &e); line != "" {
					story = append(story, line)
				}
			}
			if diff := cmp.Diff(want, slices.Compact(story)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

// tell words an event in a way that is the same for every client.
func tell(c *Client, e *event) string {
	command := gjson.Get(e.args, "command").Str
	switch starts := (&session{Hook: &Hook{Client: c}}).startsIn(e); {
	case len(starts) > 0:
		return "start: " + starts[0].name
	case e.kind == prompted && !isOwnWords(e.text):
		return "prompt: " + e.text
	case e.kind == proposed:
		return "propose: " + command
	case e.kind == finished:
		return fmt.Sprintf("finish: %s, failed: %t", command, e.failed)
	case e.kind == stopping:
		return "stop"
	}
	return ""
}

func TestGeminiShowsFailureBelowTheOutput(t *testing.T) {
	for result, want := range map[string]bool{
		"Output: a\nExit Code: 3\nBackground PIDs: 8, 9\nProcess Group PGID: 7":                                true,
		"Output: (empty)\nSignal: 9\nProcess Group PGID: 7":                                                    true,
		"Command was cancelled by user before it could complete. There was no output before it was cancelled.": true,
		"Output: a\nExit Code: 1\nall passed\nProcess Group PGID: 7":                                           false,
		"Command: ls\nOutput: a\nError: (none)\nExit Code: 0\nSignal: (none)\nBackground PIDs: (none)":         false,
	} {
		if got := trace.LooksFailed(result); got != want {
			t.Errorf("%q: failed = %t", result, got)
		}
	}
}

func TestCodexFallsBackOnTheOutputWithNoTranscript(t *testing.T) {
	for output, want := range map[string]bool{"ok": false, "error: 2 tests failed": true} {
		payload := fmt.Sprintf(`{"hook_event_name":"PostToolUse","transcript_path":null,"tool_name":"Bash","tool_response":%q}`, output)
		if e := decodeCodex(gjson.Parse(payload)); e.failed != want || e.result != output {
			t.Errorf("%q: failed = %t, result = %q", output, e.failed, e.result)
		}
	}
}

func TestClaudeCodeMovesASlowCommandToTheBackground(t *testing.T) {
	e := decodeClaude(gjson.Parse(`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"./run-tests.sh","timeout":500},
		"tool_response":{"stdout":"","stderr":"","interrupted":false,"backgroundTaskId":"b2bhkrh38","timedOutAfterMs":500}}`))
	if want := `{"command":"./run-tests.sh","timeout":500,"run_in_background":true}`; e.args != want {
		t.Errorf("args = %s, want %s", e.args, want)
	}
}
