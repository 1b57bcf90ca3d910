package procedure

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/libs/skill"
)

// maxProseCommands is the most commands that running text can give before it is a reference, not a procedure.
const maxProseCommands = 8

// prose returns the paragraphs that are steps, for a skill that has no list of them.
// Text that names only a few of its declared tools is a policy for using them, not a procedure.
func (p *Procedure) prose() []entry {
	entries := p.paragraphs()
	if n := p.commandsIn(entries); n == 0 || 2*n < len(p.catalog.Declared()) {
		return nil
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		step := p.readStep(e)
		return len(step.Actions) == 0 && step.Work != Changing && !step.Asks
	})
}

// paragraphs returns the paragraphs that give orders for the skill as a whole, each
// with the block of code below it. It returns none if the skill is a reference.
func (p *Procedure) paragraphs() []entry {
	var entries []entry
	var previous *skill.Clause
	strayFences, occasions := 0, 0
	for c := range p.skill.Clauses() {
		switch last := len(entries) - 1; {
		case c.Kind == skill.Fence && last >= 0 && entries[last].head == previous:
			entries[last].body = []*skill.Clause{c}
		case c.Kind == skill.Fence:
			if strayFences++; strayFences > maxProseCommands {
				return nil
			}
		case c.Kind == skill.Paragraph && isGeneral(c) && givesOrder(c):
			entries = append(entries, entry{head: c})
			if occasion.in(plain(c.Text)) {
				occasions++
			}
		}
		previous = c
	}
	if len(entries) == 0 || len(entries) > maxSteps {
		return nil
	}
	// One occasion at the start is that of the skill. Several are a choice.
	entries[0].always = occasions == 1 && occasion.in(plain(entries[0].head.Text))
	if strayFences+p.commandsIn(entries) > maxProseCommands {
		return nil
	}
	return entries
}

// isGeneral reports whether a clause stands where it concerns every use of the skill.
func isGeneral(c *skill.Clause) bool {
	return atTop(c) || c.Parent.Kind == skill.Heading && procedureHeading.in(plain(c.Parent.Text)) && !inAside(c)
}

func givesOrder(c *skill.Clause) bool {
	text, captioned := plain(c.Text), strings.HasPrefix(c.Text, "**")
	return captioned || isDirective(c) || ordersRun.in(text) || mustPass.in(text) || occasion.in(text)
}

// checkSections returns the sections such as "Testing" that tell the agent to run their
// checks. One that only shows how, as a reference does, is not among them.
func (p *Procedure) checkSections() []entry {
	var sections []entry
	fences := 0
	for c := range p.skill.Clauses() {
		if c.Kind == skill.Fence {
			fences++
		}
		if c.Kind == skill.Heading && atTop(c) && checksHeading.in(plain(c.Text)) {
			sections = append(sections, entry{head: c, body: c.Children})
		}
	}
	insists := func(c *skill.Clause) bool {
		if c.Kind == skill.Fence || c.Kind == skill.Heading {
			return false
		}
		text := plain(c.Text)
		return mustPass.in(text) || fences <= maxProseCommands/2 && ordersRun.in(text)
	}
	return slices.DeleteFunc(sections, func(e entry) bool { return !slices.ContainsFunc(e.body, insists) })
}
