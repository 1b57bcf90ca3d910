package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/libs/skill"
	"github.com/skillwright/skillwright/libs/training"
)

type exportOptions struct {
	history historyFlags
	out     string
}

func newExport() *cobra.Command {
	var o exportOptions
	cmd := &cobra.Command{
		Use:   "export BUILD [--traces PATH...] [-o DIR]",
		Short: "Write runs as training data, in the shapes that TRL reads",
		Long: `Export scores each step of each run, and writes five files of JSON Lines to DIR:
  signals             each run's reward, and the four signals of its steps
  sft                 what successful runs did after a correction, or decided unaided
  preference          their moves, against what was proposed or what a failed run did
  rejection_sampling  the successful runs that needed no help
  distillation        prompts: the moments at which guardrails step in

With no --traces, it takes the skill's archive.`,
		Example: "  skillwright export release -o training",
		Args:    cobra.MinimumNArgs(1),
		RunE:    interruptible(func(cmd *cobra.Command, args []string) error { return runExport(cmd, args, o) }),
	}
	o.history.register(cmd)
	cmd.Flags().StringVarP(&o.out, "output", "o", "training", "the `DIR` to write")
	return cmd
}

type exportAccount struct {
	Dir  string               `json:"dir"`
	Rows map[training.Set]int `json:"rows"`
}

func runExport(cmd *cobra.Command, args []string, o exportOptions) error {
	h, err := o.history.open(cmd, args)
	if err != nil {
		return err
	}
	var text string
	if h.source != nil {
		s, err := skill.Open(h.source.Bundle)
		if err != nil {
			return err
		}
		if text, err = s.Text(s.Entry); err != nil {
			return err
		}
	}
	working(cmd, "scoring %s", count(h.runs, "run"))
	account := exportAccount{Dir: o.out}
	if account.Rows, err = training.NewExporter(h.machine, text, h.tools).Write(cmd.Context(), o.out, h.traces); err != nil {
		return err
	}
	return h.finish(emit(cmd, account, func(p printer) {
		for _, set := range training.Sets() {
			p.linef("%s: %s", filepath.Join(o.out, set.File()), count(account.Rows[set], "row"))
		}
		if account.Rows[training.Preference] == 0 {
			p.linef("a preference pair takes a run that a guardrail has corrected, or a failed and a successful run of one task")
		}
	}))
}
