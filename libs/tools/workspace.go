package tools

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skillwright/skillwright/libs/sandbox"
)

// skillVariable names the skill's folder in commands and paths.
const skillVariable = "CLAUDE_SKILL_DIR"

var errClosed = errors.New("the tools have been closed")

// A workspace is what the local tools may reach.
type workspace struct {
	dir, skill string
	confined   bool
	policy     sandbox.Policy

	once sync.Once
	// sandbox is set by prepare, if the workspace is confined.
	sandbox *sandbox.Sandbox
	refusal error

	// editing keeps two changes to one file from losing either.
	editing sync.Mutex
}

func newWorkspace(c Config) (*workspace, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	resolve := func(paths ...string) (resolved []string) {
		for _, path := range paths {
			if path != "" {
				resolved = append(resolved, sandbox.Resolve(from(cwd, path)))
			}
		}
		return resolved
	}
	work, skill := resolve(cmp.Or(c.Workdir, ".")), resolve(c.SkillDir)
	return &workspace{dir: work[0], skill: cmp.Or(skill...), confined: c.Sandbox, policy: sandbox.Policy{
		Writable: work,
		Readable: slices.Concat(skill, resolve(c.Readable...)),
		Private:  slices.Concat(resolve(os.Getenv("SKILLWRIGHT_HOME")), resolve(c.Private...)),
		Network:  c.Network,
	}}, nil
}

// from returns a path as seen from a folder.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// prepare sets the sandbox up on first use, and returns why local tools cannot run.
func (w *workspace) prepare() error {
	w.once.Do(func() { w.refusal = w.setUp() })
	return w.refusal
}

func (w *workspace) setUp() (err error) {
	if _, err := os.Stat(w.dir); err != nil {
		return fmt.Errorf("the work folder is missing: %w", err)
	}
	for _, dir := range w.policy.Readable {
		if _, err := os.Stat(dir); err != nil {
			return fmt.Errorf("a folder to be read is missing: %w", err)
		}
	}
	if !w.confined {
		return nil
	}
	if err := sandbox.Available(); err != nil {
		return fmt.Errorf("%w: pass --no-sandbox to run local tools unconfined", err)
	}
	if w.sandbox, err = sandbox.New(w.policy); err != nil {
		return fmt.Errorf("%w: choose another folder with --workdir, or pass --no-sandbox", err)
	}
	return nil
}

func (w *workspace) close() error {
	w.once.Do(func() { w.refusal = errClosed })
	if w.sandbox == nil {
		return nil
	}
	return w.sandbox.Close()
}

// A place is a file or folder, and the root that no access to it can leave.
type place struct {
	*os.Root
	// name is its slash-separated path within the root.
	name string
}

// forReading finds a path in the work folder, or else among the skill's files. The caller closes the place.
func (w *workspace) forReading(path string) (place, error) {
	return w.locate(cmp.Or(w.skillFile(path), path), "read", w.policy.Readable)
}

// forWriting finds a path that may be written. The caller closes the place.
func (w *workspace) forWriting(path string) (place, error) { return w.locate(path, "written", nil) }

// locate finds a path in the folders that may be written, or in some further ones.
// Links are resolved only to choose the root: it is the root that keeps an access within bounds.
func (w *workspace) locate(path, verb string, further []string) (place, error) {
	if w.skill != "" {
		path = strings.NewReplacer("${"+skillVariable+"}", w.skill, "$"+skillVariable, w.skill).Replace(path)
	}
	target := sandbox.Resolve(from(w.dir, path))
	roots := []string{filepath.VolumeName(target) + string(filepath.Separator)}
	if w.confined {
		roots = slices.Concat([]string{w.dir, w.sandbox.Temp}, further)
	}
	for _, dir := range roots {
		if name, err := filepath.Rel(dir, target); err == nil && filepath.IsLocal(name) {
			root, err := os.OpenRoot(dir)
			return place{root, filepath.ToSlash(name)}, err
		}
	}
	return place{}, fmt.Errorf("%s is outside the work folder, and cannot be %s; give a path relative to the work folder", path, verb)
}

// skillFile returns where the skill has a relative path that the work folder lacks, or "".
func (w *workspace) skillFile(path string) string {
	if w.skill == "" || !filepath.IsLocal(path) || exists(filepath.Join(w.dir, path)) || !exists(filepath.Join(w.skill, path)) {
		return ""
	}
	return filepath.Join(w.skill, path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// display returns a name within a place's root as tools print it: relative to the work folder, if it is in there.
func (w *workspace) display(p place, name string) string {
	path := filepath.Join(p.Name(), name)
	if rel, err := filepath.Rel(w.dir, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}
