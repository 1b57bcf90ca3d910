package skill_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/skillwright/skillwright/libs/skill"
)

func TestFind(t *testing.T) {
	t.Chdir(tree{
		"all/b/SKILL.md": "", "all/b/sub/skill.md": "", "all/b/notes.md": "",
		"all/.claude/skills/c/SKILL.md": "",
		"all/a-alias":                   "-> b", "all/loop": "-> .", "all/linked": "-> ../elsewhere", "all/broken": "-> nowhere",
		"all/1/2/3/4/5/6/SKILL.md": "", "all/1/2/3/4/5/6/7/SKILL.md": "",
		"all/.git/x/SKILL.md": "", "all/node_modules/x/SKILL.md": "",
		"all/out/machine.json": "", "all/out/manifest.json": "", "all/out/skill/SKILL.md": "",
		"elsewhere/SKILL.md": "", "none/a.txt": "",
	}.write(t))
	for path, want := range map[string][]string{
		"all":            {"all/.claude/skills/c", "all/1/2/3/4/5/6", "all/b", "all/b/sub", "all/linked"},
		"all/b/":         {"all/b", "all/b/sub"},
		"all/a-alias":    {"all/a-alias", "all/a-alias/sub"},
		"all/b/notes.md": {"all/b/notes.md"},
		"none":           nil,
	} {
		got, err := skill.Find(path)
		must(t, err)
		equal(t, path, got, want)
	}
	for path, want := range map[string]error{"absent": fs.ErrNotExist, "none/a.txt": skill.ErrNoSkill} {
		if _, err := skill.Find(path); !errors.Is(err, want) {
			t.Errorf("Find(%q): got %v, want %v", path, err, want)
		}
	}
}

func TestFindGivesUpAmongTooManyFolders(t *testing.T) {
	dir := t.TempDir()
	for i := range 2000 {
		must(t, os.Mkdir(filepath.Join(dir, strconv.Itoa(i)), 0o755))
	}
	if _, err := skill.Find(dir); !errors.Is(err, skill.ErrLimit) {
		t.Errorf("got %v, want ErrLimit", err)
	}
}

func TestInstalled(t *testing.T) {
	root := tree{
		".agents/skills/above/SKILL.md":           "",
		"repo/.git/HEAD":                          "",
		"repo/.agents/skills/team/SKILL.md":       "",
		"repo/app/.claude/skills/near/SKILL.md":   "",
		"home/.agents/skills/mine/SKILL.md":       "",
		"home/.claude/skills/mine":                "-> ../../.agents/skills/mine",
		"home/.config/opencode/skills/o/SKILL.md": "",
	}.write(t)
	in := func(paths ...string) []string {
		for i, path := range paths {
			paths[i] = filepath.Join(root, path)
		}
		return paths
	}
	home := filepath.Join(root, "home")
	equal(t, "in a repository", skill.Installed(home, filepath.Join(root, "repo/app")),
		in("repo/app/.claude/skills/near", "repo/.agents/skills/team", "home/.agents/skills/mine", "home/.config/opencode/skills/o"))
	equal(t, "at home", skill.Installed(home, home), in("home/.agents/skills/mine", "home/.config/opencode/skills/o"))
}
