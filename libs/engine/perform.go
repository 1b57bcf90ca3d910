package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/tools"
)

// A Toolbox is the tools of a run, as a *tools.Box is.
type Toolbox interface {
	List() []tools.Tool
	Find(name string) (tools.Tool, bool)
	Call(ctx context.Context, name string, args jsontext.Value) (operation.Result, error)
}

// A Performer does runs' tasks. It is safe for concurrent use on different runs.
type Performer struct {
	// Model may be nil, for a machine that never asks one.
	Model model.Model
	Tools Toolbox
	// Views is nil for a machine without its skill.
	Views Views
}

// ErrOutcomeUnknown says that a call with effects was begun, and that nothing tells whether it took place.
var ErrOutcomeUnknown = errors.New("the outcome of the call is unknown")

// ErrModelUnavailable says that the model cannot be reached for now. The fallback would need the same model.
var ErrModelUnavailable = errors.New("the model is unavailable")

const (
	// maxToolTries bounds the tries of a call that could not be made, or that may safely be made again.
	maxToolTries = 3
	// maxReply is the most tokens of one reply.
	maxReply = 4096
)

// Check returns what a machine needs and the performer lacks.
func (p *Performer) Check(m *machine.Machine) error {
	for _, s := range m.States {
		if s.Call == nil {
			continue
		}
		if _, ok := p.Tools.Find(s.Call.Tool); !ok {
			return fmt.Errorf("state %s calls the tool %q, which is not built in and which no MCP server offers; name its server with --mcp", s.ID, s.Call.Tool)
		}
	}
	if s := m.NeedsModel(); s != nil && p.Model == nil {
		return fmt.Errorf("state %s needs a model; name one with --model", s.ID)
	}
	return nil
}

// Repeatable reports whether doing a task twice is as good as doing it once.
func (p *Performer) Repeatable(t Task) bool {
	if t.Kind != CallTool {
		return true
	}
	tool, found := p.Tools.Find(t.Tool)
	if !found || tool.Idempotent || tool.Effect == contracts.EffectRead {
		return true
	}
	call := operation.Parse(t.Tool, string(t.Args))
	// Of a shell call, the commands tell. Of any other tool, only its own word is trusted, and not a guess from its name.
	return len(call.Ops) > 0 && !slices.ContainsFunc(call.Ops, func(op operation.Op) bool {
		return !op.Shell || t.m.Effect(op) != contracts.EffectRead || !operation.OnlyLooks(op)
	})
}

// Perform does the task of a run that waits for a tool or a model, and leaves the run as it is. What
// cannot be done is an outcome too. The only errors are that of ctx, ErrOutcomeUnknown and ErrModelUnavailable.
func (p *Performer) Perform(ctx context.Context, r *Run) (contracts.StepOutcome, error) {
	start := time.Now()
	limited, cancel := context.WithTimeout(ctx, time.Duration(r.limits.Millis)*time.Millisecond-r.status.Elapsed)
	defer cancel()
	var o contracts.StepOutcome
	var err error
	if r.task.Kind == CallTool {
		o, err = p.call(limited, r.task)
	} else {
		r.Show(p.Views)
		o, err = p.ask(limited, r)
	}
	// Rounding up makes sure that a time limit which has struck counts as reached.
	if o.Millis = time.Since(start).Milliseconds(); limited.Err() != nil {
		o.Millis++
	}
	switch {
	case err == nil:
	case errors.Is(err, ErrOutcomeUnknown):
		return o, err
	case ctx.Err() != nil:
		return o, ctx.Err()
	case limited.Err() == nil && isUnavailable(err):
		return o, fmt.Errorf("%w: %w", ErrModelUnavailable, err)
	default:
		o.Error = err.Error()
	}
	return o, nil
}

// isUnavailable reports whether time, a key or a balance could cure a model's error.
func isUnavailable(err error) bool {
	e, ok := errors.AsType[*model.Error](err)
	return ok && (e.Kind == model.Outage || e.Kind == model.RateLimited || e.Status > http.StatusBadRequest && e.Status <= http.StatusNotFound)
}

func (p *Performer) call(ctx context.Context, t Task) (contracts.StepOutcome, error) {
	if _, ok := p.Tools.Find(t.Tool); !ok {
		return contracts.StepOutcome{Text: fmt.Sprintf("Error: there is no tool %q", t.Tool), Failed: true}, nil
	}
	for try := 1; ; try++ {
		result, err := p.Tools.Call(ctx, t.Tool, t.Args)
		_, notSent := errors.AsType[*tools.NotSentError](err)
		switch {
		case err == nil:
			return contracts.StepOutcome{Text: result.Text, Failed: result.Failed}, nil
		case !notSent && !p.Repeatable(t):
			return contracts.StepOutcome{}, fmt.Errorf("%w: %w", ErrOutcomeUnknown, err)
		case try == maxToolTries:
			return contracts.StepOutcome{}, err
		}
		select {
		case <-ctx.Done():
			return contracts.StepOutcome{}, err
		case <-time.After(time.Duration(try) * 200 * time.Millisecond):
		}
	}
}

// ask has the model do its task, and tries once more with results cut short if they overflow its context.
func (p *Performer) ask(ctx context.Context, r *Run) (o contracts.StepOutcome, err error) {
	if p.Model == nil {
		if r.programError != "" && r.agent == nil {
			return o, errors.New(r.programError + "; there is no model to ask")
		}
		return o, errors.New("there is no model to ask")
	}
	for _, room := range []int{roomy, tight} {
		spent := o.Usage
		if r.agent != nil && !r.agent.reporting {
			o, err = p.askAgent(ctx, r, room)
		} else {
			o, err = p.askState(ctx, r, room)
		}
		o.Usage = o.Usage.Plus(spent)
		if e, ok := errors.AsType[*model.Error](err); !ok || e.Kind != model.Overflow {
			break
		}
	}
	return o, err
}

func (p *Performer) askState(ctx context.Context, r *Run, room int) (contracts.StepOutcome, error) {
	if r.effect.Ahead {
		return p.askAhead(ctx, r, room)
	}
	v := r.m.MenuOf(r.effect.State)
	if slots := r.slots(v); slots != nil {
		return p.askMenu(ctx, r, v, slots, room)
	}
	request := r.statePrompt(room)
	request.Schema = p.replySchema(r)
	request.Described = isFlat(request.Schema)
	reply, usage, err := model.Ask(ctx, model.Retrying(p.Model), request, r.tryOut())
	o := contracts.StepOutcome{Text: string(reply), Usage: usage}
	if err == nil && r.effect.Kind == contracts.StateModel {
		err = p.fillPlaceholders(ctx, r, room, &o)
	}
	return o, err
}

// tryOut returns the check of the current state's replies. Stepping is pure, so
// it can be tried. The model gets one chance to put a made-up id right.
func (r *Run) tryOut() func(reply jsontext.Value) error {
	warned := false
	return func(reply jsontext.Value) error {
		_, next, err := r.m.Step(r.config, r.eventOf(string(reply)))
		if len(next.Refused) > 0 && next.Refused[0].Rule.Kind == contracts.RuleSeen && (r.effect.Kind == contracts.StateModel || r.effect.Ahead) && !warned {
			warned = true
			return errors.New(next.Refused[0].Message)
		}
		return err
	}
}

func (p *Performer) askAgent(ctx context.Context, r *Run, room int) (contracts.StepOutcome, error) {
	request := r.agentPrompt(room)
	request.MaxTokens = maxReply
	for _, tool := range p.Tools.List() {
		if r.offers(tool) {
			request.Tools = append(request.Tools, model.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Schema})
		}
	}
	request.Tools = append(request.Tools,
		model.Tool{Name: askUser, Description: "Say something to the user, and wait for the answer.", Schema: textObject("message")},
		model.Tool{Name: giveUp, Description: "End the task because it cannot be done.", Schema: textObject("reason")},
	)
	reply, err := model.Retrying(p.Model).Complete(ctx, request)
	if err != nil {
		return contracts.StepOutcome{}, err
	}
	o := contracts.StepOutcome{Text: reply.Text, Usage: reply.Usage}
	for _, c := range reply.Calls {
		o.Calls = append(o.Calls, contracts.AgentCall{ID: c.ID, Name: c.Name, Args: c.Args})
	}
	return o, nil
}
