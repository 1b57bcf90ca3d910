package main

import (
	"errors"
	"iter"
	"os"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/trace"
)

// errBadTraces ends a command that did its work on the traces it could read, and has printed why it could not read the rest.
var errBadTraces = errors.New("some traces could not be read")

// eachTrace is drain for the traces in files and folders, and reports whether there were problems.
func eachTrace(cmd *cobra.Command, paths []string, use func(*contracts.Trace)) (problems bool) {
	return len(drain(cmd, trace.Read(paths...), use)) > 0
}

// eachLocalUse is drain for the uses of skills in the user's own transcripts.
// Nobody named those files, so their problems are printed but fail nothing.
func eachLocalUse(cmd *cobra.Command, use func(*contracts.Trace)) error {
	user, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	folders := trace.Local(user, os.Getenv)
	if len(folders) == 0 {
		progress(cmd).linef("found no transcripts of Claude Code, Codex or Gemini CLI; name the files or folders to read")
	}
	drain(cmd, trace.Uses(folders...), use)
	if cmd.Context().Err() != nil {
		return errInterrupted
	}
	return nil
}

// drain hands the good traces to use, and returns the problems, each of which
// it prints to stderr. An interrupt ends the reading and counts as a problem.
func drain(cmd *cobra.Command, traces iter.Seq2[*contracts.Trace, error], use func(*contracts.Trace)) (problems []error) {
	read := 0
	working(cmd, "reading traces")
	for t, err := range traces {
		switch {
		case cmd.Context().Err() != nil:
			progress(cmd).linef("%v", errInterrupted)
			return append(problems, errInterrupted)
		case err != nil:
			progress(cmd).linef("%v", err)
			problems = append(problems, err)
		default:
			read++
			working(cmd, "reading traces: %d", read)
			use(t)
		}
	}
	return problems
}
