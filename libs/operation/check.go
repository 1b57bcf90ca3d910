package operation

import "strings"

// IsCheck reports whether an operation judges the work, as tests and linters do.
func IsCheck(op Op) bool { return isNamedFor(op, checks) }

// RunsTests reports whether an operation is a check that runs tests.
func RunsTests(op Op) bool { return isNamedFor(op, testRunners) }

// isNamedFor reports whether a command, or a tool that runs one, has one of some words in its name.
func isNamedFor(op Op, words map[string]bool) bool {
	if !op.Shell && !strings.HasPrefix(op.Name, "run_") {
		return false
	}
	for word := range eachWord(op.Name) {
		if words[word] {
			return !IsFree(op.Name) && !writingCommands[op.Name] && !strings.HasSuffix(op.Name, dryRun)
		}
	}
	return false
}
