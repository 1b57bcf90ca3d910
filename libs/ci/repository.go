package ci

import (
	"os"
	"path/filepath"
)

// A Repository is the tree that a CI system has checked out, and against which it resolves paths.
type Repository struct{ root string }

// FindRepository returns the git repository that holds dir or, outside one, dir itself.
func FindRepository(dir string) Repository {
	start := resolve(dir)
	for dir = start; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return Repository{dir}
		}
		if dir == filepath.Dir(dir) {
			return Repository{start}
		}
	}
}

// path returns a file's path from the root, with forward slashes. That of a file outside is absolute.
func (r Repository) path(file string) (_ string, inside bool) {
	file = resolve(file)
	if rel, err := filepath.Rel(r.root, file); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel), true
	}
	return filepath.ToSlash(file), false
}

// resolve makes a path absolute and, if it exists, follows its links: a code host shows no file behind a link.
func resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
