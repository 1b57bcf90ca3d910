package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/eval"
	"github.com/skillwright/skillwright/libs/model"
)

type evalFlags struct {
	equipFlags
	tasks, tag, results, grader string
	arms                        []string
	repeats, jobs               int
	seed                        uint64
	temperature                 float64
	fresh                       bool
}

func newEval() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval BUILD --tasks FILE --model MODEL",
		Short: "Measure what compiling a skill gained, on tasks with checks",
		Long: `Eval runs each task several times in four arms, on the same model, tools and limits:
  none     a tool loop with no skill
  skill    a tool loop that is given the skill's text
  prompt   a tool loop that is given the machine in words
  machine  the machine, which alone has its rules enforced

Two more arms, which --arms must name, show what each part of the machine adds:
  graph     the machine without its programs, guardrails and views
  programs  the graph with its programs

Results are kept as they come in, so the same command resumes after an interruption, and
makes again the runs that had errors. It exits with 1 if some still have.`,
		Example: "  skillwright eval build/release --tasks evals/tasks.yaml --model openai/qwen3",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return runEval(cmd, args[0], &f) },
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.tasks, "tasks", "", "the `FILE` of tasks, or a skill's evals/evals.json")
	flags.IntVarP(&f.repeats, "repeats", "k", 3, "the runs of each task in each arm")
	flags.StringSliceVar(&f.arms, "arms", nil, "the `ARMS` to run, with commas between (default none,skill,prompt,machine)")
	flags.StringVar(&f.tag, "tag", "", "take only the tasks that have this `TAG`")
	flags.IntVarP(&f.jobs, "jobs", "j", 1, "the runs to make at once")
	flags.Float64Var(&f.temperature, "temperature", 0, "sample every arm's replies, from 0 to 1, to see which is steadier")
	flags.StringVar(&f.grader, "grader", "", "the model, as `PROVIDER/NAME`, that grades prose expectations (default --model)")
	flags.StringVar(&f.results, "results", "", "the `FILE` that keeps results and traces (default in SKILLWRIGHT_HOME)")
	flags.BoolVar(&f.fresh, "fresh", false, "reuse no earlier result")
	flags.Uint64Var(&f.seed, "seed", 1, "the seed of the intervals' bootstrap")
	return cmd
}

func runEval(cmd *cobra.Command, ref string, f *evalFlags) error {
	if f.tasks == "" || f.model == "" {
		return errors.New("name the tasks with --tasks, and the model with --model")
	}
	dir, err := home()
	if err != nil {
		return err
	}
	plan, err := f.plan(dir, ref)
	if err != nil {
		return err
	}
	if plan.Shared, err = sharedPrograms(cmd, plan.Machine.Spec); err != nil {
		return err
	}
	evaluation, err := eval.New(plan)
	if err != nil {
		return err
	}
	path := cmp.Or(f.results, resultsPath(dir, plan.Machine.Spec))
	log, err := eval.OpenLog(path)
	if err != nil {
		return err
	}
	defer log.Close()
	if f.fresh {
		log.Forget()
	}

	report, err := evaluation.Run(cmd.Context(), log, observeEval(cmd))
	if err != nil && cmd.Context().Err() != nil {
		return fmt.Errorf("%w: the finished runs are kept, and are reused unless you pass --fresh", errInterrupted)
	} else if err != nil {
		return err
	}
	account := evalAccount{report, path}
	if err := emit(cmd, account, account.print); err != nil || len(report.Errors) == 0 {
		return err
	}
	return errFindings
}

// observeEval returns what logs each result of an evaluation that begins now, and tells how long the rest may take.
func observeEval(cmd *cobra.Command) func(eval.Progress) {
	working(cmd, "making the first run")
	begun, made := time.Now(), 0
	return func(p eval.Progress) {
		progress(cmd).linef("%s", resultLine(p))
		made++
		left := time.Since(begun) / time.Duration(made) * time.Duration(p.Total-p.Done)
		working(cmd, "%d of %s made, about %v for the rest", p.Done, count(p.Total, "run"), left.Round(time.Second))
	}
}

// resultsPath returns the file that keeps a skill's results, unless a flag names another.
func resultsPath(home string, spec *contracts.Machine) string {
	return filepath.Join(home, "evals", contracts.DigestOf([]byte(spec.Name)).Short()+".jsonl")
}

func (f *evalFlags) plan(home, ref string) (plan eval.Plan, err error) {
	target, err := openTarget(home, ref)
	if err != nil {
		return plan, err
	}
	spec, err := f.equipment()
	if err != nil {
		return plan, err
	}
	equipment, err := openEquipment()
	if err != nil {
		return plan, err
	}
	plan = eval.Plan{
		Machine: target.machine, Source: target.source, Repeats: f.repeats, Jobs: f.jobs, Seed: f.seed,
		Spec: *spec, Equip: equipment.Equip, Temperature: f.temperature, GraderName: cmp.Or(f.grader, f.model),
	}
	for _, name := range f.arms {
		plan.Arms = append(plan.Arms, contracts.Arm(name))
	}
	if plan.Arms == nil {
		plan.Arms = eval.UsualArms()
	}
	if plan.Suite, err = eval.Load(f.tasks); err != nil {
		return plan, err
	}
	if f.tag != "" {
		if err = plan.Suite.Only(f.tag); err != nil {
			return plan, err
		}
	}
	if _, err = model.Open(f.model, os.Getenv); err != nil {
		return plan, err
	}
	if plan.Grader, err = model.Open(plan.GraderName, os.Getenv); err != nil {
		return plan, err
	}
	plan.Setting, err = evalSetting()
	return plan, err
}

// sharedPrograms asks the bank which other skills have each of a machine's programs.
func sharedPrograms(cmd *cobra.Command, spec *contracts.Machine) (map[contracts.Digest][]string, error) {
	if len(spec.Programs) == 0 {
		return nil, nil
	}
	shared := make(map[contracts.Digest][]string)
	return shared, onBus(cmd, func(ctx context.Context, n node) error {
		index, err := n.bank.Index(ctx)
		if err != nil {
			return err
		}
		for _, p := range spec.Programs {
			shared[p.Digest()] = index.Others(&p, spec.Name)
		}
		return nil
	})
}

// evalSetting returns what results depend on besides the flags: which server a model's name leads to, and this program, which writes the prompts.
func evalSetting() ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := os.ReadFile(self)
	return []string{os.Getenv("OPENAI_BASE_URL"), os.Getenv("ANTHROPIC_BASE_URL"), string(contracts.DigestOf(program))}, err
}
