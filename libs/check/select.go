package check

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sourcegraph/conc/iter"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/skill"
)

// Paths checks skills, folders of skills, machine files, builds, and the names of
// skills stored under home. Any other part of a skill or a build stands for the whole,
// and nothing is checked twice. Each path that is none of these is a problem.
func Paths(home string, paths []string) (results []Result, problems []error) {
	s := newSelection(home)
	for _, path := range paths {
		s.add(path)
	}
	return s.check()
}

// Changed checks the skills and builds that hold any of the files, which
// need not exist any more. It passes over the files that belong to none.
func Changed(home string, files []string) (results []Result, problems []error) {
	s := newSelection(home)
	for _, file := range files {
		if owner := s.owner(filepath.Dir(file)); owner != "" {
			s.addWhole(owner)
		}
	}
	return s.check()
}

// A selection gathers what is to be checked, in the order in which it was first named.
type selection struct {
	home     string
	jobs     []func() Result
	problems []error
	taken    map[string]bool   // the absolute path of each skill and machine
	owners   map[string]string // what owner has returned, by its argument
}

func newSelection(home string) *selection {
	return &selection{home: home, taken: map[string]bool{}, owners: map[string]string{}}
}

func (s *selection) check() ([]Result, []error) {
	return iter.Map(s.jobs, func(job *func() Result) Result { return (*job)() }), s.problems
}

func (s *selection) add(path string) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), build.Is(path): // What is no file may be a stored name.
		s.addMachine(path)
	case err == nil && !info.IsDir():
		s.addFile(path)
	default:
		s.addSkillsAt(path)
	}
}

func (s *selection) addFile(path string) {
	owner := s.owner(filepath.Dir(path))
	switch {
	case strings.EqualFold(filepath.Ext(path), ".json") && (owner == "" || looksLikeMachine(path)):
		s.addMachine(path)
	case owner == "", isEntry(path) && !build.Is(owner):
		s.addSkillsAt(path)
	default:
		s.addWhole(owner)
	}
}

func (s *selection) addSkillsAt(path string) {
	found, err := skill.Find(path)
	switch {
	case err != nil:
		s.problems = append(s.problems, err)
	case len(found) > 0:
		for _, each := range found {
			s.addSkill(each)
		}
	case s.owner(path) != "":
		s.addWhole(s.owner(path))
	default:
		s.problems = append(s.problems, fmt.Errorf("%s: no skill, machine or build here", path))
	}
}

// addWhole adds a build or a skill, without the skills that are nested in it.
func (s *selection) addWhole(dir string) {
	if build.Is(dir) {
		s.addMachine(dir)
	} else {
		s.addSkill(dir)
	}
}

func (s *selection) addSkill(path string) {
	identity := path
	if isEntry(path) {
		identity = filepath.Dir(path)
	}
	if s.take(identity) {
		s.jobs = append(s.jobs, func() Result { return checkSkill(path) })
	}
}

func (s *selection) addMachine(ref string) {
	identity := ref
	if build.Is(ref) {
		identity = filepath.Join(ref, build.MachineFile)
	}
	if !s.take(identity) {
		return
	}
	b, err := build.Open(s.home, ref)
	if err != nil {
		s.problems = append(s.problems, err)
		return
	}
	s.jobs = append(s.jobs, func() Result { return checkMachine(ref, b) })
}

// take reports whether path is new to the selection.
func (s *selection) take(path string) bool {
	path = absolute(path)
	if s.taken[path] {
		return false
	}
	s.taken[path] = true
	return true
}

// owner returns the nearest skill or build at or above dir within its repository,
// or "". The copy of a skill in a build belongs to the build.
func (s *selection) owner(dir string) string {
	owner, ok := s.owners[dir]
	if ok {
		return owner
	}
	switch parent := filepath.Join(dir, ".."); {
	case filepath.Base(absolute(dir)) == build.SkillFolder && build.Is(parent):
		owner = parent
	case build.Is(dir), holdsEntry(dir):
		owner = dir
	case !exists(filepath.Join(dir, ".git")) && absolute(parent) != absolute(dir):
		owner = s.owner(parent)
	}
	s.owners[dir] = owner
	return owner
}

func isEntry(path string) bool { return strings.EqualFold(filepath.Base(path), "SKILL.md") }

// holdsEntry reports whether dir is a skill, be it one that does not load.
func holdsEntry(dir string) bool {
	_, err := skill.Load(dir)
	return !errors.Is(err, skill.ErrNoSkill) && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission)
}

// looksLikeMachine tells a machine, sound or not, from the other JSON files that a skill or a build holds.
func looksLikeMachine(path string) bool {
	data, err := os.ReadFile(path)
	return err == nil && gjson.GetBytes(data, "format").Exists() && gjson.GetBytes(data, "states").Exists()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
