package trace

import (
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// A step is an event of a transcript, with what is needed to cut the transcript into uses.
type step struct {
	event contracts.Event
	usage contracts.Usage
	// time and uuid are those of the record that the event began in.
	time, uuid string
	// prompt marks the user's message that begins a turn, unlike an answer within one.
	prompt bool
	// starts names the skill that the step loads, and byReading says that it only opened the file.
	starts    string
	byReading bool
	// edits names the skill whose text the step changes.
	edits string
}

// noteSkill records what a call that did not fail does to a skill.
func (s *step) noteSkill() {
	s.starts = skillInvoked(s.event.Name, s.event.Args)
	read, edited := entriesTouched(s.event.Name, s.event.Args)
	if len(read) > 0 {
		s.starts, s.byReading = skillAt(read[0]), true
	}
	if len(edited) > 0 {
		s.edits = skillAt(edited[0])
	}
}

// A use is the steps from one index up to another. A nested use begins later than its turn, and has the turn's prompt too.
type use struct {
	skill          string
	turn, from, to int
}

// cutUses returns a trace for each use of a skill, or one of all the steps if they show none.
func cutUses(steps []step, id string, names *namer) []result {
	if len(steps) == 0 {
		return nil
	}
	uses := findUses(steps)
	if len(uses) == 0 {
		uses = []use{{to: len(steps)}}
	} else {
		redactSteps(steps)
	}
	results := make([]result, len(uses))
	for i, u := range uses {
		own := steps[u.from:u.to]
		if u.from > u.turn && steps[u.turn].prompt {
			own = slices.Concat(steps[u.turn:u.turn+1], own)
		}
		t := traceOf(own)
		if t.ID, t.Skill = id, u.skill; u.skill != "" {
			t.ID = names.unique(id + ":" + u.skill)
		}
		if results[i].trace = t; own[0].uuid != "" {
			results[i].beginning = own[0].uuid + own[0].time
		}
	}
	return results
}

// findUses applies the rule that a use lasts until a skill is started in a later turn.
func findUses(steps []step) []use {
	lastEdit := map[string]int{}
	for i, s := range steps {
		lastEdit[s.edits] = i
	}
	var uses []use
	turn, open := 0, 0 // uses[open:] have not ended
	for i, s := range steps {
		if s.prompt {
			turn = i
		}
		if s.starts == "" {
			continue
		}
		inUse := slices.ContainsFunc(uses[open:], func(u use) bool { return u.skill == s.starts })
		nested := open < len(uses) && uses[open].turn == turn
		switch {
		case s.byReading && (inUse || lastEdit[s.starts] > i):
			// The agent is looking something up in the skill, or is about to change it.
		case nested && inUse:
		case nested:
			uses = append(uses, use{skill: s.starts, turn: turn, from: i, to: len(steps)})
		default:
			for ; open < len(uses); open++ {
				uses[open].to = turn
			}
			uses = append(uses, use{skill: s.starts, turn: turn, from: turn, to: len(steps)})
		}
	}
	return uses
}

// redactSteps redacts a transcript as a whole, since a secret may be named in one use and appear bare in another.
func redactSteps(steps []step) {
	whole := traceOf(steps)
	Redact(whole)
	for i := range steps {
		steps[i].event = whole.Events[i]
	}
}

func traceOf(steps []step) *contracts.Trace {
	t := &contracts.Trace{Outcome: contracts.OutcomeUnknown, Events: make([]contracts.Event, len(steps))}
	for i := range steps {
		t.Events[i], t.Usage = steps[i].event, sum(t.Usage, steps[i].usage)
	}
	return t
}
