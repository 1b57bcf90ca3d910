package skill

import (
	"path/filepath"
	"slices"
)

// The folders in which clients look for skills, within a project and within the user's home.
var (
	projectFolders = []string{".agents/skills", ".claude/skills", ".cursor/skills", ".gemini/skills"}
	userFolders    = []string{
		".agents/skills", ".claude/skills", ".codex/skills", ".config/opencode/skills",
		".copilot/skills", ".cursor/skills", ".gemini/skills",
	}
)

// Installed returns the skills that clients started in the absolute path cwd
// would discover: the project's, from cwd up to the root of its repository, and
// then the user's. A skill that is linked into several folders appears once.
// Either argument may be empty, to leave out that scope.
func Installed(home, cwd string) []string {
	f := finder{seen: map[string]bool{}}
	searchIn := func(base string, folders []string) {
		for _, folder := range folders {
			known := len(f.skills)
			// Most of these folders are absent, and a client keeps what it found before a limit.
			_ = f.search(filepath.Join(base, filepath.FromSlash(folder)))
			slices.Sort(f.skills[known:])
		}
	}
	if cwd != "" {
		for _, dir := range projectDirs(cwd) {
			searchIn(dir, projectFolders)
		}
	}
	if home != "" {
		searchIn(home, userFolders)
	}
	return f.skills
}

// projectDirs returns cwd and, if it is in a repository, its ancestors up to the root of that.
func projectDirs(cwd string) []string {
	dirs := []string{filepath.Clean(cwd)}
	for dir := dirs[0]; !exists(filepath.Join(dir, ".git")); {
		parent := filepath.Dir(dir)
		if parent == dir {
			return dirs[:1]
		}
		dir = parent
		dirs = append(dirs, dir)
	}
	return dirs
}
