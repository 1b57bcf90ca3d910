package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/ci"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/trace"
)

type replayOptions struct {
	formats
	drive, verbose bool
}

func newReplay() *cobra.Command {
	var o replayOptions
	cmd := &cobra.Command{
		Use:   "replay BUILD TRACES...",
		Short: "Say which steps recorded runs skipped, and which rules they broke",
		Long: `Replay follows each trace with BUILD: a build folder, a machine file, or a stored
name[@version]. A trace conforms when it breaks no rule. Whether the graph can also
follow it is reported apart: a good trace that does not fit is one to learn from.

It exits with 1 if a trace does not conform, and with 2 if some could not be read.`,
		Example: "  skillwright replay build/release ~/.claude/projects/my-project",
		Args:    cobra.MinimumNArgs(2),
		RunE:    func(cmd *cobra.Command, args []string) error { return runReplay(cmd, args[0], args[1:], o) },
	}
	o.register(cmd)
	cmd.Flags().BoolVar(&o.drive, "drive", false, "also drive the graph with each trace's answers, and see whether it makes the same writes")
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "list every deviation, and where traces leave the graph")
	return cmd
}

func runReplay(cmd *cobra.Command, ref string, paths []string, o replayOptions) error {
	store, err := home()
	if err != nil {
		return err
	}
	b, err := build.Open(store, ref)
	if err != nil {
		return err
	}
	m, err := machine.New(b.Machine)
	if err != nil {
		return fmt.Errorf("%s: %w; `skillwright check` lists every fault", b.MachinePath, err)
	}
	var verdicts []contracts.Verdict
	others := 0
	problems := drain(cmd, trace.Read(paths...), func(t *contracts.Trace) {
		if !m.Concerns(t) {
			others++
			return
		}
		v := replay.Trace(m, t)
		if o.drive {
			err := replay.Drive(m, t)
			if v.Reproduced = new(err == nil); err != nil {
				v.Unreproduced = err.Error()
			}
		}
		verdicts = append(verdicts, v)
	})
	if others > 0 {
		progress(cmd).linef("passed over %s of other skills", count(others, "use"))
	}
	sum := replay.Sum(m, verdicts)
	text := func(p printer) { printReplay(p, m.Spec, &sum, o.verbose) }
	switch err := o.emit(cmd, sum, text, func(repo ci.Repository) *ci.Report { return ci.OfReplay(repo, b, &sum, problems) }); {
	case err != nil:
		return err
	case len(problems) > 0:
		return errBadTraces
	case len(verdicts) == 0:
		return fmt.Errorf("none of the traces is a use of %s", m.Spec.Name)
	case slices.ContainsFunc(verdicts, func(v contracts.Verdict) bool { return !v.Conforms }):
		return errFindings
	}
	return nil
}
