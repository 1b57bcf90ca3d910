package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/trace"
)

// gathered is the traces of one skill that a command is going to send.
type gathered struct {
	set archive.Set
	// read counts the skill's traces, repeated ones too, and others those of other skills.
	read, others int
	problems     bool
}

// gather streams the traces in paths into batches, and keeps those that wanted
// picks. It prints problems to stderr and goes on, but a path that is missing,
// or paths that hold no trace at all, are an error.
func gather(cmd *cobra.Command, paths []string, wanted func(*contracts.Trace) bool) (*gathered, error) {
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
	}
	working(cmd, "reading traces")
	g := new(gathered)
	for t, err := range trace.Read(paths...) {
		working(cmd, "reading traces: %d", g.read+g.others+1)
		switch {
		case cmd.Context().Err() != nil:
			return nil, errInterrupted
		case err != nil:
			progress(cmd).linef("%v", err)
			g.problems = true
		case !wanted(t):
			g.others++
		default:
			g.read++
			if err := g.set.Add(t); err != nil {
				return nil, err
			}
		}
	}
	if len(paths) > 0 && g.read+g.others == 0 {
		return nil, errors.New("no trace could be read")
	}
	return g, nil
}

func (g *gathered) printOthers(p printer) {
	if g.others > 0 {
		p.linef("passed over %s of other skills", count(g.others, "trace"))
	}
}
