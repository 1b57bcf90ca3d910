package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/trace"
)

// errBadTraces ends a command that did its work on the traces it could read, and has printed why it could not read the rest.
var errBadTraces = errors.New("some traces could not be read")

// eachTrace hands the good traces in files and folders to use, and reports whether there were problems,
// each of which it prints to stderr. An interrupt ends the reading and counts as a problem.
func eachTrace(cmd *cobra.Command, paths []string, use func(*contracts.Trace)) (problems bool) {
	for t, err := range trace.Read(paths...) {
		switch {
		case cmd.Context().Err() != nil:
			progress(cmd).linef("interrupted")
			return true
		case err != nil:
			progress(cmd).linef("%v", err)
			problems = true
		default:
			use(t)
		}
	}
	return problems
}
