package evolve

import (
	"context"
	"slices"
	"sync"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/gate"
	"github.com/skillwright/skillwright/libs/learn"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/revise"
	"github.com/skillwright/skillwright/libs/store"
)

// An Evolver evolves stored skills as their runs come in, one job at a time for each.
//
// Only traces set a job off, and a job publishes none, so the loop cannot feed itself. A job reads the
// whole archive. The next waits until that has grown by an eighth, which keeps the cost of a trace constant.
type Evolver struct {
	bus     *bus.Bus
	store   *store.Store
	teacher model.Model
	// turns maps a skill's key to the mutex of its jobs.
	turns sync.Map
}

// NewEvolver returns an evolver. The teacher may be nil.
func NewEvolver(b *bus.Bus, st *store.Store, teacher model.Model) *Evolver {
	return &Evolver{bus: b, store: st, teacher: teacher}
}

// Learn takes note of some runs, and does a job if one is due. It has no answer: what it changes is published by the gate.
func (e *Evolver) Learn(ctx context.Context, m *contracts.TraceReplayed) (contracts.Message, error) {
	turn, _ := e.turns.LoadOrStore(m.Skill, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()

	current, version, err := e.store.Current(ctx, m.Skill)
	if current == nil {
		return nil, err
	}
	// Where the evolver has been at work, a good run may show that it was wrong.
	worthwhile := version.Compiled != "" || slices.ContainsFunc(m.Traces, func(j contracts.Judgement) bool { return !j.Good })
	state, err := e.store.UpdateEvolution(ctx, m.Skill, func(s *contracts.Evolution) { s.Waiting = s.Waiting || worthwhile })
	if err != nil || m.Deferred || current.Pinned {
		return nil, err
	}
	end, err := e.store.End(ctx, m.Skill)
	grown, lapsed := state.Waiting && end.Traces > state.Seen+state.Seen/8, state.Repaired != "" && state.Repaired != version.Basis()
	if err != nil || !grown && !lapsed {
		return nil, err
	}

	// The job has a correlation of its own, lest whoever sent the traces take its messages for answers.
	j := job{Evolver: e, cause: contracts.NewHeader(m.Skill)}
	repaired, err := j.run(ctx, version, end.Traces)
	if err == nil {
		_, err = e.store.UpdateEvolution(ctx, m.Skill, func(s *contracts.Evolution) { s.Seen, s.Waiting, s.Repaired = end.Traces, false, repaired })
	}
	return nil, err
}

type job struct {
	*Evolver
	cause contracts.Header
}

// run evolves a version with the first traces of the archive. Guardrails, text and repairs go to the gate one by one,
// so that none holds up another; repairs go last, since a new text is compiled afresh. It returns what those were made to.
func (j job) run(ctx context.Context, version *contracts.Version, traces int) (repaired contracts.Digest, _ error) {
	spec, err := j.unrepaired(ctx, version)
	if err != nil {
		return "", err
	}
	m, err := machine.New(spec)
	if err != nil {
		return "", err
	}
	source, err := j.store.Source(ctx, version.Source)
	if err != nil {
		return "", err
	}
	past := sync.OnceValues(func() (compile.Past, error) { return learn.Past(ctx, j.store, j.cause.Skill, source) })
	out, err := Skill(ctx, m, archive.Stored(ctx, j.store, j.cause.Skill, contracts.Position{}, traces), DefaultEpochs, revise.Options{Source: source, Past: past, Teacher: j.teacher})
	if err != nil {
		return "", err
	}
	standing, err := j.propose(ctx, j.machineOf, func(spec *contracts.Machine) (*contracts.Machine, error) { return out.Guarded(spec), nil })
	if err == nil && standing != nil && out.Patch != "" {
		err = j.patch(ctx, version.Source, out.Patch)
	}
	if err == nil {
		standing, err = j.propose(ctx, j.unrepaired, out.Reapply)
	}
	if err != nil || standing == nil || !out.Repaired() {
		return "", err
	}
	return standing.Basis(), nil
}

func (j job) machineOf(ctx context.Context, v *contracts.Version) (*contracts.Machine, error) {
	return j.store.Machine(ctx, v.Machine)
}

// unrepaired returns a version's machine as the compiler made it, with the guardrails that it has now.
// Each job makes its repairs to that, so one that the runs no longer call for is gone.
func (j job) unrepaired(ctx context.Context, v *contracts.Version) (*contracts.Machine, error) {
	now, err := j.machineOf(ctx, v)
	for err == nil && v.By == contracts.ByEvolver {
		v, err = j.store.Version(ctx, v.Parent)
	}
	if err != nil {
		return nil, err
	}
	compiled, err := j.machineOf(ctx, v)
	if err != nil {
		return nil, err
	}
	compiled.Guardrails = now.Guardrails
	return compiled, nil
}

// propose sees a change of the current version's machine, as load gives that, through the gate, however often
// another version comes first. It returns the version that has the change, or nil if the gate has refused it.
func (j job) propose(
	ctx context.Context,
	load func(context.Context, *contracts.Version) (*contracts.Machine, error),
	change func(*contracts.Machine) (*contracts.Machine, error),
) (*contracts.Version, error) {
	for {
		current, version, err := j.store.Current(ctx, j.cause.Skill)
		if err != nil {
			return nil, err
		}
		spec, err := load(ctx, version)
		if err == nil {
			spec, err = change(spec)
		}
		if err != nil || machine.Behaviour(spec) == version.Behaviour {
			return version, err
		}
		switch candidate, rejection, err := gate.Revise(ctx, j.bus, j.store, &j.cause, contracts.ByEvolver, current.Version, spec); {
		case err != nil:
			return nil, err
		case rejection == nil:
			return &candidate.Version, nil
		case rejection.Cause != contracts.CauseStale:
			return nil, nil
		}
	}
}

// patch hands a diff to the compressor, and waits until it has been published or refused.
func (j job) patch(ctx context.Context, base contracts.Digest, diff string) error {
	watch, err := j.bus.Watch(ctx, j.cause, contracts.TopicJobFinished)
	if err != nil {
		return err
	}
	defer watch.Close()
	if err := j.bus.Publish(ctx, &contracts.SkillPatched{Header: j.cause.Next(), Base: base, Diff: diff}); err != nil {
		return err
	}
	_, err = watch.Next(ctx)
	return err
}
