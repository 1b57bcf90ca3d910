package operation

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/skillwright/skillwright/contracts"
)

// A Status is what became of one operation of a call.
type Status uint8

// The statuses. An operation that never ran has none.
const (
	Succeeded Status = iota
	Failed
)

// A Result is what a call gave back.
type Result struct {
	Text   string
	Failed bool
}

// ResultOf returns the result of a recorded call. One that never finished shows no success.
func ResultOf(e *contracts.Event) Result {
	return Result{Text: e.Result, Failed: e.Error || e.Unfinished}
}

// Ran yields the index and the status of each operation that ran, given the call's result.
//
// A shell reports one status for a whole script, and agents hide even that
// one behind `| tail`. So a check whose output reports failure has failed,
// whatever the status; and when a script fails, the blame falls on its first
// check that shows no sign of having passed, or else on its last command.
func (c *Call) Ran(r Result) iter.Seq2[int, Status] {
	return func(yield func(int, Status) bool) {
		last := len(c.Ops) - 1
		stopped, blamed := false, false
		for i, op := range c.Ops {
			if stopped && op.chained {
				continue
			}
			status := Succeeded
			answerable := r.Failed && !blamed && (!op.masked || i == last)
			if answerable && i == last || IsCheck(op) && c.checkFailed(i, r.Text, answerable) {
				status = Failed
			}
			stopped = status == Failed && answerable
			blamed = blamed || stopped
			if !yield(i, status) {
				return
			}
		}
	}
}

// checkFailed judges the check at index i by the output of the whole call.
func (c *Call) checkFailed(i int, output string, answerable bool) bool {
	if reportsFailure(output) {
		// Such reports come from test runners, and one that ran later shows that this check let it.
		return RunsTests(c.Ops[i]) || !slices.ContainsFunc(c.Ops[i+1:], RunsTests)
	}
	return answerable && !reportsPass(output)
}

// RunsTests reports whether an operation is a check that runs tests.
func RunsTests(op Op) bool {
	return IsCheck(op) && (strings.Contains(op.Name, "test") || testRunners[op.Name])
}

// summaryTail is how much of a check's output is searched for its summary.
const summaryTail = 16 << 10

var tallyOfFailures = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[:,.;=] +)[1-9]\d* (?:tests? |specs? )?(?:failed|failing|failures?)\b|^#? ?fail [1-9]|\(failures=[1-9]`)
})

func reportsFailure(output string) bool {
	for line := range strings.Lines(output[max(0, len(output)-summaryTail):]) {
		line = strings.TrimSpace(line)
		for _, mark := range []string{"FAIL", "--- FAIL", "not ok ", "npm ERR!", "npm error", "make: ***", "test result: FAILED", "BUILD FAIL", "[INFO] BUILD FAIL"} {
			if strings.HasPrefix(line, mark) {
				return true
			}
		}
		if strings.HasSuffix(line, ": command not found") || strings.Contains(line, "fail") && tallyOfFailures().MatchString(line) {
			return true
		}
	}
	return false
}

func reportsPass(output string) bool {
	for line := range strings.Lines(output) {
		if strings.HasPrefix(line, "ok ") || strings.HasPrefix(line, "ok\t") || strings.HasPrefix(line, "PASS") ||
			strings.Contains(line, " passed") || strings.Contains(line, " passing") {
			return true
		}
	}
	return false
}
