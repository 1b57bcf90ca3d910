package procedure

import (
	"fmt"
	"slices"

	"github.com/skillwright/skillwright/libs/skill"
)

// readSteps reads each entry as a step, and settles what the steps say of one another.
func (p *Procedure) readSteps(entries []entry) {
	numbers := numbersOf(entries)
	var skip jump
	for i, e := range entries {
		r := p.readStep(e)
		r.ID, r.Number = fmt.Sprintf("step%d", numbers[i]), numbers[i]
		if r.Number < skip.to && r.When == "" {
			r.When = "Not after: " + skip.when
		}
		if r.skip.to > max(r.Number, skip.to) {
			skip = r.skip
		}
		if to := slices.Index(numbers[:i+1], r.back.to); r.back.when != "" && to >= 0 {
			r.Loop = &Loop{To: to, When: r.back.when, OnFailure: r.back.onFailure}
		}
		p.Steps = append(p.Steps, &r.Step)
	}
	p.supplyTests(entries)
	for _, step := range p.Steps {
		for _, a := range step.Actions {
			p.remember(a.Options)
		}
	}
}

// numbersOf returns the author's numbers for as long as they rise, and counts on where they do not.
func numbersOf(entries []entry) []int {
	numbers := make([]int, len(entries))
	for i, e := range entries {
		switch {
		case i > 0:
			numbers[i] = max(e.number, numbers[i-1]+1)
		case isLabelled(e.head):
			numbers[i] = e.number
		default:
			numbers[i] = max(e.number, 1)
		}
	}
	return numbers
}

// supplyTests gives a command to the last step that says "Run the tests", if no step
// requires one and the skill says elsewhere how its tests are run.
func (p *Procedure) supplyTests(entries []entry) {
	if slices.ContainsFunc(p.Required(), (*Action).runsTests) {
		return
	}
	for _, e := range slices.Backward(entries) {
		r := p.readStep(e)
		if !r.wantsTests || r.When != "" || r.requires() {
			continue
		}
		if c, ok := p.firstTestCommand(); ok {
			a := anyOf([]Command{c}, true)
			a.Clause = r.Clause
			r.Actions, r.Work = append(r.Actions, a), NoWork
		}
		return
	}
}

func (p *Procedure) firstTestCommand() (Command, bool) {
	for c := range p.skill.Clauses() {
		var actions []Action
		if c.Kind == skill.Fence {
			actions = actionsInFence(p.catalog, c)
		} else if len(c.Code) > 0 {
			for _, s := range sentences(c.Text) {
				actions = append(actions, actionsIn(p.catalog, s, false)...)
			}
		}
		if i := slices.IndexFunc(actions, Action.runsTests); i >= 0 {
			return actions[i].Options[0], true
		}
	}
	return Command{}, false
}

func (p *Procedure) remember(commands []Command) {
	for _, c := range commands {
		if _, known := p.Commands[c.Name]; !known {
			p.Commands[c.Name] = c
		}
	}
}
