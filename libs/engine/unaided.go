package engine

import (
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/model"
)

// StartUnaided begins the run that a machine is measured against: a plain tool loop under some instructions. It has
// the first message and the limits that Start would give, and nothing else of the machine: no graph, rule or fallback.
//
// A reply without a call gives the user a turn, as in a chat. That task is Optional.
func StartUnaided(spec Spec, instructions string) (_ *Run, err error) {
	const loop, done, out = "agent", contracts.TerminalDone, contracts.TerminalFallback
	source := spec.Machine.Spec
	spec.Machine, err = machine.New(&contracts.Machine{
		Format: contracts.MachineFormat, Name: source.Name, Initial: loop, Fallback: out, Operations: source.Operations,
		Variables: slices.DeleteFunc(slices.Clone(source.Variables), func(v contracts.Variable) bool { return v.Input == "" }),
		States: []contracts.State{
			{ID: loop, Kind: contracts.StateAgent, Edges: []contracts.Edge{{To: done}}},
			{ID: done, Kind: contracts.StateEnd, Terminal: done},
			{ID: out, Kind: contracts.StateEnd, Terminal: out},
		},
		Terminals: []contracts.Terminal{{ID: done, Kind: done}, {ID: out, Kind: out}},
	})
	if err != nil {
		return nil, err
	}
	r, err := Start(spec)
	if err != nil {
		return nil, err
	}
	r.agent.unaided, r.agent.instructions = true, instructions
	return r, nil
}

// yield gives the user a turn after an unaided agent's reply.
func (r *Run) yield(said string) {
	r.task.Kind, r.task.Question, r.task.Optional = AskUser, said, true
}

// takeTurn takes what the user made of that turn. Silence ends the run.
func (r *Run) takeTurn(answer string) {
	if answer == "" {
		r.step(machine.Event{})
		return
	}
	r.heard(answer)
	r.agent.messages = append(r.agent.messages, model.Message{Role: model.User, Text: answer})
	r.instructAgent()
}
