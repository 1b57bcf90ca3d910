package engine

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/menu"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/operation"
)

// A brief state sees the conversation last, and of the look-ups no more than it needs.
// A small model forgets a request that is followed by pages of records, and acts on any record that it is shown.

// lookUps writes the latest result of each read. It is whole if a judge has asked for it, or if it is on a value that the state reads.
// A state that recites sees no other. Any other state sees it in outline, unless the user has named another record of its tool and not this one.
func (r *Run) lookUps(b *strings.Builder, room int) {
	said := r.speech()
	key := func(e *contracts.Event) string { return operation.First(gjson.ParseBytes(e.Args), "*").String() }
	var reads []*contracts.Event
	hasNamed, at := map[string]bool{}, map[string]int{}
	for i := range r.events {
		e := new(r.seen(i))
		if !r.isLookUp(e) {
			continue
		}
		if hasNamed[e.Name] = hasNamed[e.Name] || said.HasID(key(e)); at[callOf(e)] == 0 {
			reads = append(reads, e)
			at[callOf(e)] = len(reads)
		}
		reads[at[callOf(e)]-1] = e
	}
	b.WriteString("# What has been looked up\n")
	hidden := false
	for _, e := range reads {
		switch {
		case r.askedFor[callOf(e)], slices.ContainsFunc(r.effect.Reads, func(name string) bool { return guard.Text(r.m.Value(r.config, name)) == key(e) }):
			writeCall(b, e, clip(compact(e.Result), room), room)
		case r.effect.Recites:
		case said.HasID(key(e)) || !hasNamed[e.Name]:
			writeCall(b, e, gist(e, room), room)
		default:
			hidden = true
		}
	}
	if hidden && r.effect.Plan != nil {
		b.WriteString("\n(Records that the user has not named are left out.)\n")
	}
	b.WriteString("\n")
}

// conversation writes what has been said and changed.
func (r *Run) conversation(b *strings.Builder, room int) {
	b.WriteString("# The conversation\n")
	r.narrate(b, len(r.events), room, func(e contracts.Event) string {
		if r.isLookUp(&e) {
			return ""
		}
		return gist(&e, room)
	})
	for _, note := range r.advice {
		b.WriteString("Note: " + note + "\n\n")
	}
}

func (r *Run) isLookUp(e *contracts.Event) bool {
	return e.Kind == contracts.EventTool && !e.Error && r.m.Effect(operation.Op{Name: operation.OfTool(e.Name)}) == contracts.EffectRead
}

func gist(e *contracts.Event, room int) string {
	if outline := menu.Outline(e.Result); outline != "" {
		return clip(outline, room) + " (in outline)"
	}
	return resultOf(e, room)
}

// briefPrompt returns the request of a brief state or a menu. The conversation is shorter
// than the state's clauses, so those come first, where a server's cache has them from other runs.
func (r *Run) briefPrompt(room int, opening, task string) *model.Request {
	var lead, b strings.Builder
	lead.WriteString(system(r.m))
	r.particulars(&lead, "\n# What the skill says of this step\n", r.effect.Clauses)
	b.WriteString(opening)
	r.conversation(&b, room)
	return &model.Request{System: lead.String(), Messages: []model.Message{{Role: model.User, Text: b.String() + "# Your task\n" + task}}, MaxTokens: maxReply}
}

// noteAskedFor marks the call that has just been made, if it is a read that a judge with a plan has chosen.
func (r *Run) noteAskedFor() {
	e := &r.events[len(r.events)-1]
	planned := len(r.agenda.tried) > 0 && r.agenda.tried[len(r.agenda.tried)-1].Answer == e.Name
	if e.Name != r.agenda.current || planned || r.askedFor[callOf(e)] {
		return
	}
	if r.askedFor == nil {
		r.askedFor = map[string]bool{}
	}
	r.askedFor[callOf(e)], r.unfolded = true, len(r.events)
}
