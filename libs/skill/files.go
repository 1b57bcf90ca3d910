package skill

import (
	"slices"
	"strings"
)

// files is the set of files in a bundle. Paths are slash-separated and relative to the bundle.
type files interface {
	// list returns every file, sorted by path.
	list() ([]file, error)
	// stat finds one file. If list would not hold it, the error wraps fs.ErrNotExist.
	stat(rel string) (file, error)
	// read returns the content of a file that list or stat returned.
	read(f file) ([]byte, error)
	// name returns the path by which the user knows the file at rel.
	name(rel string) string
}

type file struct {
	path       string
	size       int64
	executable bool
}

// A listing gathers the files of a bundle and holds them to its limits.
type listing struct {
	bundle  string // what to call the bundle in an error
	files   []file
	folders int
	bytes   int64
}

func (l *listing) add(f file) error {
	l.files = append(l.files, f)
	if l.bytes += f.size; l.bytes > maxBundleBytes {
		return limitError(l.bundle, 0, "%s takes the bundle past %d MiB", f.path, maxBundleBytes/mib)
	}
	return l.checkCount()
}

func (l *listing) addFolder() error {
	l.folders++
	return l.checkCount()
}

func (l *listing) checkCount() error {
	if len(l.files)+l.folders > maxBundleEntries {
		return limitError(l.bundle, 0, "the bundle has more than %d files and folders", maxBundleEntries)
	}
	return nil
}

func (l *listing) sorted() []file {
	slices.SortFunc(l.files, func(a, b file) int { return strings.Compare(a.path, b.path) })
	return l.files
}

// search finds rel in a sorted list or, failing that, the place where it would be.
func search(list []file, rel string) (int, bool) {
	return slices.BinarySearchFunc(list, rel, func(f file, rel string) int { return strings.Compare(f.path, rel) })
}
