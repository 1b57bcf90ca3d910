package compile

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
)

// add appends a state to a path. The path that it returns has no exits yet.
func (b *builder) add(p path, at place, s contracts.State) (*node, path) {
	s.ID, s.Step, s.Clauses = at.id, at.step, at.clauses
	for i := 2; b.ids[s.ID]; i++ {
		s.ID = fmt.Sprintf("%s.%d", at.id, i)
	}
	n := &node{State: s}
	b.ids[s.ID], b.states = true, append(b.states, n)
	p.to(s.ID)
	p.exits, p.latest = nil, nil
	return n, p
}

// then appends a state that has one way on.
func (b *builder) then(p path, at place, s contracts.State) path {
	state, p := b.add(p, at, s)
	return p.by(state, contracts.Edge{})
}

func (b *builder) end(p path, terminal string) {
	b.states = append(b.states, &node{State: contracts.State{ID: terminal, Kind: contracts.StateEnd, Terminal: terminal}})
	p.to(terminal)
}

func (b *builder) agent(p path, at place, prompt string, allow ...string) path {
	return b.then(p, at, contracts.State{Kind: contracts.StateAgent, Prompt: prompt, History: true, Allow: allow})
}

func (b *builder) say(p path, at place, prompt string, reads ...string) path {
	return b.then(p, at, contracts.State{Kind: contracts.StateModel, Prompt: prompt, History: true, Speaks: true, Reads: reads, Writes: []string{b.own(varMessage)}})
}

// converse says something to the user and waits for the answer.
func (b *builder) converse(p path, at place, prompt string, reads ...string) path {
	p = b.say(p, at.sub("say"), prompt, reads...)
	return b.then(p, at.sub("hear"), contracts.State{Kind: contracts.StateUser, Reads: []string{varMessage}, Writes: []string{b.own(varAnswer)}})
}

// confirm asks the user to agree to something.
func (b *builder) confirm(p path, at place, what string, details ...string) (agreed, declined path) {
	p = b.converse(p, at, "Tell the user exactly what is about to be done, with its details, and ask for a clear yes: "+what, details...)
	asking := b.states[len(b.states)-2]
	asking.Recites, at.clauses = len(details) > 0, nil
	agreed, declined = b.question(p, at.sub("agreed"), "Does the user's answer agree to what the message proposes, as it stands?")
	judge := b.states[len(b.states)-1]
	judge.History, judge.Reads = false, []string{varMessage, varAnswer}
	judge.Cues = []contracts.Cue{{Label: "yes", Kind: contracts.CueYes}, {Label: "no", Kind: contracts.CueNo}}
	agreed.asked = true
	return agreed, declined
}

const labelUnsure = "unsure"

// judge adds a judge, and returns the path for each label but the last, and then the path for that and for "unsure".
func (b *builder) judge(p path, at place, prompt string, labels ...string) []path {
	s, p := b.add(p, at, contracts.State{
		Kind: contracts.StateJudge, Prompt: prompt, History: true,
		Labels: append(slices.Clip(labels), labelUnsure), Abstain: labelUnsure, Writes: []string{b.own(varChoice)},
	})
	var paths []path
	for _, label := range labels[:len(labels)-1] {
		paths = append(paths, p.by(s, contracts.Edge{If: varChoice + " == " + guard.Literal(label)}))
	}
	return append(paths, p.by(s, contracts.Edge{}))
}

func (b *builder) question(p path, at place, prompt string) (yes, no path) {
	paths := b.judge(p, at, prompt, "yes", "no")
	return paths[0], paths[1]
}

// bounded lets a path through as long as a counter is below a bound, and counts it.
func (b *builder) bounded(p path, at place, counter string, bound int) (within, beyond path) {
	at.clauses = nil
	counter = b.declare(contracts.Variable{Name: counter, Type: contracts.TypeInteger, Init: jsontext.Value("0")}, "")
	s, p := b.add(p, at, contracts.State{Kind: contracts.StateProgram})
	return p.by(s, contracts.Edge{If: fmt.Sprintf("%s < %d", counter, bound), Inc: counter}), p.by(s, contracts.Edge{})
}
