package sandbox

import (
	"os"
	"path/filepath"
	"slices"
)

// Resolve returns an absolute path without its symbolic links, as far as it exists.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(Resolve(parent), filepath.Base(path))
}

// within returns a test for whether a path is dir or lies beneath it.
func within(dir string) func(path string) bool {
	return func(path string) bool {
		rel, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(rel)
	}
}

// without returns those of some paths that exist, less the private folders.
// Landlock can only allow, so a folder that holds a private one is replaced by its other entries.
func without(private, paths []string) []string {
	var kept []string
	for _, path := range paths {
		path, err := filepath.EvalSymlinks(path)
		switch {
		case err != nil, slices.Contains(private, path), slices.Contains(kept, path):
		case slices.ContainsFunc(private, within(path)):
			kept = append(kept, without(private, entries(path))...)
		default:
			kept = append(kept, path)
		}
	}
	return kept
}

// entries returns the paths in a folder, but for links, which may lead anywhere.
func entries(dir string) []string {
	list, _ := os.ReadDir(dir) // What cannot be listed stays closed.
	var paths []string
	for _, entry := range list {
		if entry.Type()&os.ModeSymlink == 0 {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
