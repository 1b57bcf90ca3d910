package compile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// tools lays out a skill that has tools and no steps for them.
func (b *builder) tools(p path) path {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(b.lessons.Ops)), b.isScratchpad)
	inSections := map[string]bool{}
	for _, name := range names {
		for _, id := range b.section(name) {
			inSections[id] = true
		}
	}
	h := hub{
		place: place{clauses: b.topics().Directives(inSections)},
		ops:   names, leave: "finish", talks: b.lessons.Talks || b.lessons.Runs == 0, loose: b.lessons.Loose, leads: true,
	}
	gates, _ := b.statedGates()
	for i, gate := range b.lessons.Gates {
		if gateOf(gate[0], gates) < 0 {
			// It goes after the mined gate that precedes it, wherever that is.
			at := 0
			if i > 0 {
				at = gateOf(b.lessons.Gates[i-1][0], gates) + 1
			}
			gates = slices.Insert(gates, at, gate)
		}
	}
	p = b.say(b.staged(p, h, gates), place{id: "wrap_up"}, "Tell the user what came of their request.")
	if slices.ContainsFunc(b.states, func(s *node) bool { return s.Plan != nil }) {
		for i, s := range b.states {
			s.Brief = s.Brief || s.Recites || i == len(b.states)-1
		}
	}
	return p
}

// statedGates returns what the steps require of every run, and false if nothing has shown how to call it all.
func (b *builder) statedGates() (gates [][]string, known bool) {
	for _, a := range b.procedure.Required() {
		var gate []string
		for _, c := range a.Options {
			if b.lessons.Ops[c.Name] != nil {
				gate = append(gate, c.Name)
			}
		}
		if len(gate) == 0 {
			return nil, false
		}
		if b.requires(gate) && gateOf(gate[0], gates) < 0 {
			gates = append(gates, gate)
		}
	}
	return gates, true
}

// placeOf returns the place of an operation in a hub: in its step if the text has one for it.
func (b *builder) placeOf(op string, h hub) place {
	at := place{id: h.id, clauses: b.section(op)}
	for _, step := range b.procedure.Steps {
		if b.procedure.CallsOnlyTools() && runs(step, op) {
			at.step, at.clauses = step.ID, step.Clauses
		}
	}
	return at.sub(op)
}

// staged lays out a hub behind some gates, each of which gets a hub of its own for what runs do before it.
func (b *builder) staged(p path, last hub, gates [][]string) path {
	gates = slices.DeleteFunc(slices.Clone(gates), func(gate []string) bool { return !b.requires(gate) })
	for i, gate := range gates {
		h := last
		h.place, h.gate, h.leave = last.sub(fmt.Sprint("stage", i+1)), gate, ""
		h.ops = slices.DeleteFunc(slices.Clone(last.ops), func(name string) bool { return !b.comesBefore(name, gates, i) })
		first := len(b.states)
		p = b.hub(p, h)
		last.previous = slices.DeleteFunc(slices.Clone(b.states[first:]), func(s *node) bool { return s.Call == nil || !slices.Contains(gate, s.Call.Operation) })
		p = b.share(p, last.previous)
		if p.done = append(slices.Clip(p.done), gate...); h.leads {
			p = b.fetch(p, h.place, gate)
		}
	}
	last.ops = slices.DeleteFunc(last.ops, func(name string) bool { return gateOf(name, gates) >= 0 && !b.recurs(name) })
	return b.hub(p, last)
}

// requires reports whether a gate still has its rule, which the author may have turned off.
func (b *builder) requires(gate []string) bool {
	return slices.ContainsFunc(b.rules, func(r contracts.Rule) bool {
		return len(r.On)+len(r.Once) == 0 && includes(r.Needs, operation.Patterns(gate...))
	})
}

func gateOf(op string, gates [][]string) int {
	return slices.IndexFunc(gates, func(gate []string) bool { return slices.Contains(gate, op) })
}

// isUsual reports whether so many runs are enough to give a read a place. A write needs only one,
// since a run that has it fits nowhere else.
func (b *builder) isUsual(op string, runs int) bool {
	return runs > 0 && (b.lessons.Ops[op].Effect != contracts.EffectRead || 5*runs >= b.lessons.Runs)
}

func (b *builder) recurs(op string) bool { return b.isUsual(op, b.lessons.Ops[op].Repeats) }

// comesBefore reports whether runs use an operation before gate i, and no rule says that they should not.
func (b *builder) comesBefore(op string, gates [][]string, i int) bool {
	if own := gateOf(op, gates); own >= 0 {
		return own < i && b.recurs(op)
	}
	for _, r := range b.rulesOn(b.command(op), contracts.RuleBefore) {
		if gateOf(r.Needs[0].Operation, gates) >= i {
			return false
		}
	}
	runs := 0
	for _, name := range gates[i] {
		runs += b.lessons.Ops[name].After[op]
	}
	return b.isUsual(op, runs)
}

// section returns the clauses that say how to carry out a write.
func (b *builder) section(op string) []string {
	if b.lessons.Ops[op].Effect == contracts.EffectRead {
		return nil
	}
	return b.topics().Section(op)
}
