package skill_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/skill"
)

func TestPack(t *testing.T) {
	for _, tc := range []struct {
		name   string
		files  tree
		path   string
		folder string
		want   []string // the entry first
		absent []string
	}{
		{
			name: "a folder holds only the author's files",
			files: tree{
				"demo/SKILL.md": "\uFEFFGo.\r\n", "demo/a/b.md": "", "demo/a.md": "", "demo/c/machine.json": "",
				"demo/.env": "", "demo/.git/HEAD": "", "demo/a/node_modules/x.js": "",
				"demo/out/machine.json": "", "demo/out/manifest.json": "", "secret": "",
			},
			path: "demo", folder: "demo",
			want:   []string{"SKILL.md", "a.md", "a/b.md", "c/machine.json"},
			absent: []string{".env", ".git/HEAD", "a/node_modules/x.js", "out/machine.json", "../secret", "a", "a.md/b", "", ".", "skillwright.yaml"},
		},
		{
			name: "links stay within the bundle",
			files: tree{
				"demo/SKILL.md": "Go.", "demo/a/b.md": "", "demo/.env": "", "private/key": "",
				"demo/alias.md": "-> a/b.md", "demo/c": "-> a", "demo/a/loop": "-> ../a", "demo/self": "-> self", "demo/up": "-> .",
				"demo/env": "-> .env", "demo/key": "-> ../private/key", "demo/out": "-> ../private", "demo/broken": "-> nowhere",
			},
			path: "demo/SKILL.md", folder: "demo",
			want:   []string{"SKILL.md", "a/b.md", "alias.md", "c/b.md"},
			absent: []string{"env", "key", "out/key", "broken", "self", "a/loop/b.md", "up/SKILL.md"},
		},
		{
			name:  "the folder and the entry may be links",
			files: tree{"store/v1/skill.md": "-> ../text.md", "store/text.md": "Go.", "store/v1/a.md": "", "demo": "-> store/v1"},
			path:  "demo", folder: "demo",
			want: []string{"skill.md", "a.md"},
		},
		{
			name: "a lone file brings only what it refers to",
			files: tree{
				"docs/guide.md": "See [a](ref/a.md), [all](ref), `run.sh`, .env and [up](../up.md).", "docs/skillwright.yaml": "",
				"docs/ref/a.md": "Then b.md, and [back](../guide.md).", "docs/ref/b.md": "\x00", "docs/run.sh": "",
				"docs/ref/other.md": "", "docs/.env": "", "up.md": "",
			},
			path: "docs/guide.md", folder: "guide",
			want:   []string{"guide.md", "ref/a.md", "ref/b.md", "run.sh", "skillwright.yaml"},
			absent: []string{"ref/other.md", ".env"},
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s, err := skill.Load(filepath.Join(tc.files.write(t), tc.path))
			must(t, err)
			b, err := s.Pack()
			must(t, err)
			equal(t, "folder, name and entry", []string{b.Folder, s.Name, b.Entry}, []string{tc.folder, tc.folder, tc.want[0]})
			opened := roundTrip(t, s)

			var paths []string
			for _, f := range b.Files {
				paths = append(paths, f.Path)
				saved, err := os.ReadFile(filepath.Join(s.Dir, f.Path))
				must(t, err)
				read, err := s.ReadFile(f.Path)
				must(t, err)
				equal(t, f.Path, [][]byte{f.Data, read}, [][]byte{saved, saved})
			}
			equal(t, "paths", paths, slices.Sorted(slices.Values(tc.want)))
			for _, rel := range tc.absent {
				for _, s := range []*skill.Skill{s, opened} {
					if _, err := s.ReadFile(rel); !errors.Is(err, fs.ErrNotExist) {
						t.Errorf("ReadFile(%q) in %q: got %v, want fs.ErrNotExist", rel, s.Dir, err)
					}
				}
			}
		})
	}
}

// roundTrip checks that a skill survives being packed, and returns the copy.
func roundTrip(t *testing.T, s *skill.Skill) *skill.Skill {
	t.Helper()
	packed, err := s.Pack()
	must(t, err)
	opened, err := skill.Open(packed)
	must(t, err)
	sameSkill(t, opened, s)
	repacked, err := opened.Pack()
	must(t, err)
	if !reflect.DeepEqual(repacked, packed) {
		t.Error("the opened skill packs into another bundle")
	}
	return opened
}

func TestPackKeepsTheExecutableBit(t *testing.T) {
	dir := tree{"SKILL.md": "Go.", "run.sh": ""}.write(t)
	must(t, os.Chmod(filepath.Join(dir, "run.sh"), 0o755))
	s, err := skill.Load(dir)
	must(t, err)
	b, err := roundTrip(t, s).Pack()
	must(t, err)
	equal(t, "executable", []bool{b.Files[0].Executable, b.Files[1].Executable}, []bool{false, true})
}

func TestALargeBundleLoadsButDoesNotPack(t *testing.T) {
	dir := tree{"SKILL.md": header + "Go.", "video.mp4": ""}.write(t)
	must(t, os.Truncate(filepath.Join(dir, "video.mp4"), 65<<20))
	s, err := skill.Load(dir)
	must(t, err)
	if _, err := s.Pack(); !errors.Is(err, skill.ErrLimit) || !strings.Contains(err.Error(), "video.mp4") {
		t.Errorf("Pack: got %v, want ErrLimit naming the file", err)
	}
	if r := skill.Lint(dir); !r.Loaded || r.Tokens != nil || contracts.FirstError(r.Findings).Code != "over-limit" {
		t.Errorf("Lint: got %+v, want a loaded skill that is over a limit", r)
	}
}

func TestLoadErrors(t *testing.T) {
	t.Chdir(tree{"empty/notes.txt": "", "broken/SKILL.md": "-> nowhere"}.write(t))
	for path, want := range map[string]string{
		"absent":          "absent: no such file or directory",
		"empty":           "empty: no skill: the folder has no SKILL.md",
		"empty/notes.txt": "empty/notes.txt: no skill: not a Markdown file",
		"broken":          "broken/SKILL.md: no such file or directory",
	} {
		if _, err := skill.Load(path); err == nil || err.Error() != want {
			t.Errorf("Load(%q): got %v, want %q", path, err, want)
		}
	}
}

func TestOpenRejectsBadBundles(t *testing.T) {
	many := make([]string, 10_001)
	for i := range many {
		many[i] = strconv.Itoa(i)
	}
	for want, paths := range map[string][]string{
		"SKILL.md: file does not exist":                                        {"a.md"},
		"../a.md: not a clean path within the bundle":                          {"SKILL.md", "../a.md"},
		"SKILL.md: listed twice in the bundle":                                 {"SKILL.md", "SKILL.md"},
		"demo: over a limit: the bundle has more than 10000 files and folders": many,
	} {
		b := contracts.Bundle{Folder: "demo", Entry: "SKILL.md"}
		for _, path := range paths {
			b.Files = append(b.Files, contracts.File{Path: path})
		}
		if _, err := skill.Open(b); err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
