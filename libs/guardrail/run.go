package guardrail

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/excerpt"
)

// A Run follows one run. It must be given each event once, through Observe or Finish. It is not safe for concurrent use.
type Run struct {
	State
	// Firings holds the firings since Start or Resume.
	Firings []contracts.Firing
	// Veto, if it is set, returns why a call that a guardrail has made up may not be made, or "".
	Veto func(contracts.Move) string
	// Tape holds the reactions of the guardrails that run in a worker, whose limit of time makes them the one thing that
	// could come out otherwise a second time. A run that starts with a tape takes them from that as long as it lasts.
	Tape   []contracts.Reaction
	played int

	set *Set
}

// Start begins a run. The teacher's selection may be nil.
func (s *Set) Start(teacher *contracts.Selection) *Run {
	state := State{Context: newContext(), Selection: contracts.Selection{Difficulty: easiest}}
	if teacher != nil {
		state.Selection, state.Taught = *teacher, true
	}
	return s.Resume(state)
}

// Resume takes a run up. If it had other guardrails before, Relearn must follow.
func (s *Set) Resume(state State) *Run { return &Run{State: state, set: s} }

// Relearn takes all of a run's events again, since a context keeps only what its guardrails look at. What has fired stays counted.
func (r *Run) Relearn(events []contracts.Event) {
	fresh := r.set.Start(nil)
	for i := range events {
		fresh.Observe(&events[i])
	}
	r.Context, r.Events, r.Selection = fresh.Context, fresh.Events, fresh.Selection
}

// Observe takes an event on which guardrails have no say.
func (r *Run) Observe(e *contracts.Event) { r.observe(e, r.callOf(e)) }

func (r *Run) callOf(e *contracts.Event) *Action {
	if e.Kind != contracts.EventTool || len(r.set.All) == 0 {
		return nil
	}
	return newAction(contracts.Move{Tool: e.Name, Args: e.Args}, r.set.effects)
}

func (r *Run) observe(e *contracts.Event, a *Action) {
	if r.Events++; len(r.set.All) == 0 {
		return
	}
	r.Context.observe(e, a, r.set.keep)
	if e.Kind == contracts.EventUser {
		r.Notes = nil // Their calls were never made.
		r.reselect(r.set.All)
	}
}

// A Power is how far a caller can act on what guardrails want.
type Power uint8

// The powers. Each includes those before it, and what it cannot do is put to the agent.
const (
	// Advise lets every move go ahead.
	Advise Power = iota
	// Refuse can stop a move.
	Refuse
	// Amend can change a call's arguments or an answer's text.
	Amend
	// Replace can put another tool's call in a move's place.
	Replace
)

// Insist is for an agent whose call has been refused.
const Insist = "If the call is right as it is, make it again and it will go through."

// A Decision is what guardrails have made of a move.
type Decision struct {
	// Move is to be made, unless there is a Refusal, which is for the agent.
	Move    contracts.Move
	Refusal string
	// Advice is what they have against an answer that could not be stopped.
	Advice string
}

// Propose asks the guardrails about a move, in order. Each sees it as those before have left it. Once one has held
// it, only other holds count: a call is stopped just once, so all must object then. Once ctx is done, the rest are skipped.
func (r *Run) Propose(ctx context.Context, move contracts.Move, power Power) Decision {
	if len(r.set.All) == 0 {
		return Decision{Move: move}
	}
	return r.propose(ctx, newAction(move, r.set.effects), power)
}

func (r *Run) propose(ctx context.Context, proposed *Action, power Power) Decision {
	if slices.ContainsFunc(r.Notes, func(n Note) bool { return n.follows(proposed) }) {
		return Decision{Move: proposed.Move} // They have had their say on this very call.
	}
	v := newView(Moment{&r.Context, proposed})
	insists := slices.Contains(r.Cleared, proposed.digest) && !proposed.Final()
	var said []string
	var stopped, held bool
	for _, g := range r.set.All {
		if r.Interventions >= maxInterventions || proposed.Final() && r.Overridden || ctx.Err() != nil {
			break
		}
		if !g.watches(v.Action) || !r.mayIntervene(g) {
			continue
		}
		reaction := r.vetted(r.consult(g, func() contracts.Reaction { return g.react(ctx, v) }))
		stops := reaction.Kind == contracts.FiringHeld || reaction.After != nil && !power.makes(proposed.Move, *reaction.After)
		if reaction.Kind == "" || stops && insists || held && reaction.Kind != contracts.FiringHeld {
			continue
		}
		f := r.record(g, v.Action, reaction, stops && power == Advise)
		if !f.SteppedIn() {
			continue
		}
		said, stopped = append(said, word(&f, stops)), stopped || stops
		held = f.Kind == contracts.FiringHeld && power > Advise
		if f.After != nil && power > Advise {
			v = newView(Moment{&r.Context, newAction(*f.After, r.set.effects)})
		}
	}
	if stopped {
		r.Cleared = append(r.Cleared, proposed.digest, v.Action.digest)
	}
	d, text := Decision{Move: v.Action.Move}, strings.Join(said, "\n")
	switch {
	case stopped && power > Advise:
		d.Refusal = text
	case d.Move.Final() && stopped:
		d.Advice = text
	case !d.Move.Final() && text != "":
		r.Notes = append(r.Notes, Note{v.Action.digest, text})
	}
	return d
}

// makes reports whether a caller can put one move in the place of another.
func (p Power) makes(before, after contracts.Move) bool {
	return p == Replace || p == Amend && before.Tool == after.Tool
}

func (r *Run) vetted(reaction contracts.Reaction) contracts.Reaction {
	if reaction.After != nil && !reaction.After.Final() && r.Veto != nil {
		if reason := r.Veto(*reaction.After); reason != "" {
			return failure(fmt.Errorf("modify: the new call is not allowed: %s", reason))
		}
	}
	return reaction
}

// Finish takes a call that has been made. It returns the result as the agent is to see it, and a note to follow
// that, or "". A caller that cannot show another result says so with rewrites.
func (r *Run) Finish(ctx context.Context, e *contracts.Event, rewrites bool) (result, note string) {
	if len(r.set.All) == 0 {
		r.Events++
		return e.Result, ""
	}
	return r.finish(ctx, e, r.callOf(e), rewrites)
}

func (r *Run) finish(ctx context.Context, e *contracts.Event, a *Action, rewrites bool) (result, note string) {
	r.observe(e, a)
	r.Events-- // These firings are of the call, and not of what comes after it.
	defer func() { r.Events++ }()
	var v *view
	result, said := e.Result, r.takeNotes(a)
	for _, g := range r.set.All {
		if rewrites && r.mayRewrite(g) && g.watches(a) && ctx.Err() == nil {
			if v == nil {
				v = newView(Moment{&r.Context, a})
			}
			reaction := r.consult(g, func() contracts.Reaction { return g.rewrite(ctx, v, result) })
			if reaction.Kind == contracts.FiringTransformed {
				result = reaction.Text
			}
			if reaction.Kind != "" {
				r.record(g, a, reaction, false)
			}
		}
		if r.mayRemind(g) && g.watches(a) {
			f := r.record(g, a, contracts.Reaction{Kind: contracts.FiringReminded, Text: excerpt.Ends(g.Reminders[r.Context.Phase], maxSaid)}, false)
			said = append(said, word(&f, false))
		}
	}
	return result, strings.Join(said, "\n")
}

// consult returns a guardrail's reaction, from the tape if that has it.
func (r *Run) consult(g *Guardrail, ask func() contracts.Reaction) contracts.Reaction {
	if g.script.Unbounded() == nil {
		return ask()
	}
	if r.played++; r.played > len(r.Tape) {
		r.Tape = append(r.Tape, ask())
	}
	return r.Tape[r.played-1]
}

func (r *Run) record(g *Guardrail, a *Action, reaction contracts.Reaction, advisory bool) contracts.Firing {
	f := contracts.Firing{
		Guardrail: g.Name, Event: r.Events, Kind: reaction.Kind,
		Before: a.Move, After: reaction.After, Text: excerpt.Ends(reaction.Text, maxText), Advisory: advisory,
	}
	if r.count(&f) || reaction.Spent {
		r.Firings = append(r.Firings, f)
	}
	if reaction.Spent {
		r.amend(g.Name, func(a *Account) { a.Spent = true })
	}
	return f
}

// word puts a firing to the agent. A change that was not made is offered.
func word(f *contracts.Firing, offered bool) string {
	text := strings.TrimSpace(fmt.Sprintf("Guardrail %s: %s", f.Guardrail, f.Text))
	switch {
	case f.After == nil:
		return text
	case f.After.Final():
		return text + " It suggests this answer: " + excerpt.Ends(f.After.Text, maxText)
	case offered:
		return text + " It suggests this call: " + excerpt.Ends(f.After.String(), maxText)
	}
	return text + " The call that was made is " + excerpt.Ends(f.After.String(), maxGlimpse)
}
