// Package engine carries a machine out with a model and tools.
//
// A [Run] is a pure fold over outcomes. It says which [Task] it wants done, and
// takes what came of that; the same outcomes always lead to the same run, so a
// journal of them is all that resuming needs. Agent states and the fallback are
// sequences of such tasks too, and the machine's rules judge each of their calls.
//
// A [Performer] does the tasks that need a model or a tool. It alone does I/O.
package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/trace"
)

// A Spec is what a run starts from. A limit of 0 is the default one.
type Spec struct {
	Machine *machine.Machine
	Inputs  map[string]guard.Value
	Limits  contracts.Limits
	// Selection is a teacher's choice of guardrails, and Tape what Run.Tape gave when the run was last carried on. Both may be nil.
	Selection *contracts.Selection
	Tape      []contracts.Reaction
}

// A TaskKind says who must act.
type TaskKind uint8

// The kinds of task.
const (
	Done TaskKind = iota
	CallTool
	AskModel
	AskUser
)

// A Task is what a run wants done next.
type Task struct {
	Kind TaskKind
	// State is the id of the state that the run is in.
	State string
	// Tool and Args, a JSON object, make the call.
	Tool string
	Args jsontext.Value
	// Question is what the user is asked.
	Question string
	// Optional says that the user need not answer: an outcome without text then ends the run.
	Optional bool

	m *machine.Machine
}

// A Status is where a run stands.
type Status struct {
	State   string
	Steps   int
	Usage   contracts.Usage
	Elapsed time.Duration
	// Said is the latest message for the user.
	Said string
	// Terminal is the id of the terminal at which the run ended. It is empty before that, and for a run that failed.
	Terminal string
	// Succeeded says that the run ended with the work done: by the graph, or by the fallback's agent as the rules confirm.
	Succeeded bool
	// Reason says why the run fell back, stopped short or failed.
	Reason string
	// Output holds the variables that the terminal gives out.
	Output map[string]guard.Value
}

// A Run is one run of a machine. It is not safe for concurrent use.
type Run struct {
	m      *machine.Machine
	limits contracts.Limits
	views  Views
	config machine.Config
	effect machine.Effect
	// agent is set while an agent works, in an agent state or the fallback.
	agent  *agent
	task   Task
	status Status
	// extraSteps counts the tasks that the stepper does not: those of agents, and questions that were put again.
	extraSteps int
	events     []contracts.Event
	// notes holds the reason for each refused call or message of the graph, by the number of events before it.
	notes         map[int]string
	interventions []contracts.Intervention
	corrections   []string
	programs      []contracts.ProgramRun
	// programError says why the latest program did not do its work, if it did not.
	programError string
	// chosen holds the latest choice of each judge, by its id.
	chosen map[string]circling
	agenda agenda
	// askedFor marks the calls that a judge has chosen for their results, by tool and arguments. unfolded counts the events up to the newest.
	askedFor map[string]bool
	unfolded int
	guarding
}

// Start begins a run. Its error says what is wrong with the inputs.
func Start(spec Spec) (*Run, error) {
	config, effect, err := spec.Machine.Start(spec.Inputs)
	if err != nil {
		return nil, err
	}
	defaults := contracts.DefaultLimits()
	r := &Run{m: spec.Machine, limits: contracts.Limits{
		Steps: cmp.Or(spec.Limits.Steps, defaults.Steps), Millis: cmp.Or(spec.Limits.Millis, defaults.Millis), Tokens: cmp.Or(spec.Limits.Tokens, defaults.Tokens),
	}}
	if request := requestOf(spec.Machine, config); request != "" {
		r.events = append(r.events, contracts.Event{Kind: contracts.EventUser, Text: request})
	}
	r.startGuardrails(spec)
	r.arrive(config, effect)
	return r, nil
}

// Next returns the task that the run waits for.
func (r *Run) Next() Task { return r.task }

// Status returns where the run stands.
func (r *Run) Status() Status {
	s := r.status
	s.State, s.Steps = r.task.State, r.config.Steps+r.extraSteps
	return s
}

// Apply takes the outcome of the task that Next returns. After the end it does nothing.
func (r *Run) Apply(o contracts.StepOutcome) {
	if r.task.Kind == Done {
		return
	}
	r.status.Usage = r.status.Usage.Plus(o.Usage)
	r.status.Elapsed += time.Duration(o.Millis) * time.Millisecond
	switch {
	case o.Error != "" && r.agent != nil && r.agent.held != nil && r.agent.replies == 0 && !r.agent.referred:
		r.referToUser()
	case o.Error != "":
		r.fallBack(fmt.Sprintf("state %s: %s", r.task.State, o.Error))
	case r.agent != nil:
		r.extraSteps++
		r.applyToAgent(o)
	default:
		r.applyToState(o)
	}
	if limit := r.limitReached(); limit != "" && r.task.Kind != Done {
		r.fail("the run reached its limit of " + limit)
	}
}

func (r *Run) limitReached() string {
	switch s := &r.status; {
	case r.config.Steps+r.extraSteps > r.limits.Steps:
		return fmt.Sprintf("%d steps", r.limits.Steps)
	case s.Elapsed.Milliseconds() >= r.limits.Millis:
		return (time.Duration(r.limits.Millis) * time.Millisecond).String()
	case s.Usage.Total() >= r.limits.Tokens:
		return fmt.Sprintf("%d tokens", r.limits.Tokens)
	}
	return ""
}

func (r *Run) applyToState(o contracts.StepOutcome) {
	ev := r.eventOf(o.Text)
	switch r.effect.Kind {
	case contracts.StateProgram:
		r.extraSteps++
		fallthrough
	case contracts.StateTool:
		ev.Result = operation.Result{Text: o.Text, Failed: o.Failed}
		r.recordCall(o, true)
		r.noteAskedFor()
	case contracts.StateJudge:
		r.agenda.added = r.agenda.added && r.effect.Plan == nil
		r.follow(readVerdict(gjson.Parse(o.Text)))
		return
	case contracts.StateModel:
		r.noteUnsuited(ev.Values)
		r.recite(ev.Values)
	case contracts.StateUser:
		r.heard(o.Text)
		if choices := r.choices(); len(choices) > 0 {
			i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(o.Text)) })
			if i < 0 {
				r.extraSteps++ // The question stands.
				return
			}
			ev.Text = choices[i]
		}
	}
	r.step(ev)
}

// choices returns the answers that the current user state takes, or nil if it takes any.
func (r *Run) choices() []string {
	if len(r.effect.Writes) == 0 {
		return nil
	}
	return r.m.Variable(r.effect.Writes[0]).Enum
}

// eventOf reads a reply as the stepper's event for the current state.
func (r *Run) eventOf(reply string) machine.Event {
	switch r.effect.Kind {
	case contracts.StateJudge:
		return readVerdict(gjson.Parse(reply)).event()
	case contracts.StateModel, contracts.StateAgent:
		values, _ := guard.FromJSON(gjson.Parse(reply)).(map[string]guard.Value)
		return machine.Event{Values: values}
	}
	return machine.Event{Text: reply}
}

// follow takes the current judge's verdict.
func (r *Run) follow(v verdict) {
	if r.chose(v.Answer); r.effect.Plan != nil {
		r.take(v)
	}
	r.step(v.event())
}

func (r *Run) step(ev machine.Event) {
	from := r.effect.State
	config, effect, err := r.m.Step(r.config, ev)
	if err != nil {
		r.fallBack(fmt.Sprintf("state %s: %v", from.ID, err))
		return
	}
	if from.Kind == contracts.StateModel || from.Kind == contracts.StateAgent {
		r.advice = nil
	}
	if from.Speaks && len(from.Writes) > 0 {
		if r.endsTurn(effect) && r.guardSpeech(ev) {
			return
		}
		r.say(guard.Text(ev.Values[from.Writes[0]]))
	}
	r.arrive(config, effect)
}

// arrive sets the task for the state that the stepper has come to.
func (r *Run) arrive(config machine.Config, effect machine.Effect) {
	r.config, r.effect, r.agent = config, effect, nil
	for _, b := range effect.Refused {
		r.intervene(b.Rule, b.Message)
	}
	for _, text := range effect.Said {
		r.say(text)
	}
	r.notePrograms(&effect)
	r.task = Task{State: effect.ID, m: r.m}
	switch effect.Kind {
	case contracts.StateTool, contracts.StateProgram:
		r.task.Kind, r.task.Tool, r.task.Args = CallTool, effect.Tool, jsontext.Value(effect.Args)
		if effect.Kind == contracts.StateTool {
			r.guardCall()
		}
	case contracts.StateJudge:
		if next, ok := r.planned(); ok {
			r.follow(next)
			return
		}
		r.noteCircle()
		fallthrough
	case contracts.StateModel:
		r.task.Kind = AskModel
	case contracts.StateUser:
		if effect.Prompt != "" {
			r.say(effect.Prompt)
		}
		r.task.Kind, r.task.Question = AskUser, r.status.Said
		if choices := r.choices(); len(choices) > 0 {
			r.task.Question += " (" + strings.Join(choices, ", ") + ")"
		}
	case contracts.StateAgent:
		r.hire(false)
	default:
		r.end()
	}
}

func (r *Run) end() {
	if r.config.State == r.m.Fallback {
		r.fallBack(r.effect.Reason)
		return
	}
	terminal := r.effect.Terminal
	r.status.Terminal, r.status.Succeeded = terminal.ID, terminal.ClaimsDone()
	for _, name := range terminal.Output {
		if r.status.Output == nil {
			r.status.Output = map[string]guard.Value{}
		}
		r.status.Output[name] = r.m.Value(r.config, name)
	}
}

// fallBack hands the run to an agent or, if that is what has failed, ends it.
func (r *Run) fallBack(reason string) {
	if r.agent != nil && r.agent.unaided {
		r.fail(reason)
		return
	}
	if r.agent != nil && r.agent.fallback {
		r.fail(r.status.Reason + "; then " + reason)
		return
	}
	r.status.Reason = reason
	r.hire(true)
}

func (r *Run) fail(reason string) {
	r.status.Reason, r.task = reason, Task{State: r.task.State}
}

func (r *Run) say(text string) {
	r.status.Said = text
	r.events = append(r.events, contracts.Event{Kind: contracts.EventAssistant, Text: text})
}

func (r *Run) heard(text string) {
	r.events = append(r.events, contracts.Event{Kind: contracts.EventUser, Text: text})
}

func (r *Run) note(refusal string) {
	if r.notes == nil {
		r.notes = map[int]string{}
	}
	r.notes[len(r.events)] = refusal
}

func (r *Run) intervene(rule *contracts.Rule, message string) {
	r.note(message)
	r.correct("Refused, and not run: " + message)
	r.interventions = append(r.interventions, contracts.Intervention{Event: len(r.events), Action: contracts.ActionRefusedCall, Rule: rule.ID})
}

// Events returns what has been said and called so far, unredacted.
func (r *Run) Events() []contracts.Event { return slices.Clone(r.events) }

// Trace returns the run so far, redacted. Nobody has checked its result, so one that has not failed has an unknown outcome.
func (r *Run) Trace(id string) *contracts.Trace {
	t := &contracts.Trace{
		Format: contracts.TraceFormat, ID: id, Skill: r.m.Spec.Name, Outcome: contracts.OutcomeUnknown,
		Events: r.Events(), Usage: r.status.Usage, Interventions: slices.Clone(r.interventions),
		Firings: slices.Clone(r.guardrails.Firings), Programs: slices.Clone(r.programs),
	}
	if r.task.Kind != Done || !r.status.Succeeded {
		t.Outcome = contracts.OutcomeFailure
	}
	trace.Redact(t)
	return t
}
