package compile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/procedure"
)

// defaultRetries is how often a run may mend things and try again, where the text does not say.
const defaultRetries = 3

// A walk is the state of laying out the text's steps.
type walk struct {
	*builder
	// entries holds the id of each step's first state.
	entries []*string
	// slot counts the required actions so far, and offered holds the optional ones since the latest.
	slot    int
	offered []string
	// unglanced is the first slot whose inspections no agent has been given.
	unglanced int
}

func (b *builder) steps(p path) path {
	w := &walk{builder: b}
	for _, step := range b.procedure.Steps {
		var entry *string
		p, entry = p.marked()
		w.entries = append(w.entries, entry)
		p = w.step(p, step)
	}
	return w.extras(p, place{id: "last"})
}

func (w *walk) step(p path, step *procedure.Step) path {
	at := place{id: step.ID, step: step.ID, clauses: step.Clauses}
	var skipped path
	if step.When != "" {
		p, skipped = w.branch(p, at.sub("if"), step.Actions, "Does this step apply? "+step.When)
	}
	states := len(w.states)
	if step.Work >= procedure.Studying || slices.ContainsFunc(step.Actions, isEdit) {
		p = w.agent(p, at.sub("work"), "Carry out this step, and no later one: "+step.Title+".")
		w.states[len(w.states)-1].Looks = w.looks(step)
	}
	for i := 0; i <= len(step.Actions); i++ {
		if step.Asks && step.AsksBefore == i {
			var declined path
			p, declined = w.confirm(p, at, step.Title+".")
			w.stopped = w.stopped.join(declined)
		}
		if i < len(step.Actions) {
			p = w.action(p, at, step, step.Actions[i])
		}
	}
	if step.Work == procedure.Telling || len(w.states) == states && step.Loop == nil {
		p = w.say(p, at.sub("tell"), "Carry out this step by telling the user: "+step.Title+".")
	}
	if step.Exit != "" {
		var stop path
		if step.ExitsOtherwise {
			// A small model loses its way in "if it is not, stop: must the run stop?"
			p, stop = w.question(p, at.sub("stop"), "Going by the latest result, is all as this step wants it, so that the work can go on?")
		} else {
			stop, p = w.question(p, at.sub("stop"), step.Title+". "+step.Exit+" Going by the latest result, must the run stop here?")
		}
		w.stopped = w.stopped.join(stop)
	}
	if step.Loop != nil && !(step.Loop.OnFailure && slices.ContainsFunc(step.Actions, func(a procedure.Action) bool { return !isEdit(a) })) {
		var again path
		again, p = w.question(p, at.sub("again"), "Must the run go back? "+step.Loop.When)
		w.retry(again, at, step).to(*w.entries[step.Loop.To])
	}
	return p.join(skipped)
}

func isEdit(a procedure.Action) bool { return a.Options[0].Name == operation.Edit }

func (w *walk) action(p path, at place, step *procedure.Step, a procedure.Action) path {
	required := step.When == "" && !a.Optional
	options := slices.DeleteFunc(slices.Clone(a.Options), func(c procedure.Command) bool { return len(w.rulesOn(c, contracts.RuleNever)) > 0 })
	if required {
		p = w.extras(p, place{id: at.id + ".first"})
		w.slot, w.offered = w.slot+1, nil
	}
	if isEdit(a) || len(options) == 0 {
		p.done = append(slices.Clip(p.done), a.Options[0].Name)
		return p
	}
	at.clauses = slices.Compact([]string{step.Clause, a.Clause})
	var skipped, done path
	if a.Optional {
		p, skipped = w.branch(p, at.sub("if").sub(options[0].Name), []procedure.Action{a}, "Does this step call for `"+cmp.Or(options[0].Text, options[0].Name)+"` now?")
	}
	starts := w.pick(p, at.sub("which"), options)
	var back *string
	// Going back must lead here again, or a check that has failed could stay failed.
	if required && step.Loop != nil && step.Loop.OnFailure {
		back = w.entries[step.Loop.To]
	}
	var states []*node
	for i, c := range options {
		out := w.insist(starts[i], at.sub(c.Name), c, step, back)
		done, states = done.join(out.succeeded), append(states, out.state)
		if !required {
			w.offered = append(w.offered, c.Name)
		}
	}
	// Any one of the options meets a rule that needs the action.
	done.done = append(slices.Clip(done.done), a.Options[0].Name)
	if required {
		done = w.share(done, states)
	}
	return done.join(skipped)
}

// insist lays out a call and deals with its failure, as its step says or else as its kind suggests.
func (b *builder) insist(p path, at place, c procedure.Command, step *procedure.Step, back *string) outcome {
	p, start := p.marked()
	out := b.call(p, at, call{Command: c})
	b.stopped = b.stopped.join(out.refused)
	switch {
	case len(out.failed.exits) == 0:
	case back != nil:
		b.mend(out.failed, at, c, step).to(*back)
	case step.StopsOnFailure:
		b.stopped = b.stopped.join(out.failed)
	case operation.IsCheck(c.Op) || step.Retries > 0:
		b.mend(out.failed, at, c, step).to(*start)
	default:
		// Nothing says that it is safe to make the call again.
		out.failed.to(fallback)
	}
	return out
}

func (b *builder) mend(p path, at place, c procedure.Command, step *procedure.Step) path {
	return b.agent(b.retry(p, at, step), at.sub("mend"), "Find out why "+c.Name+" failed, and mend the cause.")
}

// retry lets a path through as often as its step allows, and stops the run after that.
func (b *builder) retry(p path, at place, step *procedure.Step) path {
	counter, bound := varRetries, defaultRetries
	if step.Retries > 0 {
		counter, bound = step.ID+"_"+varRetries, step.Retries
	}
	within, beyond := b.bounded(p, at.sub("retry"), counter, bound)
	b.stopped = b.stopped.join(beyond)
	return within
}

// branch decides whether to take some actions: by a guard if the runs have shown
// that the latest result decides it, and otherwise by a judge.
func (w *walk) branch(p path, at place, actions []procedure.Action, question string) (yes, no path) {
	var guards []string
	if p.latest != nil && len(actions) > 0 && w.lessons.Ops[p.latest.Call.Operation] != nil {
		for _, branch := range w.lessons.Ops[p.latest.Call.Operation].Branches {
			if branch.Next == actions[0].Options[0].Name && w.bindFields(p.latest, branch.If) {
				guards = append(guards, branch.If)
			}
		}
	}
	if len(guards) == 0 {
		return w.question(p, at, question)
	}
	s, p := w.add(p, at, contracts.State{Kind: contracts.StateProgram, Support: p.latest.Support})
	return p.by(s, contracts.Edge{If: strings.Join(guards, " or ")}), p.by(s, contracts.Edge{})
}

// extras offers what runs have done at this point although the text does not ask for it.
func (w *walk) extras(p path, at place) path {
	var ops []string
	for _, name := range slices.Sorted(maps.Keys(w.lessons.Ops)) {
		// A read may come at any time, so one that a step makes needs no second state.
		_, named := w.procedure.Commands[name]
		if op := w.lessons.Ops[name]; slices.Contains(op.Slots, w.slot) && !slices.Contains(w.offered, name) && (!named || op.Effect != contracts.EffectRead) {
			ops = append(ops, name)
		}
	}
	gates := slices.DeleteFunc(slices.Clone(w.lessons.Gates), func(gate []string) bool {
		return slices.ContainsFunc(gate, func(name string) bool { return !w.belongsHere(name) })
	})
	return w.staged(p, hub{place: at, ops: ops, leave: "go_on"}, gates)
}

// belongsHere reports whether an operation of a gate is one that the text leaves out, and that runs have made by this point.
func (w *walk) belongsHere(name string) bool {
	op := w.lessons.Ops[name]
	if _, named := w.procedure.Commands[name]; named || len(op.Slots) == 0 {
		return !named
	}
	return slices.Max(op.Slots) == w.slot && (len(op.Slots) == 1 || op.Effect == contracts.EffectRead)
}
