// Package learn runs the compiler's jobs: it compiles a skill's source and
// archive, and sees the result through the gate.
//
// A job does not act on the traces that set it off, but on the archive as it
// stands. It keeps a summary together with the position up to which that covers
// the archive, and adds only what lies beyond. So each trace counts exactly once
// however messages are repeated or shared out, one more trace costs the same at
// any size, and the traces that arrive during a job are all taken by the next.
package learn

import (
	"context"
	"errors"
	"sync"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bank"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/libs/zipwrite"
)

// A Compiler runs one job at a time for each skill. Replicas may overlap, which
// wastes work but does no harm: the gate lets only one successor of a version through.
type Compiler struct {
	bus   *bus.Bus
	store *store.Store
	bank  *bank.Bank
	// turns maps a skill's key to a channel that is full while a job runs.
	turns sync.Map
}

// New returns a compiler.
func New(b *bus.Bus, st *store.Store, assets *bank.Bank) *Compiler {
	return &Compiler{bus: b, store: st, bank: assets}
}

// Build compiles the requested source, and proposes the result whether or not it is new.
//
// A patch that another change has overtaken is applied again here, in the same turn. If it went back
// to the compressor it would queue behind newer ones, and could be overtaken by them without end.
func (c *Compiler) Build(ctx context.Context, m *contracts.BuildRequested) (contracts.Message, error) {
	end, err := c.turn(ctx, m.Skill)
	if err != nil {
		return nil, err
	}
	defer end()
	for {
		j := job{Compiler: c, cause: m.Head(), requested: m.Source, patch: m.Patch, base: m.Base, zip: m.Zip, brought: m.Brought}
		finished, err := j.run(ctx)
		switch {
		case buried(err):
			return nil, nil
		case err != nil:
			return nil, err
		case m.Patch == nil || finished.Rejection == nil || finished.Rejection.Cause != contracts.CauseSuperseded:
			return finished, nil
		}
		again := *m.Patch
		again.Header = m.Next()
		answer, err := zipwrite.Patch(ctx, c.store, c.bus.Log(), &again)
		if m, _ = answer.(*contracts.BuildRequested); m == nil {
			return answer, err
		}
	}
}

// Learn compiles the current source again, and proposes the result if it behaves differently.
// One job answers all the messages, which are of one skill.
func (c *Compiler) Learn(ctx context.Context, messages []*contracts.TraceReplayed) (answers []contracts.Message, _ error) {
	if messages[0].Deferred {
		return nil, nil
	}
	end, err := c.turn(ctx, messages[0].Skill)
	if err != nil {
		return nil, err
	}
	defer end()
	j := job{Compiler: c, cause: messages[0].Head()}
	finished, err := j.run(ctx)
	if err != nil {
		// A dead letter has told only those who wait for the first. The others must find out one by one.
		if len(messages) == 1 && buried(err) {
			err = nil
		}
		return nil, err
	}
	for _, m := range messages {
		answer := *finished
		answer.Header = m.Next()
		answers = append(answers, &answer)
	}
	return answers, nil
}

// buried reports whether a job ended in a dead letter. That has told whoever waits, and another try would only add another.
func buried(err error) bool {
	_, dead := errors.AsType[*contracts.DeadLetterError](err)
	return dead
}

// turn waits until the jobs of a skill that came earlier have ended.
func (c *Compiler) turn(ctx context.Context, skill contracts.SkillKey) (end func(), _ error) {
	stored, _ := c.turns.LoadOrStore(skill, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
