package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/skill"
	"github.com/skillwright/skillwright/libs/view"
)

func newView() *cobra.Command {
	var request view.Request
	var state string
	cmd := &cobra.Command{
		Use:   "view BUILD|SKILL [--entry ENTRY] [--task TEXT | --state STATE]",
		Short: "Print just the text that an entry, a task or a state needs",
		Long: `View prints a skill as a model should read it for one purpose, and changes no file. It takes
a skill's folder, a Markdown file, a build or the name of a stored skill. The costs go to stderr.`,
		Example: `  skillwright view skills/storage --task "copy a blob between accounts"`,
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return runView(cmd, args[0], request, state) },
	}
	cmd.Flags().StringVar(&request.Entry, "entry", "", "start at this `ENTRY`: a Markdown file of the skill, or a folder of it that has a SKILL.md")
	cmd.Flags().StringVar(&request.Task, "task", "", "bring in the sections and files that this `TEXT` bears on")
	cmd.Flags().StringVar(&state, "state", "", "show only what this `STATE` of the machine needs")
	cmd.Flags().BoolVar(&request.Unfolded, "unfolded", false, "fold no guarded section away")
	cmd.MarkFlagsMutuallyExclusive("state", "entry")
	cmd.MarkFlagsMutuallyExclusive("state", "task")
	return cmd
}

func runView(cmd *cobra.Command, ref string, request view.Request, state string) error {
	bundle, spec, err := openViewed(ref, state != "")
	if err != nil {
		return err
	}
	c, err := openCache()
	if err != nil {
		return err
	}
	defer c.Close()
	viewer := view.New(bundle, c)
	if state != "" {
		if request, err = stateRequest(viewer, spec, state); err != nil {
			return err
		}
	}
	v, err := viewer.View(cmd.Context(), request)
	if err != nil {
		return err
	}
	before, after, err := viewer.Costs(v)
	if err != nil {
		return err
	}
	return emit(cmd, struct {
		Text   string          `json:"text"`
		Cached bool            `json:"cached"`
		Files  []view.Shown    `json:"files"`
		Before contracts.Costs `json:"before"`
		After  contracts.Costs `json:"after"`
	}{v.Text, v.Cached, v.Files, before, after}, func(p printer) {
		p.linef("%s", strings.TrimSuffix(v.Text, "\n"))
		printCosts(progress(cmd), before, after)
	})
}

// openViewed returns the author's files of a skill, a build or a stored skill, and the machine if that is at hand or is wanted.
func openViewed(ref string, wantMachine bool) (contracts.Bundle, *contracts.Machine, error) {
	if _, err := os.Stat(ref); err == nil && !build.Is(ref) {
		bundle, err := packSkill(ref)
		if err != nil || !wantMachine {
			return bundle, nil, err
		}
		draft, err := compile.NewDraft(&contracts.Source{Bundle: bundle})
		if err != nil {
			return bundle, nil, err
		}
		spec, err := draft.Machine(compile.NewSummary())
		return bundle, spec, err
	}
	dir, err := home()
	if err != nil {
		return contracts.Bundle{}, nil, err
	}
	b, err := build.Open(dir, ref)
	if err != nil {
		return contracts.Bundle{}, nil, err
	}
	if !build.HasSkill(filepath.Dir(b.MachinePath)) {
		return contracts.Bundle{}, nil, errors.New("this is a machine without its skill: only a build of a skill, or the current version of a stored one, can be viewed")
	}
	copied, err := build.CopyIn(filepath.Dir(b.MachinePath))
	if err != nil {
		return contracts.Bundle{}, nil, err
	}
	return copied.Source, b.Machine, nil
}

func stateRequest(viewer *view.Viewer, spec *contracts.Machine, id string) (r view.Request, err error) {
	if !viewer.Fits(spec) {
		return r, errors.New("the skill's text is not the one that its machine was compiled from: build it again")
	}
	var citing []string
	for _, s := range spec.States {
		if r = viewer.ForClauses(spec, s.Clauses); len(r.Lines) > 0 {
			if citing = append(citing, s.ID); s.ID == id {
				return r, nil
			}
		}
	}
	problem := "there is no state %q"
	if slices.ContainsFunc(spec.States, func(s contracts.State) bool { return s.ID == id }) {
		problem = "the state %q cites none of the skill's text"
	}
	return r, fmt.Errorf(problem+"; these have a view: %s", id, strings.Join(citing, ", "))
}

func packSkill(path string) (contracts.Bundle, error) {
	s, err := skill.Load(path)
	if err != nil {
		return contracts.Bundle{}, err
	}
	return s.Pack()
}
