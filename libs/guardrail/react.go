package guardrail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"go.starlark.net/starlark"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/excerpt"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/script"
)

// maxSaid is how much a guardrail may say at a time, which keeps a step's notes within what clients pass on.
const maxSaid = 1 << 10

// React returns what the guardrail makes of a moment, whether or not a run would select it or let it fire again.
func (g *Guardrail) React(m Moment) contracts.Reaction {
	if !g.intervenes || !g.watches(m.Action) {
		return contracts.Reaction{}
	}
	return g.react(context.Background(), newView(m))
}

func (g *Guardrail) react(ctx context.Context, v *view) contracts.Reaction {
	args := []starlark.Value{&v.ctx, &v.action}
	active, err := g.script.Call(ctx, shouldActivate, args...)
	if err != nil {
		return failure(err)
	}
	if !active.Truth() {
		return contracts.Reaction{}
	}
	answer, err := g.script.Call(ctx, intervene, args...)
	if err != nil {
		return failure(err)
	}
	r, err := reactionOf(answer, v.Action)
	if err != nil {
		return failure(err)
	}
	return r
}

// rewrite returns what the guardrail makes of a call's result.
func (g *Guardrail) rewrite(ctx context.Context, v *view, result string) contracts.Reaction {
	answer, err := g.script.Call(ctx, transform, &v.ctx, &v.action, starlark.String(result))
	switch text, isText := answer.(starlark.String); {
	case err != nil:
		return failure(err)
	case answer == starlark.None, isText && string(text) == result:
		return contracts.Reaction{}
	case !isText:
		return failure(fmt.Errorf("%s returned a %s, and must return a string or None", transform, answer.Type()))
	default:
		return contracts.Reaction{Kind: contracts.FiringTransformed, Text: strings.ToValidUTF8(string(text), "")}
	}
}

func failure(err error) contracts.Reaction {
	spent := errors.Is(err, script.ErrLimit) || errors.Is(err, context.DeadlineExceeded)
	return contracts.Reaction{Kind: contracts.FiringFailed, Text: excerpt.Ends(err.Error(), maxSaid), Spent: spent}
}

// reactionOf reads what intervene has returned.
func reactionOf(answer starlark.Value, a *Action) (r contracts.Reaction, err error) {
	if answer == starlark.None {
		return contracts.Reaction{Kind: contracts.FiringAbstained}, nil
	}
	var i intervention
	data, err := script.ToJSON(answer)
	if err != nil {
		return r, err
	}
	if json.Unmarshal(data, &i) != nil {
		i.Kind = ""
	}
	switch r.Kind, r.Text = i.Kind, excerpt.Ends(strings.TrimSpace(i.Says), maxSaid); r.Kind {
	case contracts.FiringModified:
		after, err := changed(a, i.Move)
		if err != nil || after.Tool == a.Tool && after.digest == a.digest && after.Text == a.Text {
			return contracts.Reaction{Kind: contracts.FiringAbstained}, err
		}
		r.After = &after.Move
	case contracts.FiringInjected, contracts.FiringHeld:
		if r.Text == "" {
			return r, errors.New("inject and hold need a text")
		}
		if a.Final() {
			r.Kind = contracts.FiringHeld // No result follows an answer, so to be told anything is to be sent back.
		}
	default:
		return r, fmt.Errorf("%s returned a %s, and must return inject(…), hold(…), modify(…) or None", intervene, answer.Type())
	}
	return r, nil
}

// changed returns an action with some changes made. Only the agent may decide on a side effect, since only
// it knows what it has done and means to do: a change can add no operation but reads and checks.
func changed(a *Action, change contracts.Move) (*Action, error) {
	move := contracts.Move{Tool: cmp.Or(change.Tool, a.Tool), Args: change.Args, Text: change.Text}
	switch {
	case move.Final() && (move.Text == "" || move.Args != nil):
		return nil, errors.New("modify: an answer needs another text, or a tool to call first")
	case !move.Final() && move.Text != "":
		return nil, errors.New("modify: a call has no text; to stop it, use hold")
	case move.Args == nil && move.Tool == a.Tool:
		move.Args = a.Args
	case move.Args == nil:
		move.Args = []byte("{}")
	}
	after, own := newAction(move, a.effects), slices.Clone(a.Ops)
	for _, op := range after.call.Ops {
		if i := slices.Index(own, op.Name); i >= 0 {
			own = slices.Delete(own, i, i+1)
		} else if a.effects(op) != contracts.EffectRead && !operation.IsCheck(op) {
			return nil, fmt.Errorf("modify: it would add `%s`, and may add only reads and checks", op.Name)
		}
	}
	return after, nil
}
