package main

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/worker"
)

// runFlags are what a run is started with.
type runFlags struct {
	equipFlags
	teacherFlag
	inputs        []string
	workdir, pool string
}

func newRun() *cobra.Command {
	var f runFlags
	var a attendant
	cmd := &cobra.Command{
		Use:   "run BUILD",
		Short: "Run a machine with a model and tools",
		Long: `Run carries a machine out, and journals each step so that the run survives a crash.
BUILD is a build folder, a machine file or a stored name[@version].

The run is carried out by this command, unless --pool or --detach sends it to a pool or,
on a real NATS server, an executor serves its model. It exits with 0 if the run ends
with its work done, and with 1 if it fails or parks.`,
		Example: "  skillwright run release --input request='Release 1.4.0' --model openai/qwen3 --workdir .",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return startRun(cmd, args[0], &f, &a) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.inputs, "input", nil, "an input, as `NAME=VALUE`; JSON unless it is a string (repeatable)")
	flags.StringVar(&f.workdir, "workdir", ".", "the `DIR` in which tools work, and the only one that they may change")
	flags.StringVar(&f.pool, "pool", "", "send the run to the executors of this `POOL`")
	f.equipFlags.register(cmd)
	f.teacherFlag.register(cmd)
	a.addFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("pool", "local")
	return cmd
}

func startRun(cmd *cobra.Command, ref string, f *runFlags, a *attendant) error {
	dir, err := home()
	if err != nil {
		return err
	}
	target, err := openTarget(dir, ref)
	if err != nil {
		return err
	}
	spec, err := f.spec(cmd, target.machine)
	if err != nil {
		return err
	}
	run, begun := contracts.NewRunID(), false
	release := func() {}
	defer func() { release() }()

	return a.attend(cmd, run, func(ctx context.Context, link worker.Link) (toPool bool, err error) {
		if !begun {
			source, err := target.store(ctx, link.Store, spec)
			if err != nil {
				return false, err
			}
			if spec.Pool, err = f.choosePool(link, a); err != nil {
				return false, err
			}
			if spec.Pool == "" {
				// What is missing here is the user's mistake, and should leave no run behind.
				if release, err = a.worker.Prepare(cmd.Context(), worker.Job{Spec: spec, Machine: target.machine, Source: source}); err != nil {
					return false, err
				}
			}
			begun = true
		}
		return spec.Pool != "", link.Runs.Start(ctx, run, target.machine.Spec.Name, spec)
	})
}

// choosePool returns the pool of a new run, or "" for this process. The embedded
// server is one user's own, so there a run goes elsewhere only if the user says so.
func (f *runFlags) choosePool(link worker.Link, a *attendant) (contracts.Pool, error) {
	pool := cmp.Or(contracts.Pool(f.pool), contracts.PoolOf(f.model))
	switch {
	case f.pool != "" || a.detach:
		return pool, nil
	case a.local || os.Getenv("SKILLWRIGHT_NATS_URL") == "":
		return "", nil
	}
	if served, err := worker.Serves(link.Bus, pool); !served {
		return "", err
	}
	return pool, nil
}
