package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/compress"
	"github.com/skillwright/skillwright/libs/eval"
	"github.com/skillwright/skillwright/libs/evolve"
	"github.com/skillwright/skillwright/libs/gate"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/revise"
)

type evolveOptions struct {
	evalFlags
	history   historyFlags
	out, diff string
	epochs    int
}

func newEvolve() *cobra.Command {
	o := evolveOptions{evalFlags: evalFlags{jobs: 1}}
	cmd := &cobra.Command{
		Use:   "evolve BUILD [--traces PATH...] -o DIR",
		Short: "Learn guardrails and repairs from failed runs",
		Long: `Evolve looks for what sets the failed runs apart from the successful ones, and writes
BUILD to DIR with a guardrail for each condition that holds up on other tasks. It retires
the evolved guardrails that do no good, repairs the machine where its calls fail, and
proposes a patch to the skill's text. It changes neither your files nor the stored skill.

With no --traces, it takes the skill's archive. With --model, that model also writes
candidates and reviews them all. With --tasks too, each repair is tried on those tasks.`,
		Example: "  skillwright evolve build/release --traces runs/*.jsonl -o build/release --diff lessons.diff",
		Args:    cobra.MinimumNArgs(1),
		RunE:    interruptible(func(cmd *cobra.Command, args []string) error { return runEvolve(cmd, args, &o) }),
	}
	o.register(cmd)
	o.history.register(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&o.out, "output", "o", "", "the `DIR` to write: new, empty or an earlier build")
	flags.StringVar(&o.diff, "diff", "", "write the patch to the skill's text to this `FILE`, if there is one")
	flags.IntVar(&o.epochs, "epochs", evolve.DefaultEpochs, "the most epochs, of at most five candidates each")
	flags.StringVar(&o.tasks, "tasks", "", "confirm repairs by running the tasks in this `FILE`")
	flags.IntVarP(&o.repeats, "repeats", "k", 3, "the runs of each task, before and after a repair")
	return cmd
}

func runEvolve(cmd *cobra.Command, args []string, o *evolveOptions) error {
	switch {
	case o.out == "":
		return errors.New("evolve needs -o DIR, the folder to write")
	case o.epochs < 1:
		return errors.New("--epochs must be at least 1")
	case o.tasks != "" && o.model == "":
		return errors.New("--tasks needs --model, which runs them")
	}
	h, err := o.history.open(cmd, args)
	if err != nil {
		return err
	}
	if h.source != nil {
		h.source.Tools = h.tools
	}
	means := revise.Options{Source: h.source}
	if means.Teacher, err = openEvolverModel(o.model); err != nil {
		return err
	}
	if o.tasks != "" {
		if means.Rerun, err = o.rerunner(cmd, args[0]); err != nil {
			return err
		}
	}
	working(cmd, "looking for guardrails and repairs in %s", count(h.runs, "run"))
	outcome, err := evolve.Skill(cmd.Context(), h.machine, h.traces, o.epochs, means)
	if err != nil {
		return err
	}

	working(cmd, "replaying %s, and writing the build", count(h.runs, "run"))
	contents := build.Contents{Source: h.source, Machine: outcome.Guarded(outcome.Machine)}
	if contents.Review, err = gate.Review(cmd.Context(), h.traces, contents.Machine); err != nil {
		return err
	}
	if h.source != nil {
		if contents.Workload, err = compress.Tally(cmd.Context(), h.source.Bundle, contracts.Workload{}, h.traces); err != nil {
			return err
		}
	}
	if err := build.Write(o.out, contents); err != nil {
		return err
	}
	account := evolveAccount{o.out, outcome}
	if o.diff != "" && account.Patch != "" {
		if err := os.WriteFile(o.diff, []byte(account.Patch), 0o666); err != nil {
			return err
		}
	}
	return h.finish(emit(cmd, account, account.print))
}

// openEvolverModel returns the evolver's teacher, or nil for no name. Its answers are kept, so that the same runs give the same result.
func openEvolverModel(name string) (model.Model, error) {
	if name == "" {
		return nil, nil
	}
	m, err := openCachedModel(name)
	if err != nil {
		return nil, err
	}
	return model.Redacting(m), nil
}

// rerunner returns what runs the tasks as eval does. It shares eval's results, so no run is made twice.
func (o *evolveOptions) rerunner(cmd *cobra.Command, ref string) (func(context.Context, *machine.Machine, *contracts.Source) (float64, error), error) {
	dir, err := home()
	if err != nil {
		return nil, err
	}
	base, err := o.plan(dir, ref)
	return func(ctx context.Context, m *machine.Machine, source *contracts.Source) (float64, error) {
		plan := base
		if plan.Source, plan.Arms = source, []contracts.Arm{contracts.ArmSkill}; m != nil {
			plan.Machine, plan.Arms = m, []contracts.Arm{contracts.ArmMachine}
		}
		evaluation, err := eval.New(plan)
		if err != nil {
			return 0, err
		}
		log, err := eval.OpenLog(resultsPath(dir, plan.Machine.Spec))
		if err != nil {
			return 0, err
		}
		defer log.Close()
		report, err := evaluation.Run(ctx, log, observeEval(cmd))
		if err != nil {
			return 0, err
		}
		if len(report.Errors) > 0 {
			return 0, fmt.Errorf("%s of the tasks could not be made or checked; the same command tries again", count(len(report.Errors), "run"))
		}
		return report.Arms[0].Figures[eval.Success].Value, nil
	}, err
}
