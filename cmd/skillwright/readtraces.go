package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/trace"
)

// errBadTraces ends a command that did its work on the traces it could read, and has printed why it could not read the rest.
var errBadTraces = errors.New("some traces could not be read")

// readTraces returns the good traces in files and folders, and whether there were problems, each of
// which it prints to stderr. An interrupt ends the reading and counts as a problem.
func readTraces(cmd *cobra.Command, paths []string) (traces []*contracts.Trace, problems bool) {
	for t, err := range trace.Read(paths...) {
		if cmd.Context().Err() != nil {
			progress(cmd).linef("interrupted after %s", count(len(traces), "trace"))
			return traces, true
		}
		if err != nil {
			progress(cmd).linef("%v", err)
			problems = true
			continue
		}
		traces = append(traces, t)
	}
	return traces, problems
}
