// Package docs holds the manual to the repository: what a page names must exist.
package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = "../.."

func read(t *testing.T, pattern string) map[string]string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(root, pattern))
	if err != nil {
		t.Fatal(err)
	}
	texts := make(map[string]string)
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts[name] = string(data)
	}
	return texts
}

// eachLine calls visit with each line of each page, and fails if that finds nothing to check.
func eachLine(t *testing.T, visit func(page, line string) (checked int)) {
	t.Helper()
	checked := 0
	for _, pattern := range []string{"*.md", "docs/*.md", "contracts/README.md", "examples/README.md"} {
		for page, text := range read(t, pattern) {
			for line := range strings.Lines(text) {
				checked += visit(page, line)
			}
		}
	}
	if checked == 0 {
		t.Error("nothing was checked")
	}
}

// captures returns the first group of each match.
func captures(pattern *regexp.Regexp, text string) (all []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}

func TestLinksLeadSomewhere(t *testing.T) {
	var (
		code        = regexp.MustCompile("`[^`]*`")
		link        = regexp.MustCompile(`\]\(([^):]+)\)`)
		heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
		punctuation = regexp.MustCompile(`[^\w -]`)
	)
	eachLine(t, func(page, line string) int {
		links := captures(link, code.ReplaceAllString(line, ""))
		for _, to := range links {
			target, anchor, _ := strings.Cut(to, "#")
			if target == "" {
				target = filepath.Base(page)
			}
			target = filepath.Join(filepath.Dir(page), target)
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if text, _ := os.ReadFile(target); anchor != "" && !slices.ContainsFunc(captures(heading, string(text)), func(title string) bool {
				return anchor == strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
			}) {
				t.Errorf("%s: %s has no such heading", page, to)
			}
		}
		return len(links)
	})
}

func TestEveryPageIsInTheContents(t *testing.T) {
	pages := read(t, "docs/*.md")
	contents := filepath.Join(root, "docs", "README.md")
	for page := range pages {
		if page != contents && !strings.Contains(pages[contents], "]("+filepath.Base(page)+")") {
			t.Errorf("%s has no row in %s", page, contents)
		}
	}
}

// ourPath finds a path of the repository, up to any part in capitals. Those under scripts may be a skill's, so they are left out.
var ourPath = regexp.MustCompile("(?:^|[ `(])(?:\\./)?((?:cmd|contracts|deploy|examples|libs|services|tests)/[a-z0-9_./-]*)")

func TestPathsExist(t *testing.T) {
	eachLine(t, func(page, line string) int {
		paths := captures(ourPath, line)
		for _, path := range paths {
			if _, err := os.Stat(filepath.Join(root, strings.TrimRight(path, "."))); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
		return len(paths)
	})
}

// TestTestsExist looks for each test, and each pattern of -run and -bench, in the packages that its line names.
func TestTestsExist(t *testing.T) {
	var (
		named    = regexp.MustCompile("`(Test\\w+)`")
		selected = regexp.MustCompile(`-(?:run|bench) '?([A-Z][\w|\\$]*)`)
		declared = regexp.MustCompile(`(?m)^func ((?:Test|Benchmark)\w+)`)
	)
	eachLine(t, func(page, line string) int {
		var wanted, tests []string
		for _, name := range captures(named, line) {
			wanted = append(wanted, "^"+name+"$")
		}
		for _, pattern := range captures(selected, line) {
			wanted = append(wanted, strings.Split(strings.ReplaceAll(pattern, `\|`, "|"), "|")...)
		}
		packages := captures(ourPath, line)
		if len(wanted) == 0 || len(packages) == 0 {
			return 0
		}
		for _, dir := range packages {
			for _, source := range read(t, dir+"/*_test.go") {
				tests = append(tests, captures(declared, source)...)
			}
		}
		for _, pattern := range wanted {
			if !slices.ContainsFunc(tests, regexp.MustCompile(pattern).MatchString) {
				t.Errorf("%s: no test of %s matches %s", page, packages, pattern)
			}
		}
		return len(wanted)
	})
}
