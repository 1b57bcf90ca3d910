package procedure

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/skill"
)

const (
	// A long step is mostly guidance. Only its first maxBinding clauses can require a
	// command, and only the first maxRead are searched for any.
	maxBinding = 10
	maxRead    = 60
	// maxActions is the most that a step, or a whole procedure, can require. More are a catalogue.
	maxActions = 64
)

// A stepReader reads the clauses of one step in order.
type stepReader struct {
	Step
	catalog *operation.Catalog
	// hedged says that a condition has been met with, so that later code may belong to it.
	hedged bool
	// wantsTests says that the step opens with an order to run the tests.
	wantsTests bool
	back, skip jump
}

// A reading identifies an entry, so that it is read once however often it is weighed.
type reading struct {
	head   *skill.Clause
	body   int
	always bool
}

func (p *Procedure) readStep(e entry) *stepReader {
	key := reading{e.head, len(e.body), e.always}
	if p.read[key] == nil {
		p.read[key] = &stepReader{catalog: p.catalog}
		p.read[key].read(e)
	}
	return p.read[key]
}

func (r *stepReader) read(e entry) {
	title := titleOf(e.head)
	r.Title, r.Clause, r.Clauses = shorten(title), e.head.ID, []string{e.head.ID}
	own := sentences(title)
	text, opening := join(own), join(own[:min(len(own), 1)])
	if !e.always && opensWithCondition(opening) {
		r.When = own[0].raw
	}
	r.readSentences(e.head, own, false, e.always || r.When != "")
	r.readClauses(e.body, false, len(own) > 1 && introducesChoice(own))
	r.wantsTests = ordersTests.in(opening) && !failsOnPurpose(text)
	r.mergeTests(opening)
	r.mergeChoices(e)
	r.restricts = restricting.in(text)
	if failsOnPurpose(opening) {
		for i := range r.Actions {
			r.Actions[i].Optional = true
		}
	}
	r.Work = r.work(text, len(e.body) > 0)
	r.precedesChanges = baseline.in(text) || goesOnToChange(text)
	r.mends = fixing.in(text)
	if ordersDeed.in(opening) && r.When == "" && !strings.Contains(opening, span) {
		r.deeds = deedsIn(opening)
	}
}

func (r *stepReader) work(text string, hasBody bool) Work {
	writes := func(a Action) bool {
		return !a.isEdit() && !a.Optional && r.catalog.Classify(a.op()).Effect != contracts.EffectRead
	}
	switch {
	case changing.in(text) && !makingSure.in(text) && !slices.ContainsFunc(r.Actions, writes):
		return Changing
	case r.requires(), r.Asks, r.back.when != "" && !hasBody:
		return NoWork
	case telling.in(text):
		return Telling
	}
	return Studying
}

func (s *Step) requires() bool { return slices.ContainsFunc(s.Actions, Action.isRequired) }

// readClauses reads sibling clauses. Where optional is set, they all lie under a
// condition; where introduced is, those up to the next paragraph do.
func (r *stepReader) readClauses(clauses []*skill.Clause, optional, introduced bool) {
	for _, c := range clauses {
		r.Clauses = append(r.Clauses, c.ID)
		optional = optional || len(r.Clauses) > maxBinding
		switch {
		case len(r.Clauses) > maxRead:
			r.readClauses(c.Children, true, false)
		case c.Kind == skill.Fence:
			r.readFence(c, optional || introduced || r.hedged)
		case c.Kind == skill.Paragraph:
			all := sentences(c.Text)
			r.readSentences(c, all, optional, false)
			text := join(all)
			introduced = introducesChoice(all)
			r.hedged = r.hedged || len(all) > 0 && opensWithCondition(all[0].text) && !onFailure.in(text) && !imperative.in(text)
		default:
			all, under := sentences(c.Text), optional || introduced || c.Kind == skill.Row && !isStepRow(c)
			r.readSentences(c, all, under, false)
			r.readClauses(c.Children, under || hedges(join(all)) || isDigression(c), false)
		}
	}
}

// introducesChoice reports whether some sentences end in a colon, and what they lead up to need not be done.
func introducesChoice(all []sentence) bool {
	if len(all) == 0 {
		return false
	}
	last := all[len(all)-1].text
	if !strings.HasSuffix(last, ":") && !strings.HasSuffix(last, "：") {
		return false
	}
	// In "If it fails, look at the log. Then run:" the condition is in an earlier sentence.
	return hedges(mainClause(last)) || slices.ContainsFunc(all, func(s sentence) bool { return opensRemedy(s.text) })
}

// opensRemedy reports whether a sentence has a condition that holds for the rest of its clause too.
func opensRemedy(text string) bool {
	return hasCondition(text) && !imperative.in(text) && !stopping.in(text)
}

// isDigression reports whether a clause is a heading within a step that is not plainly a part of doing it.
func isDigression(c *skill.Clause) bool {
	if c.Kind != skill.Heading {
		return false
	}
	title := plain(titleOf(c))
	return asideHeading.in(title) || !imperative.in(title) && !checksHeading.in(title)
}

func (r *stepReader) readFence(c *skill.Clause, optional bool) {
	actions := actionsInFence(r.catalog, c)
	for _, a := range actions {
		a.Optional = a.Optional || optional
		r.add(a)
	}
	// A step that shows diagrams or source code explains a method, and its later commands illustrate it.
	r.hedged = r.hedged || len(actions) == 0 && strings.Count(c.Text, "\n") >= 5
}

// readSentences reads the sentences of a clause. Where granted is set, the first one's condition is the step's own.
func (r *stepReader) readSentences(c *skill.Clause, all []sentence, optional, granted bool) {
	clause := join(all)
	for i, s := range all {
		granted := granted && i == 0
		if !optional && (granted || !isConditional(s.text)) {
			r.readQuestion(s)
		}
		r.readControl(s, clause)
		for _, a := range actionsIn(r.catalog, withBareCommands(r.catalog, s), granted) {
			// A command that the step only mentions in passing is required if it plainly checks or changes things.
			passing := c.ID != r.Clause && !ordersRun.in(s.text) && r.catalog.Classify(a.op()).Effect == contracts.EffectUnknown
			a.Clause, a.Optional = c.ID, a.Optional || optional || passing
			r.add(a)
		}
		optional = optional || !granted && opensRemedy(s.text)
	}
}

// add appends an action, unless the step has it already.
func (r *stepReader) add(a Action) {
	i := slices.IndexFunc(r.Actions, func(b Action) bool {
		return slices.ContainsFunc(b.Options, func(c Command) bool {
			return c.Name == a.op().Name && (a.Optional || b.Optional || c.Text == a.Options[0].Text || a.isCheck())
		})
	})
	switch {
	case i < 0 && len(r.Actions) < maxActions:
		r.Actions = append(r.Actions, a)
	case i >= 0 && r.Actions[i].Optional && !a.Optional:
		r.Actions[i] = a
	}
}

// mergeTests requires some test command of a step that is there to run the tests,
// and that only offers commands for it, such as one for each kind of project.
func (r *stepReader) mergeTests(opening string) {
	var options []Command
	for _, a := range r.Actions {
		if a.runsTests() && !a.Optional {
			return
		} else if a.runsTests() {
			options = append(options, a.Options...)
		}
	}
	ordered := r.wantsTests && !strings.Contains(opening, span)
	if len(options) == 0 || !ordered && (len(options) == 1 || !verifying.in(opening)) {
		return
	}
	first := slices.IndexFunc(r.Actions, Action.runsTests)
	merged := anyOf(options, true)
	merged.Clause = r.Actions[first].Clause
	r.Actions = slices.Insert(slices.DeleteFunc(r.Actions, Action.runsTests), first, merged)
}

// mergeChoices makes one action of the tools that change things which a step lists side by side, one for each kind of request.
func (r *stepReader) mergeChoices(e entry) {
	isChoice := func(a Action) bool {
		return a.isTool() && !a.Optional && r.catalog.Classify(a.op()).Effect != contracts.EffectRead
	}
	var options []Command
	for _, a := range r.Actions {
		if isChoice(a) {
			options = append(options, a.Options...)
		}
	}
	inOrder := func(c *skill.Clause) bool { return c.Ordinal > 0 && c != e.head || sequencing.in(plain(c.Text)) }
	if len(options) < 2 || inOrder(e.head) || slices.ContainsFunc(e.body, inOrder) {
		return
	}
	first := slices.IndexFunc(r.Actions, isChoice)
	merged := anyOf(options, false)
	merged.Clause = r.Actions[first].Clause
	r.Actions = slices.Insert(slices.DeleteFunc(r.Actions, isChoice), first, merged)
}
