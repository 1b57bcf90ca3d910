package operation

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A failure is what a call's output says has gone wrong.
type failure uint8

const (
	unread failure = iota
	noFailure
	// otherFailure could come from any command: a compiler, a linter, a package manager or the shell.
	otherFailure
	// testFailure comes from a test runner.
	testFailure
)

// An output is the text of a result, read when a check first needs it.
type output struct {
	text  string
	found failure
}

const (
	// maxSummary is how much of the end of an output is searched for reports of failure.
	maxSummary = 16 << 10
	// closingLines is how many lines at the end may be a program's last word.
	// Earlier ones that speak of errors are as likely the log of a test that passed.
	closingLines = 4
)

var colours = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[\d;]*m`) })

func (o *output) failure() failure {
	if o.found != unread {
		return o.found
	}
	o.text = o.text[max(0, len(o.text)-maxSummary):]
	if strings.IndexByte(o.text, '\x1b') >= 0 {
		o.text = colours().ReplaceAllLiteralString(o.text, "")
	}
	o.found = noFailure
	for line := range strings.Lines(o.text) {
		o.found = max(o.found, markedFailure(line))
	}
	switch {
	case countsFailedTests(o.text):
		o.found = testFailure
	case o.found == noFailure && endsInError(o.text):
		o.found = otherFailure
	}
	return o.found
}

// markedFailure returns the failure that a line announces by the way it starts.
func markedFailure(line string) failure {
	line = strings.TrimLeft(line, " ")
	if line == "" {
		return noFailure
	}
	var test, other bool
	switch line[0] {
	case 'F':
		test = startsWithWord(line, "FAIL", "FAILED", "FAILURE", "FAILURES", "Failed!")
	case '-':
		test = startsWithWord(line, "--- FAIL")
	case 'n':
		test = startsWithWord(line, "not ok") && !strings.Contains(line, "# TODO")
		other = startsWithWord(line, "npm ERR!", "npm error", "no tests ran")
	case 'B', '[':
		other = startsWithWord(strings.TrimPrefix(line, "[INFO] "), "BUILD FAILED", "BUILD FAILURE")
	case 'E':
		other = startsWithWord(line, "ELIFECYCLE")
	case 'e':
		other = startsWithWord(line, "error: could not compile", "error: test failed", "error Command failed")
	case 'm':
		other = startsWithWord(line, "make") && strings.Contains(line, ": *** ")
	}
	switch {
	case test:
		return testFailure
	case other:
		return otherFailure
	}
	return noFailure
}

func startsWithWord(line string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		rest, ok := strings.CutPrefix(line, word)
		return ok && (rest == "" || !isLetter(rune(rest[0])) && rest[0] != '_')
	})
}

// tally matches a test runner's count of failures, which is a field of its line and not part of a sentence.
var tally = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^\W*|[:,.;=|] +|  )[1-9]\d* (?:tests? |specs? )?(?:failed|failing|failures?)(?:\s*$|[,;.!]| in \d| [(|=]| out of)` +
		`|^\W*fail [1-9]|\bTests run: .*(?:Failures|Errors): [1-9]`)
})

func countsFailedTests(text string) bool {
	// The space spares the regular expression those lines that only have a test's name.
	isTally := func(line string) bool { return containsAny(line, " fail", "Failures: ") && tally().MatchString(line) }
	return anyLineWith(text, "fail", isTally) || anyLineWith(text, "Failures: ", isTally)
}

// anyLineWith is anyLine for the lines that hold a word. It is quick if the word's first letter is rare.
func anyLineWith(text, word string, is func(line string) bool) bool {
	for at := strings.Index(text, word); at >= 0; at = strings.Index(text, word) {
		var line string
		line, text, _ = strings.Cut(text[strings.LastIndexByte(text[:at], '\n')+1:], "\n")
		if is(line) {
			return true
		}
	}
	return false
}

// lastWord matches a line with which a command gives up, or with which an agent prints its exit code.
var lastWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^\W*|Found |, |\()[1-9]\d* errors?(?:\.?$|,| in \d)` +
		`|(?i:^\W*(?:some )?(?:tests?|checks?|validation|verification) failed\b)` +
		`|(?i:^\W*exit(?:[ _]code|[ _]status)?[:= ]+[1-9]\d*\W*$)` +
		`|: (?:command )?not found$|: No module named |\berror TS\d+`)
})

// endsInError reports whether one of the closing lines gives up, and no later one reports a pass.
func endsInError(text string) bool {
	for range closingLines {
		text = strings.TrimRight(text, " \r\n")
		start := strings.LastIndexByte(text, '\n') + 1
		line := text[start:]
		if mayGiveUp(line) && lastWord().MatchString(line) {
			return true
		}
		if isPass(line) {
			break
		}
		text = text[:start]
	}
	return false
}

func mayGiveUp(line string) bool {
	return containsAny(line, " error", "failed", "FAILED", "xit", "XIT", "not found", "No module")
}

func (o *output) reportsPass() bool { return anyLine(o.text, isPass) }

func isPass(line string) bool {
	return startsWithWord(line, "ok", "OK", "PASS") || containsAny(line, " passed", " passing")
}

func (o *output) reportsGitFailure() bool {
	return anyLine(o.text, func(line string) bool {
		return startsWithWord(line, "fatal:", "error: failed to push", "nothing to commit", "no changes added to commit")
	})
}

func anyLine(text string, is func(line string) bool) bool {
	for line := range strings.Lines(text) {
		if is(line) {
			return true
		}
	}
	return false
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
