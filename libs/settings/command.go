package settings

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"
)

// failOpen turns every failure of the command into the exit code that only warns.
const failOpen = " || exit 1"

// A Hook says how `skillwright hook` is to be run.
type Hook struct {
	Binary  string   // an absolute path
	Home    string   // the folder that holds all state, or empty for the default
	Builds  []string // each an absolute path or the name of a stored skill
	Enforce bool
}

// command returns the shell command by which a client runs the hook.
func (h Hook) command(c Client) (string, error) {
	words := []string{h.Binary, "hook", "--client", c.Name}
	if h.Home != "" {
		words = append(words, "--home", h.Home)
	}
	for _, build := range h.Builds {
		words = append(words, "--build", build)
	}
	if h.Enforce {
		words = append(words, "--enforce")
	}
	for i, word := range words {
		var err error
		if words[i], err = quote(filepath.ToSlash(word)); err != nil {
			return "", fmt.Errorf("%q cannot be part of a hook's command: %w", word, err)
		}
	}
	command := strings.Join(words, " ")
	// Windows PowerShell has no || operator.
	if c.failsClosed && runtime.GOOS != "windows" {
		command += failOpen
	}
	return command, nil
}

// quote returns a shell word that stands for text. A quotation ends after each
// $, because clients replace $NAME in their settings before any shell sees it.
func quote(text string) (string, error) {
	var word strings.Builder
	for part := range strings.SplitAfterSeq(text, "$") {
		if part == "" {
			continue
		}
		quoted, err := syntax.Quote(part, syntax.LangPOSIX)
		if err != nil {
			return "", err
		}
		word.WriteString(quoted)
	}
	return word.String(), nil
}

// runsHook reports whether all that command does is to run the hook, through
// binary or through any file whose name begins with "skillwright".
func runsHook(command, binary string) bool {
	words, err := shell.Fields(strings.TrimSuffix(command, failOpen), func(string) string { return "" })
	if err != nil || len(words) < 2 || words[1] != "hook" {
		return false
	}
	return words[0] == filepath.ToSlash(binary) || strings.HasPrefix(filepath.Base(words[0]), "skillwright")
}

// Binary returns the absolute path of the running program. A link by which it
// was started is kept, since package managers move its target at each upgrade.
func Binary() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	if link, err := exec.LookPath(os.Args[0]); err == nil && sameFile(link, path) {
		path = link
	}
	return filepath.Abs(path)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errors.Join(errA, errB) == nil && os.SameFile(infoA, infoB)
}

// temporary reports whether binary lies where `go run` puts programs: in its work folder or in the build cache.
func temporary(binary string) bool {
	return regexp.MustCompile(`/(go-build\d+/b\d+/exe|[0-9a-f]{64}-d)/[^/]+$`).MatchString(filepath.ToSlash(binary))
}
