package learn

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/gate"
	"github.com/skillwright/skillwright/libs/guardrail"
)

type job struct {
	*Compiler
	cause *contracts.Header
	// requested is the source of a build. It is empty when learning from the current one.
	requested contracts.Digest
	// patch is set if requested came of applying it to the source base.
	patch *contracts.SkillPatched
	base  contracts.Digest
	// zip is the compressed bundle that goes with the source, if there is one.
	zip contracts.Digest
	// brought counts the latest traces that came with the requested source.
	brought int
	// refused is what the last attempt learned of a source that did not become current.
	refused *contracts.Learning
}

// run does the job, again whenever another version comes first, and returns what came of it.
func (j *job) run(ctx context.Context) (*contracts.JobFinished, error) {
	for {
		finished, err := j.attempt(ctx)
		if err != nil {
			return nil, err
		}
		if r := finished.Rejection; r == nil || r.Cause != contracts.CauseStale {
			return finished, nil
		}
	}
}

// attempt does the job against the version that is current now.
func (j *job) attempt(ctx context.Context) (*contracts.JobFinished, error) {
	skill, finished := j.cause.Skill, &contracts.JobFinished{Header: j.cause.Next()}
	current, parent, err := j.store.Current(ctx, skill)
	if err != nil {
		return nil, err
	}
	if current == nil {
		current, parent = new(contracts.Current), new(contracts.Version)
	}
	source := cmp.Or(j.requested, parent.Source)
	if source == "" {
		return finished, nil // The traces will count in the first build.
	}
	if j.patch != nil {
		if source == parent.Source {
			return finished, nil // Another delivery has seen it through.
		}
		if finished.Rejection = patchObstacle(current, parent, j.base); finished.Rejection != nil {
			return finished, nil
		}
	}
	if source == parent.Source {
		j = new(*j) // The next attempt may find another parent.
		j.zip, j.brought, j.refused = cmp.Or(j.zip, parent.Zip), 0, nil
	}
	l, err := loadLearning(ctx, j.store, skill, source, parent.Skeleton)
	if err != nil {
		return nil, err
	}
	// To read the whole archive again would be to lose to the next version that is learned from a few traces, and so on.
	if j.refused != nil && j.refused.Skeleton == l.Skeleton {
		l = j.refused
	}
	end, err := j.store.End(ctx, skill)
	if err != nil {
		return nil, err
	}
	settings, err := j.store.BankSettings(ctx)
	if err != nil {
		return nil, err
	}

	// decided reports whether the outcome is known without asking the gate.
	decided := func() bool {
		switch {
		case source == parent.Source && l.Behaviour == parent.Basis():
			// A build goes through the gate for the review that its folder needs, unless that would undo a revision.
			return j.requested == "" || parent.Compiled != "" && j.zip == parent.Zip
		case j.requested != "" || l.Behaviour == "":
			return false
		case current.Pinned:
			finished.Rejection = gate.Pinned(current)
		case settings.Frozen:
			finished.Rejection = gate.Frozen()
		case stands(l.Refusal, current.Version, end):
			finished.Rejection = &l.Refusal.Rejection
		}
		return finished.Rejection != nil
	}
	if j.requested == "" && l.Seen == end && decided() {
		return finished, nil
	}
	spec, err := j.compile(ctx, l, end)
	if err != nil {
		return nil, err
	}
	if !decided() {
		if finished.Candidate, finished.Rejection, err = j.propose(ctx, current.Version, parent, l, spec); err != nil {
			return nil, err
		}
	}
	// The summary of a source that was refused must not displace that of the current one.
	if finished.Rejection != nil && source != parent.Source {
		j.refused = l
		return finished, nil
	}
	return finished, j.store.SetLearning(ctx, skill, l)
}

// compile brings l up to the end of the archive, and returns the machine that it then gives with the bank's help.
func (j *job) compile(ctx context.Context, l *contracts.Learning, end contracts.Position) (*contracts.Machine, error) {
	skill, err := j.store.Find(ctx, string(j.cause.Skill))
	if err != nil {
		return nil, err
	}
	source, err := j.store.Source(ctx, l.Source)
	if err != nil {
		return nil, err
	}
	draft, err := compile.NewDraft(source)
	if err != nil {
		return nil, err
	}
	// A skill that has no runs yet may start from a skeleton. From then on each build looks again, and learning keeps what that found.
	if j.requested != "" && (end.Traces == 0 || l.Skeleton.Traces > 0) {
		text, err := draft.Machine(compile.NewSummary())
		if err != nil {
			return nil, err
		}
		skeleton, err := j.bank.Skeleton(ctx, skill, source, text)
		if err != nil {
			return nil, err
		}
		if skeleton != l.Skeleton {
			*l = *newLearning(l.Source, skeleton)
		}
	}
	past, err := pastOf(ctx, j.store, skill.Key(), l.Source, l.Seen, end.Traces-j.brought)
	if err != nil {
		return nil, err
	}
	return catchUp(ctx, j.store, skill.Key(), draft.WithBank(j.bank.Offers(ctx, skill)), past, l, end)
}

// propose asks the gate, and notes a refusal in l. It returns no rejection if
// the current version now behaves as the machine does, whether it is new or not.
func (j *job) propose(ctx context.Context, parent contracts.Digest, old *contracts.Version, l *contracts.Learning, spec *contracts.Machine) (*contracts.Candidate, *contracts.Rejection, error) {
	evolved, err := gate.Evolved(ctx, j.store, old)
	if err != nil {
		return nil, nil, err
	}
	inherit(spec, evolved)
	next := contracts.Version{Parent: parent, Source: l.Source, Compiled: l.Behaviour, Zip: j.zip, Skeleton: l.Skeleton, Traces: l.Seen.Traces, Brought: j.brought}
	if j.patch != nil {
		next.Patch = j.patch.Key()
	}
	if err := gate.Fill(ctx, j.store, &next, spec); err != nil {
		return nil, nil, err
	}
	candidate, rejection, err := gate.Propose(ctx, j.bus, j.cause, next)
	if rejection == nil || rejection.Cause == contracts.CauseIdentical {
		return candidate, nil, err
	}
	if parent != "" && (rejection.Cause == contracts.CauseCheck || rejection.Cause == contracts.CauseReplay) {
		l.Refusal = &contracts.Refusal{Rejection: *rejection, Parent: parent, Traces: l.Seen.Traces}
	}
	return candidate, rejection, nil
}

// patchObstacle returns what keeps a patch of the source base from the current version, or nil.
func patchObstacle(current *contracts.Current, version *contracts.Version, base contracts.Digest) *contracts.Rejection {
	switch {
	case version.Source != base:
		return &contracts.Rejection{Cause: contracts.CauseSuperseded, Reason: "the skill's text has changed since the patch was written"}
	case current.Pinned:
		return gate.Pinned(current)
	}
	return nil
}

// inherit gives a compiled machine the evolved guardrails of its parent, but for those that its author declines.
func inherit(spec *contracts.Machine, evolved []contracts.Guardrail) {
	spec.Guardrails = slices.Concat(spec.Guardrails, slices.DeleteFunc(evolved, func(g contracts.Guardrail) bool { return guardrail.Declines(spec, g.Name) }))
}

// stands reports whether a refusal is still taken for the gate's answer. More
// traces can sway the gate, but asking it replays them all. Asking again when the
// archive has grown by an eighth keeps the cost for each trace constant.
func stands(r *contracts.Refusal, parent contracts.Digest, end contracts.Position) bool {
	return r != nil && r.Parent == parent && end.Traces <= r.Traces+r.Traces/8
}
