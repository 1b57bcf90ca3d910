package skill_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/skill"
)

// header is the front matter of a valid skill in a folder named demo. The body starts on line 5.
const header = "---\nname: demo\ndescription: Cuts a release.\n---\n"

// A tree maps paths to contents. A content of "-> target" makes a symbolic link.
type tree map[string]string

// write creates the tree in a temporary folder, which it returns.
func (files tree) write(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			must(t, os.Symlink(target, path))
		} else {
			must(t, os.WriteFile(path, []byte(content), 0o644))
		}
	}
	return root
}

// open reads a skill in a folder named demo, whose only file has the given content.
func open(entry string) (*skill.Skill, error) {
	return skill.Open(contracts.Bundle{Folder: "demo", Entry: "SKILL.md", Files: []contracts.File{{Path: "SKILL.md", Data: []byte(entry)}}})
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// sameSkill compares all that a skill shows, except where it was read from.
func sameSkill(t *testing.T, got, want *skill.Skill) {
	t.Helper()
	equal(t, "name, description and entry", []string{got.Name, got.Description, got.Entry}, []string{want.Name, want.Description, want.Entry})
	equal(t, "clauses", flatten(got), flatten(want))
}

// flatten drops the links between clauses, which their ids repeat.
func flatten(s *skill.Skill) []skill.Clause {
	var flat []skill.Clause
	for c := range s.Clauses() {
		clause := *c
		clause.Parent, clause.Children = nil, nil
		flat = append(flat, clause)
	}
	return flat
}
