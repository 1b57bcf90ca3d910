package contracts

import "github.com/go-json-experiment/json/jsontext"

// MachineFormat is the value of Machine.Format.
const MachineFormat = "skillwright.machine/1"

// A Machine is a compiled skill: a graph that can do the work, and the rules
// that any way of doing it must keep.
type Machine struct {
	Format string `json:"format"`
	Name   string `json:"name"`
	// Folder is the name of the skill's folder, by which some clients know it, where that differs from Name.
	Folder      string `json:"folder,omitzero"`
	Description string `json:"description,omitzero"`
	Initial     string `json:"initial"`
	// Fallback is the end state at which the graph hands the run to an agent.
	Fallback string `json:"fallback"`
	// MaxSteps limits the states that one run may visit; 0 leaves that to the counters.
	MaxSteps   int         `json:"max_steps,omitzero"`
	Variables  []Variable  `json:"variables"`
	States     []State     `json:"states"`
	Terminals  []Terminal  `json:"terminals"`
	Rules      []Rule      `json:"rules"`
	Operations []Operation `json:"operations,omitempty"`
	Steps      []Step      `json:"steps,omitempty"`
	Clauses    []Clause    `json:"clauses,omitempty"`
	Programs   []Program   `json:"programs,omitempty"`
	Guardrails []Guardrail `json:"guardrails,omitempty"`
	// Declined names the evolved guardrails that the author has turned off, without their versions. "evolved" is all.
	Declined []string `json:"declined,omitempty"`
	// Analysis marks each operation as programmatic or agent-guided. It has no bearing on behaviour.
	Analysis []Marking `json:"analysis,omitempty"`
}

// A Type is a JSON type, or "any".
type Type string

// The types of variables and parameters.
const (
	TypeString  Type = "string"
	TypeInteger Type = "integer"
	TypeNumber  Type = "number"
	TypeBoolean Type = "boolean"
	TypeArray   Type = "array"
	TypeObject  Type = "object"
	TypeAny     Type = "any"
)

// Valid reports whether t is one of the types.
func (t Type) Valid() bool {
	switch t {
	case TypeString, TypeInteger, TypeNumber, TypeBoolean, TypeArray, TypeObject, TypeAny:
		return true
	}
	return false
}

// RequestInput names the input that holds the user's opening message.
const RequestInput = "request"

// A Variable is a named, typed slot of a run.
type Variable struct {
	Name        string `json:"name"`
	Type        Type   `json:"type"`
	Description string `json:"description,omitzero"`
	// Init is the value at the start of a run.
	Init jsontext.Value `json:"init,omitzero"`
	// Input names the run's input that sets the variable.
	Input string `json:"input,omitzero"`
	// Latest lists operations. The variable holds the latest result of any, whoever made the call, and None after a failure.
	Latest []string `json:"latest,omitempty"`
	// Optional lets a model leave the variable None. A tool is then called without that argument.
	Optional bool     `json:"optional,omitzero"`
	Enum     []string `json:"enum,omitempty"`
	// Among lists the earlier results whose values a model is offered for this variable.
	Among []Field `json:"among,omitempty"`
	// Closed refuses any value that Among did not offer.
	Closed bool `json:"closed,omitzero"`
	// Menu has a model choose among records, in words, where it would have written their ids.
	Menu *Menu `json:"menu,omitzero"`
}

// A Menu is the records that one result lists, from which a variable's values are chosen.
type Menu struct {
	// Path leads to the id in each record, in a result of Operation.
	Operation string `json:"operation"`
	Path      string `json:"path"`
	// The result is that of the latest call whose argument Key was the value of the variable Var.
	Key string `json:"key"`
	Var string `json:"var"`
	// Via says that Var has a menu too, and that each of its records is replaced by another. Key is then that record's field Via.
	Via string `json:"via,omitzero"`
	// Flag is a field that a record must have as true.
	Flag string `json:"flag,omitzero"`
}

// A Field is a place in the results of an operation.
type Field struct {
	Operation string `json:"operation"`
	// Path is dotted, with * for every element or member. It is empty for the whole result.
	Path string `json:"path,omitzero"`
}

// A StateKind says what a state does.
type StateKind string

// The kinds of state.
const (
	StateTool    StateKind = "tool"
	StateProgram StateKind = "program"
	StateModel   StateKind = "model"
	StateJudge   StateKind = "judge"
	StateAgent   StateKind = "agent"
	StateUser    StateKind = "user"
	StateEnd     StateKind = "end"
)

// A State does one thing and then takes the first of its edges whose guard holds.
type State struct {
	ID   string    `json:"id"`
	Kind StateKind `json:"kind"`
	// Step and Clauses are the ids of the step and the clauses that the state carries out.
	Step    string   `json:"step,omitzero"`
	Clauses []string `json:"clauses,omitempty"`
	// Call is set on tool states.
	Call *Call `json:"call,omitzero"`
	// Set is the body of a program state, unless Run names a program.
	Set []Assignment `json:"set,omitempty"`
	Run *Invocation  `json:"run,omitzero"`
	// Prompt instructs a model, judge or agent state, or is what a user state asks.
	Prompt string `json:"prompt,omitzero"`
	// History shows the model the run so far as well as Reads. With Brief, records that no model asked for are shown in outline.
	History bool     `json:"history,omitzero"`
	Brief   bool     `json:"brief,omitzero"`
	Reads   []string `json:"reads,omitempty"`
	// Writes are the variables that a model, judge, agent or user state sets.
	Writes []string `json:"writes,omitempty"`
	// Speaks marks a model state whose output is addressed to the user.
	Speaks bool `json:"speaks,omitzero"`
	// Recites puts the values of Reads before that output, exactly.
	Recites bool `json:"recites,omitzero"`
	// Labels are a judge's possible answers, and Abstain is the one among them for "cannot tell".
	Labels  []string `json:"labels,omitempty"`
	Abstain string   `json:"abstain,omitzero"`
	// Ahead lets a judge give, with its label, what the model states on that label's way would write.
	Ahead bool `json:"ahead,omitzero"`
	// Plan lets such a judge give several labels at once.
	Plan *Plan `json:"plan,omitzero"`
	// Steady lists the labels whose results do not change by themselves. One that keeps bringing nothing new is withdrawn.
	Steady []string `json:"steady,omitempty"`
	// Cues let a judge do without a model, if the message that the user has just sent fits exactly one.
	Cues []Cue `json:"cues,omitempty"`
	// Allow lists the operations that an agent state may use besides reads; empty allows all.
	Allow []string `json:"allow,omitempty"`
	// Looks are the calls that an agent state begins with, as if its model had asked for them.
	Looks []Look `json:"looks,omitempty"`
	// Terminal is the id of the terminal that an end state returns.
	Terminal string   `json:"terminal,omitzero"`
	Edges    []Edge   `json:"edges,omitempty"`
	Support  *Support `json:"support,omitzero"`
}

// A Look is a call that only gathers what an agent needs to see. A run owes none, and goes on if one fails.
type Look struct {
	Tool string `json:"tool"`
	// Args is a JSON object.
	Args jsontext.Value `json:"args"`
	// Keep says that it reads a document which is to be added to, and not replaced.
	Keep bool `json:"keep,omitzero"`
}

// A Plan says which labels a judge may list, to be taken one after another.
type Plan struct {
	// Labels are the names of tools. The success of one leads back to the judge.
	Labels []string `json:"labels"`
	// Last lists those of them that take a record out of the state which they need. They wait for the others.
	Last []string `json:"last,omitempty"`
	// Done is the label that stands for a list of nothing but what has just been done.
	Done string `json:"done"`
}

// A Cue is a kind of message that settles a judge's label.
type Cue struct {
	Label string  `json:"label"`
	Kind  CueKind `json:"kind"`
	// Shape is the regular expression of a token.
	Shape string `json:"shape,omitzero"`
}

// A CueKind says which messages fit a cue.
type CueKind string

// The kinds of cue.
const (
	// CueYes fits plain assent, and CueNo plain refusal, with nothing else but courtesy.
	CueYes CueKind = "yes"
	CueNo  CueKind = "no"
	// CueToken fits a message with exactly one word of a shape. The judge writes that ahead, for the next model state.
	CueToken CueKind = "token"
)

// A Call is what a tool state calls, and what it keeps of the result.
type Call struct {
	Tool string `json:"tool"`
	// Operation is what the call must amount to, such as "go test" for the tool "shell".
	Operation string         `json:"operation"`
	Args      map[string]Arg `json:"args,omitempty"`
	// Binds maps a variable to the part of the result that it takes: "ok",
	// "exit_code", "output", "error", "result", or "result." and a dotted path.
	Binds map[string]string `json:"binds,omitempty"`
}

// An Arg is the value of one argument. Exactly one field is set.
type Arg struct {
	Const jsontext.Value `json:"const,omitzero"`
	Var   string         `json:"var,omitzero"`
	// Template is a JSON value in whose strings each ${name} stands for a variable.
	Template jsontext.Value `json:"template,omitzero"`
}

// An Assignment sets a variable to the value of an expression.
type Assignment struct {
	Var string `json:"var"`
	To  string `json:"to"`
}

// An Edge leads to the next state.
type Edge struct {
	// If is the guard, a Starlark expression. Empty always holds.
	If string `json:"if,omitzero"`
	To string `json:"to"`
	// Inc names a counter that grows by one when the edge is taken.
	Inc string `json:"inc,omitzero"`
}

// A Terminal is a way for a run to end.
type Terminal struct {
	ID string `json:"id"`
	// Kind is one of the Terminal constants or, in an imported machine, free text.
	Kind   string   `json:"kind"`
	Output []string `json:"output,omitempty"`
}

// ClaimsDone reports whether ending here says that the work is done.
func (t Terminal) ClaimsDone() bool { return t.Kind != TerminalStopped && t.Kind != TerminalFallback }

// The kinds of terminal that have a meaning.
const (
	TerminalDone     = "done"
	TerminalStopped  = "stopped"
	TerminalFallback = "fallback"
)

// An Effect says whether an operation changes anything.
type Effect string

// The effects of an operation.
const (
	EffectRead    Effect = "read"
	EffectWrite   Effect = "write"
	EffectUnknown Effect = "unknown"
)

// An Operation is a tool or a shell command, named alike in every client.
type Operation struct {
	Name   string `json:"name"`
	Effect Effect `json:"effect"`
	// Reason says how the effect was decided.
	Reason string `json:"reason"`
	// Schema digests the parameters of a tool, or the file of a script, that a program's contract names.
	Schema Digest `json:"schema,omitzero"`
}

// A Step is one step of the skill's procedure, as its author numbered it.
type Step struct {
	ID     string `json:"id"`
	Number int    `json:"number"`
	Title  string `json:"title"`
	Clause string `json:"clause"`
}

// A Clause is a numbered piece of the skill's text.
type Clause struct {
	// ID is the clause's place in the outline, such as S2.1.
	ID      string `json:"id"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Text    string `json:"text"`
	// Directive marks a clause that tells the agent what to do or not to do.
	Directive bool `json:"directive,omitzero"`
}

// Support is the evidence from traces for a state or a rule. It has no bearing on behaviour.
type Support struct {
	// Runs counts the good runs that show it, and Exceptions those that go against it.
	Runs       int `json:"runs"`
	Exceptions int `json:"exceptions,omitzero"`
	// Traces holds the first digits of the digests of a few of those runs.
	Traces []string `json:"traces,omitempty"`
}
