package trace

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// Local returns the folders in which Claude Code, Codex and Gemini CLI keep the
// transcripts of the user with this home and environment. Those that hold none are left out.
//
// OpenCode keeps its sessions in a database, so they have to be exported first.
func Local(home string, getenv func(string) string) []string {
	claude := cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	codex := cmp.Or(getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	gemini := filepath.Join(cmp.Or(getenv("GEMINI_CLI_HOME"), home), ".gemini", "tmp")

	folders := []string{filepath.Join(claude, "projects"), filepath.Join(codex, "sessions"), filepath.Join(codex, "archived_sessions")}
	// Beside a project's chats lie logs and checkpoints, which repeat them.
	projects, _ := os.ReadDir(gemini) // a client that was never used has no folder
	for _, project := range projects {
		folders = append(folders, filepath.Join(gemini, project.Name(), "chats"))
	}
	return slices.DeleteFunc(folders, func(folder string) bool {
		for _, err := range walk(folder) {
			if err == nil {
				return false
			}
		}
		return true
	})
}
