package revise

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/learn"
	"github.com/skillwright/skillwright/libs/program"
	"github.com/skillwright/skillwright/libs/synth"
)

// repairProgram returns a repair for a program that fails, or nil. Where it fails, a model does its
// work, so the successful runs hold the examples that it lacked. Another is written from those.
func repairProgram(ctx context.Context, spec *contracts.Machine, site *Site, traces archive.Batches, o Options) (*Repair, error) {
	if o.Source == nil {
		return nil, nil
	}
	old := spec.Programs[slices.IndexFunc(spec.Programs, func(p contracts.Program) bool { return p.Name == site.Name })]
	p, err := rewrite(ctx, &old, traces, o)
	if p == nil || p.Digest() == old.Digest() {
		return nil, err
	}
	p.Name = old.Name
	return &Repair{
		Kind: Program, Place: old.Name, Change: "replace it with one that also gives the values of these runs", Confirmed: Replayed,
		apply: func(spec *contracts.Machine) bool {
			i := slices.IndexFunc(spec.Programs, func(p contracts.Program) bool { return p.Name == old.Name && p.Digest() == old.Digest() })
			if i < 0 {
				return false
			}
			spec.Programs[i] = *p
			for _, s := range spec.States {
				if s.Run != nil && s.Run.Program == p.Name {
					maps.DeleteFunc(s.Run.Args, func(name, _ string) bool {
						return !slices.ContainsFunc(p.Contract.Inputs, func(input contracts.Param) bool { return input.Name == name })
					})
				}
			}
			return true
		},
	}, nil
}

// rewrite returns a program for the same operation that is validated on the traces, or nil.
func rewrite(ctx context.Context, old *contracts.Program, traces archive.Batches, o Options) (*contracts.Program, error) {
	draft, err := compile.NewDraft(o.Source)
	if err != nil {
		return nil, err
	}
	if o.Past != nil {
		past, err := o.Past()
		if err != nil {
			return nil, err
		}
		draft = draft.WithPast(past)
	}
	summary := compile.NewSummary()
	if err := learn.Summarize(ctx, draft, traces, summary); err != nil {
		return nil, err
	}
	fresh, err := draft.Machine(summary)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(fresh.Programs, func(p contracts.Program) bool { return p.Contract.Name == old.Contract.Name }); i >= 0 {
		return &fresh.Programs[i], nil
	}
	if o.Teacher == nil {
		return nil, nil
	}
	jobs, err := draft.Openings(summary)
	i := slices.IndexFunc(jobs, func(job *program.Job) bool { return job.Contract.Name == old.Contract.Name })
	if i < 0 {
		return nil, err
	}
	p, _, err := synth.Write(ctx, o.Teacher, jobs[i])
	if errors.Is(err, program.ErrRejected) {
		return nil, nil
	}
	return p, err
}
