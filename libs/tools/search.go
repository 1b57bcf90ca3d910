package tools

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/excerpt"
)

const (
	maxNames   = 1000
	maxMatches = 200
)

func (w *workspace) list(_ context.Context, args arguments) (string, error) {
	p, err := w.forReading(args.get("path", "dir_path").Str)
	if err != nil {
		return "", err
	}
	defer p.Close()
	// Opening a pipe to list it would wait for a writer.
	if info, err := p.Stat(p.name); err != nil || !info.IsDir() {
		return "", cmp.Or(err, fmt.Errorf("%s is not a folder", w.display(p, p.name)))
	}
	entries, err := fs.ReadDir(p.FS(), p.name)
	if err != nil {
		return "", err
	}
	ignored := args.get("ignore").Array()
	var names []string
	for _, entry := range entries {
		switch {
		case slices.ContainsFunc(ignored, func(pattern gjson.Result) bool { return doublestar.MatchUnvalidated(pattern.Str, entry.Name()) }):
		case entry.IsDir():
			names = append(names, entry.Name()+"/")
		default:
			names = append(names, entry.Name())
		}
	}
	return listing(names, maxNames, "(empty folder)"), nil
}

// missing returns the error for a path that does not exist. It says what does, or a model would guess again.
func (w *workspace) missing(ctx context.Context) error {
	const shown = 1000
	names, _ := w.list(ctx, arguments{}) // The message will do without.
	return fmt.Errorf("that path does not exist. The work folder has: %s", excerpt.Start(strings.ReplaceAll(names, "\n", ", "), shown))
}

func (w *workspace) glob(ctx context.Context, args arguments) (string, error) {
	pattern, err := args.text("pattern")
	if err != nil {
		return "", err
	}
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(pattern))
	p, err := w.forReading(from(args.get("path").Str, base))
	if err != nil {
		return "", err
	}
	defer p.Close()
	var names []string
	err = p.walk(ctx, pattern, func(name string) bool {
		names = append(names, w.display(p, name))
		return len(names) <= maxNames
	})
	return listing(names, maxNames, "No files found"), err
}

func (w *workspace) grep(ctx context.Context, args arguments) (string, error) {
	pattern, err := args.text("pattern")
	if err != nil {
		return "", err
	}
	if args.get("-i").Bool() {
		pattern = "(?i)" + pattern
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return "", err
	}
	p, err := w.forReading(args.get("path").Str)
	if err != nil {
		return "", err
	}
	defer p.Close()
	include := cmp.Or(args.get("glob", "include").Str, "*")
	if !strings.Contains(include, "/") {
		include = "**/" + include
	}
	var found []string
	err = p.walk(ctx, include, func(name string) bool {
		// A file that is binary, huge or closed has no lines to match.
		text, _ := readText(p.Root, name)
		found = appendMatches(found, re, args.get("output_mode").Str, w.display(p, name), text)
		return len(found) <= maxMatches
	})
	return listing(found, maxMatches, "No matches found"), err
}

// appendMatches appends what one of Claude Code's output modes says of a file.
func appendMatches(found []string, re *regexp.Regexp, mode, file, text string) []string {
	number, count := 0, 0
	for line := range strings.Lines(text) {
		if number++; !re.MatchString(strings.TrimRight(line, "\r\n")) {
			continue
		}
		switch count++; {
		case mode == "files_with_matches":
			return append(found, file)
		case mode != "count" && len(found) <= maxMatches:
			found = append(found, fmt.Sprintf("%s:%d: %s", file, number, shorten(line)))
		}
	}
	if mode == "count" && count > 0 {
		return append(found, fmt.Sprintf("%s:%d", file, count))
	}
	return found
}

// walk visits, in order, the files beneath a place that match a pattern, until visit returns false.
// It follows no link to a folder, and leaves git's own files out.
func (p place) walk(ctx context.Context, pattern string, visit func(name string) bool) error {
	if !doublestar.ValidatePattern(pattern) {
		return fmt.Errorf("%q is not a valid pattern", pattern)
	}
	return fs.WalkDir(p.FS(), p.name, func(name string, entry fs.DirEntry, err error) error {
		rel := strings.TrimPrefix(name, p.name+"/")
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case name == p.name && (err != nil || entry.IsDir()):
			return err
		case name == p.name:
			rel = path.Base(name)
		case entry.IsDir() && (entry.Name() == ".git" || !reaches(pattern, rel)):
			return fs.SkipDir
		}
		if !entry.IsDir() && doublestar.MatchUnvalidated(pattern, rel) && !visit(name) {
			return fs.SkipAll
		}
		return nil
	})
}

// reaches reports whether a pattern is deep enough to match something within a folder.
func reaches(pattern, dir string) bool {
	return strings.Contains(pattern, "**") || strings.Count(pattern, "/") > strings.Count(dir, "/")
}

func listing(lines []string, limit int, none string) string {
	if len(lines) > limit {
		lines = append(lines[:limit], fmt.Sprintf("(only the first %d are shown)", limit))
	}
	return cmp.Or(strings.Join(lines, "\n"), none)
}
