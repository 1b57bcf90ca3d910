package trace_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/libs/trace"
)

func TestLocal(t *testing.T) {
	enterFolder(t, map[string]string{
		"home/.claude/projects/p/s.jsonl":               run("claude"),
		"home/.claude/projects/p/sessions-index.json":   `{"version":1,"entries":[]}`,
		"home/.claude/projects/p/s/tool-results/a.json": `{"cut`,
		"home/.codex/sessions/notes.txt":                "",
		"home/.gemini/tmp/p/chats/session-1.jsonl":      run("gemini"),
		"home/.gemini/tmp/p/checkpoint-a.json":          run("checkpoint"),
		"other/projects/p/s.jsonl":                      run("other"),
		"other/archived_sessions/rollout-1.jsonl":       run("archived"),
	})
	for _, tt := range []struct {
		env          map[string]string
		folders, ids string
	}{
		{nil, "home/.claude/projects home/.gemini/tmp/p/chats", "claude gemini"},
		{
			map[string]string{"CLAUDE_CONFIG_DIR": "other", "CODEX_HOME": "other", "GEMINI_CLI_HOME": "other"},
			"other/projects other/archived_sessions", "other archived",
		},
	} {
		folders := trace.Local("home", func(name string) string { return tt.env[name] })
		expect(t, "folders", folders, strings.Fields(filepath.FromSlash(tt.folders)))
		expect(t, "ids", ids(mustCollect(t, trace.Read(folders...))), strings.Fields(tt.ids))
	}
}
