package engine

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guardrail"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/operation"
)

// The tools that the engine itself gives an agent.
const (
	askUser = "ask_user"
	giveUp  = "give_up"
)

const (
	// maxAgentReplies bounds an agent's loop in one state, or in the fallback.
	maxAgentReplies = 50
	// maxReminders is how often the fallback's agent is sent back to what the rules still want.
	maxReminders = 2
	// maxSameFailures is how often in a row an agent may make one call that fails in one way.
	maxSameFailures = 3
)

// An agent is a bounded loop of a model's replies and the calls that they ask for.
type agent struct {
	fallback bool
	// unaided says that the agent is the whole run, and has only its instructions to go by.
	unaided      bool
	instructions string
	// known counts the events that its first message tells of, and messages holds all that came after.
	known    int
	messages []model.Message
	// pending holds the calls of the latest reply that are still to be made. The first is the run's task.
	pending            []contracts.AgentCall
	replies, reminders int
	// corrected says that a rule or a guardrail has stepped in, and reporting that the work is over and the state's variables are being written.
	corrected, reporting bool
	// looking says that the pending calls are the state's looks, and not the model's.
	looking bool
	// held is the task of the graph's that a guardrail held, if that is why the agent was hired.
	held *Task
	// referred says that there was no model for the agent, and that the user is asked about that task instead.
	referred bool
}

func (r *Run) hire(fallback bool) {
	r.agent = &agent{fallback: fallback, known: len(r.events)}
	if fallback {
		r.task.State = r.m.Spec.Fallback
	} else if looks := r.effect.Looks; len(looks) > 0 {
		calls := make([]contracts.AgentCall, len(looks))
		for i, look := range looks {
			calls[i] = contracts.AgentCall{ID: fmt.Sprintf("look%05d", i), Name: look.Tool, Args: look.Args}
		}
		r.agent.asks("", calls)
		r.agent.looking = true
	}
	r.instructAgent()
}

// asks takes a turn of the agent's.
func (a *agent) asks(text string, calls []contracts.AgentCall) {
	turn := model.Message{Role: model.Assistant, Text: text}
	for _, c := range calls {
		turn.Calls = append(turn.Calls, model.Call{ID: c.ID, Name: c.Name, Args: c.Args})
	}
	a.messages, a.pending = append(a.messages, turn), calls
}

// instructAgent sets the task to the agent's next call that may be made, or else to its next reply.
func (r *Run) instructAgent() {
	a := r.agent
	r.task = Task{Kind: AskModel, State: r.task.State, m: r.m}
	for len(a.pending) > 0 {
		c := a.pending[0]
		switch c.Name {
		case askUser:
			d := r.propose(contracts.Move{Text: gjson.GetBytes(c.Args, "message").Str}, guardrail.Amend)
			if d.Refusal != "" {
				a.answer(r.correct("That message was not sent. " + d.Refusal))
				continue
			}
			r.say(d.Move.Text)
			r.task.Kind, r.task.Question = AskUser, r.status.Said
			return
		case giveUp:
			r.fallBack("the agent gave up: " + gjson.GetBytes(c.Args, "reason").Str)
			return
		}
		refusal := r.refusal(c)
		if refusal == "" {
			if r.resumes() {
				return
			}
			d := r.propose(contracts.Move{Tool: c.Name, Args: c.Args}, guardrail.Replace)
			if d.Refusal == "" {
				r.task.Kind, r.task.Tool, r.task.Args = CallTool, d.Move.Tool, d.Move.Args
				return
			}
			refusal = d.Refusal + "\n" + guardrail.Insist
		}
		r.deny(c.Name, c.Args, refusal)
		a.corrected = true
		a.answer(r.correct("Refused, and not run: " + refusal))
	}
	if a.replies == maxAgentReplies && !a.unaided {
		r.fallBack(fmt.Sprintf("state %s: the agent had not finished after %d replies", r.task.State, a.replies))
	}
}

// correct records a correction, and returns it.
func (r *Run) correct(text string) string {
	r.corrections = append(r.corrections, text)
	return text
}

// answer gives the first pending call its result.
func (a *agent) answer(text string) {
	a.messages = append(a.messages, model.Message{Role: model.ToolResult, CallID: a.pending[0].ID, Text: text})
	a.pending = a.pending[1:]
}

// refusal returns why an agent may not make a call, or "".
func (r *Run) refusal(c contracts.AgentCall) string {
	call := operation.Parse(c.Name, string(c.Args))
	broken, reason := r.objection(&call)
	if broken != nil {
		r.interventions = append(r.interventions, contracts.Intervention{Event: len(r.events), Action: contracts.ActionRefusedCall, Rule: broken.ID})
	}
	return reason
}

// objection is refusal without the record. It also returns the rule, if one is the reason.
func (r *Run) objection(call *operation.Call) (*contracts.Rule, string) {
	if breaches := r.m.Propose(r.config, call); len(breaches) > 0 {
		b := breaches[0]
		if clause := r.m.Clause(b.Rule.Clause); clause != nil {
			return b.Rule, b.Message + ". The skill says: " + clause.Text
		}
		return b.Rule, b.Message
	}
	for _, op := range call.Ops {
		if !r.agent.fallback && !r.mayRun(&op) {
			return nil, fmt.Sprintf("`%s` is not part of this step", op.Name)
		}
	}
	return nil, ""
}

// mayRun reports whether the current agent state may run an operation. What a step
// has a state for is left to that state, which would otherwise do it a second time.
func (r *Run) mayRun(op *operation.Op) bool {
	covers := func(name string) bool { return operation.Covers(name, op) }
	switch allow := r.effect.Allow; {
	case r.m.Effect(*op) == contracts.EffectRead:
		return true
	case len(allow) > 0:
		return slices.ContainsFunc(allow, covers)
	}
	return !slices.ContainsFunc(r.m.States, func(s machine.State) bool { return s.Call != nil && s.Step != "" && covers(s.Call.Operation) })
}

func (r *Run) applyToAgent(o contracts.StepOutcome) {
	a := r.agent
	switch {
	case a.reporting:
		r.step(r.eventOf(o.Text))
		return
	case a.referred:
		r.takeRuling(o.Text)
		return
	case r.task.Optional:
		r.takeTurn(o.Text)
		return
	case r.task.Kind == AskUser:
		r.heard(o.Text)
		r.config = r.m.Hear(r.config, r.task.Question, o.Text)
		a.answer(o.Text)
	case r.task.Kind == CallTool:
		call := operation.Parse(r.task.Tool, string(r.task.Args))
		r.config = r.m.Record(r.config, &call, operation.Result{Text: o.Text, Failed: o.Failed})
		if a.answer(r.recordCall(o, a.corrected || a.looking)); !a.unaided && isStuck(r.events[a.known:]) {
			r.fallBack(fmt.Sprintf("state %s: the same call of `%s` failed %d times", r.task.State, r.task.Tool, maxSameFailures))
			return
		}
	case r.repeatsAnEdit(o.Calls):
		r.dismiss(o.Text)
		return
	default:
		a.asks(o.Text, o.Calls)
		a.replies, a.looking = a.replies+1, false
		if len(o.Calls) == 0 && r.dismiss(o.Text) {
			return
		}
	}
	r.instructAgent()
}

// repeatsAnEdit reports whether an agent state asks only for the edit that it has just made. To make it
// again would at best change nothing, so the state's work is over.
func (r *Run) repeatsAnEdit(calls []contracts.AgentCall) bool {
	if r.agent.fallback || r.agent.unaided || len(calls) != 1 || len(r.events) == r.agent.known {
		return false
	}
	last := r.events[len(r.events)-1]
	return !last.Error && last.Name == calls[0].Name && bytes.Equal(last.Args, calls[0].Args) && operation.OfTool(last.Name) == operation.Edit
}

func isStuck(events []contracts.Event) bool {
	if len(events) < maxSameFailures {
		return false
	}
	latest := events[len(events)-maxSameFailures:]
	return !slices.ContainsFunc(latest, func(e contracts.Event) bool {
		return !e.Error || !repeats(&e, &latest[0])
	})
}

// dismiss takes an agent's last word, and reports whether its work is really over.
func (r *Run) dismiss(said string) bool {
	a := r.agent
	said, stands := r.guardAnswer(said)
	if !stands {
		return false
	}
	if said != "" {
		r.say(said)
	}
	if a.unaided {
		r.yield(said)
		return true
	}
	if !a.fallback {
		if a.reporting = len(r.effect.Writes) > 0; !a.reporting {
			r.step(machine.Event{})
		}
		return true
	}
	open := r.m.Owed(r.config)
	if len(open) > 0 && a.reminders < maxReminders {
		a.reminders, a.corrected = a.reminders+1, true
		r.interventions = append(r.interventions, contracts.Intervention{Event: len(r.events), Action: contracts.ActionRefusedStop, Rule: open[0].Rule.ID})
		a.messages = append(a.messages, model.Message{Role: model.User, Text: r.correct("The work is not finished: " + open[0].Message + ". Finish it, or call " + giveUp + ".")})
		return false
	}
	// An agent's word is not the graph's evidence, so the terminal stays the fallback's.
	switch r.status.Terminal = r.m.States[r.m.Fallback].Terminal.ID; {
	case len(open) > 0:
		r.status.Reason += "; then " + open[0].Message
	case !slices.ContainsFunc(r.m.Spec.Rules, func(rule contracts.Rule) bool {
		return rule.Kind == contracts.RuleMust || rule.Kind == contracts.RuleEvidence
	}):
		r.status.Reason += "; then the agent finished, but the machine has no rule that could confirm its work"
	default:
		r.status.Succeeded = true
	}
	r.task = Task{State: r.task.State}
	return true
}
