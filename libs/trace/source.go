package trace

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/fault"
)

// A source is a file to decode or, if err is set, a problem to report in its place.
type source struct {
	path string
	// stem begins the ids that are made up for its traces. No other source has the same.
	stem string
	// before and after are the other files of the same session, by when they are read.
	before, after []string
	// outcome is that of its runs, if it is recorded outside the file.
	outcome contracts.Outcome
	// folder is the path that was named, if the file was not named itself.
	folder string
	err    *fault.Error
	// closesFolder marks the problem to report if the folder turns out to hold no traces.
	closesFolder bool
}

// listSources finds what to decode for some paths.
func listSources(paths []string) []*source {
	var sources []*source
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case err != nil:
			sources = append(sources, &source{err: fault.Of(path, err)})
		case info.IsDir():
			for file, err := range walk(path) {
				sources = append(sources, &source{path: file, folder: path, err: err})
			}
			sources = append(sources, &source{folder: path, err: &fault.Error{File: path, Err: errNoTraces}, closesFolder: true})
		default:
			sources = append(sources, &source{path: path})
		}
	}
	attachCompanions(sources)
	sources = withoutRepeats(sources)
	assignStems(sources)
	return sources
}

// walk yields the files under a folder whose names allow that they hold traces.
func walk(folder string) iter.Seq2[string, *fault.Error] {
	return func(yield func(string, *fault.Error) bool) {
		// With a final separator, a folder that is a symbolic link is entered too.
		root := folder + string(filepath.Separator)
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				if !yield("", fault.Of(path, err)) {
					return fs.SkipAll
				}
			case entry.IsDir():
				if path != root && holdsNoTraces(entry.Name()) {
					return fs.SkipDir
				}
			case mayHoldTraces(entry.Name()) && !isSpecial(path):
				if !yield(path, nil) {
					return fs.SkipAll
				}
			}
			return nil
		})
	}
}

// holdsNoTraces knows some folders by name. In "tool-results", Claude Code keeps long results, which may be any JSON or a part of some.
func holdsNoTraces(folder string) bool {
	return folder == ".git" || folder == "node_modules" || folder == "tool-results"
}

func mayHoldTraces(name string) bool {
	if strings.HasPrefix(name, "._") { // macOS keeps a file's attributes beside it under such a name
		return false
	}
	stem, ext := splitName(name)
	onlyGzip := ext == "" && stem != name
	return onlyGzip || ext == ".json" || ext == ".jsonl" || ext == ".ndjson"
}

// isSpecial reports whether path leads to something other than a file, such as a pipe, which could block for ever.
func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// withoutRepeats drops every source that another one covers.
func withoutRepeats(sources []*source) []*source {
	covered := map[string]bool{}
	for _, s := range sources {
		for _, file := range slices.Concat(s.before, s.after) {
			covered[absolute(file)] = true
		}
	}
	shared := map[string]bool{} // folders that hold a file which is read through another path
	return slices.DeleteFunc(sources, func(s *source) bool {
		if s.err != nil {
			return s.closesFolder && shared[s.folder]
		}
		path := absolute(s.path)
		repeat := covered[path]
		covered[path] = true
		shared[s.folder] = shared[s.folder] || repeat
		return repeat
	})
}

// assignStems names each source by its file and, where files have the same name, by as many folders as set them apart.
func assignStems(sources []*source) {
	clashing := slices.DeleteFunc(slices.Clone(sources), func(s *source) bool { return s.err != nil })
	for elements := 0; len(clashing) > 0; elements++ {
		takers := map[string]int{}
		for _, s := range clashing {
			if s.stem, _ = splitName(s.path); elements > 0 {
				path := strings.Split(filepath.ToSlash(absolute(s.path)), "/")
				s.stem = strings.Join(path[max(len(path)-elements, 0):], "/")
			}
			takers[s.stem]++
		}
		clashing = slices.DeleteFunc(clashing, func(s *source) bool { return takers[s.stem] == 1 })
	}
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return filepath.Clean(path)
}
