package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/assist"
	"github.com/skillwright/skillwright/libs/client"
	"github.com/skillwright/skillwright/libs/model"
)

// defaultBudget is enough for a skill of some two hundred clauses.
const defaultBudget = 200_000

// An assistAccount is what a model did for a build.
type assistAccount struct {
	Name   string `json:"name"`
	Budget int64  `json:"budget"`
	// Estimate is the tokens that were announced before anything was asked.
	Estimate int64 `json:"estimate"`
	*assist.Result
	model.Tally
	// Answers is the folder of the cache.
	Answers string `json:"answers"`
}

// consult has a model amend a source. The store is not held meanwhile, since a model may take many minutes.
func consult(cmd *cobra.Command, o buildOptions, request *client.Request, source *contracts.Source) (*assistAccount, error) {
	cache, err := openCachedModel(o.model)
	if err != nil {
		return nil, err
	}

	working(cmd, "finding what to ask")
	var job *assist.Job
	if err := onBus(cmd, func(ctx context.Context, n node) error {
		traces, err := assist.Archive(ctx, n.store, request.Skill.Key(), request.Traces)
		if err == nil {
			job, err = assist.New(ctx, source, traces.All(), n.bank.Offers(ctx, request.Skill))
		}
		return err
	}); err != nil {
		return nil, err
	}
	questions, estimate := job.Estimate()
	progress(cmd).linef("estimated cost: %s for %s to %s, and more for each proposal, within the budget of %d",
		count(int(estimate), "token"), count(questions, "question"), o.model, o.budget)

	tell := func(topic string) { working(cmd, "asking %s about %s", o.model, topic) }
	result, err := job.Run(cmd.Context(), model.Budgeted(cache, o.budget), tell)
	if cmd.Context().Err() != nil {
		return nil, errInterrupted
	}
	return &assistAccount{Name: o.model, Budget: o.budget, Estimate: estimate, Result: result, Tally: cache.Tally(), Answers: cache.Dir()}, err
}

func (a *assistAccount) print(p printer) {
	p.linef("%s: %s kept, %d refused; %s for %s, %d more from the cache",
		a.Name, count(len(a.Kept), "proposal"), len(a.Refused), count(a.Asked, "request"), count(int(a.Usage.Total()), "token"), a.Cached)
	for _, c := range a.Kept {
		if c.File == "" {
			p.linef("  + %s", c.Says)
		} else {
			p.linef("  + %s:%d  %s", c.File, c.Line, c.Says)
		}
	}
	if len(a.Distrusted) > 0 {
		p.linef("dropped all its %s: asked again, it disowned most of them", strings.Join(a.Distrusted, ", "))
	}
	if a.Stopped != "" {
		p.linef("not all was asked: %s", a.Stopped)
	}
	if len(a.Kept) == 0 {
		p.linef("the build is the model-free one")
	}
	if a.Unusable > 0 {
		p.linef("%s got no usable answer; to ask again, delete %s", count(a.Unusable, "question"), a.Answers)
	}
}
