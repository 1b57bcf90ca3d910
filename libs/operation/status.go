package operation

import (
	"iter"
	"slices"
	"strings"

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
// What is chained to a command that failed did not run.
func (c *Call) Ran(r Result) iter.Seq2[int, Status] {
	return func(yield func(int, Status) bool) {
		out := output{text: r.Text}
		// unexplained says that the call failed, and that no operation has taken the blame yet.
		unexplained, stopped := r.Failed, false
		for i := range c.Ops {
			op := &c.Ops[i]
			if stopped && op.chained {
				continue
			}
			suspect := unexplained && !op.masked
			status := Succeeded
			if unexplained && i == len(c.Ops)-1 || IsCheck(*op) && c.checkFailed(i, &out, suspect) {
				status = Failed
				unexplained = unexplained && op.masked
			}
			stopped = status == Failed && !op.ignored
			if status == Failed && op.Name == "git commit" && strings.Contains(r.Text, "nothing to commit") {
				status = Succeeded // All is committed, which is what a step wants.
			}
			if !yield(i, status) {
				return
			}
		}
	}
}

// checkFailed judges the check at index i by the output of the whole call.
// A suspect is a check whose failure would explain that of the call.
func (c *Call) checkFailed(i int, out *output, suspect bool) bool {
	earlier, later := c.Ops[:i], c.Ops[i+1:]
	others := func(is func(Op) bool) bool {
		return slices.ContainsFunc(earlier, is) || slices.ContainsFunc(later, is)
	}
	// After a test runner, a report of passing is taken to be that runner's.
	passed := func() bool { return !slices.ContainsFunc(earlier, RunsTests) && out.reportsPass() }
	switch out.failure() {
	case testFailure:
		return RunsTests(c.Ops[i]) || !others(RunsTests)
	case otherFailure:
		return !others(doesWork) || !passed()
	}
	return suspect && !passed() && (!slices.ContainsFunc(later, isGit) || !out.reportsGitFailure())
}

func doesWork(op Op) bool { return !IsFree(op.Name) && op.Name != Edit }
func isGit(op Op) bool    { return Family(op.Name) == "git" }
