package procedure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/skill"
)

// A long step is mostly guidance. Only its first maxBinding clauses can require a
// command, and only the first maxRead are searched for any.
const (
	maxBinding = 10
	maxRead    = 60
)

// A stepReader reads the clauses of one step in order.
type stepReader struct {
	Step
	catalog *operation.Catalog
	// hedged says that a condition has been met with, so that later code may belong to it.
	hedged bool
	// backTo and skipTo are the author's numbers of the steps that this one leads to, and skipWhen the sentence that says so.
	backTo, skipTo int
	skipWhen       string
}

func (p *Procedure) readSteps(entries []entry) {
	numbers := make([]int, len(entries))
	for i, e := range entries {
		// The author's numbers stand as long as they rise.
		switch numbers[i] = e.number; {
		case i > 0:
			numbers[i] = max(e.number, numbers[i-1]+1)
		case !isLabelled(e.head):
			numbers[i] = max(e.number, 1)
		}
	}
	var skipTo int
	var skipWhen string
	for i, e := range entries {
		r := p.readStep(e)
		r.ID, r.Number = fmt.Sprintf("step%d", numbers[i]), numbers[i]
		if r.Number < skipTo && r.When == "" {
			r.When = "Not after: " + skipWhen
		}
		if r.skipTo > max(r.Number, skipTo) {
			skipTo, skipWhen = r.skipTo, r.skipWhen
		}
		if r.Loop != nil {
			if r.Loop.To = slices.Index(numbers[:i+1], r.backTo); r.Loop.To < 0 {
				r.Loop = nil
			}
		}
		for _, a := range r.Actions {
			p.remember(a.Options)
		}
		p.Steps = append(p.Steps, &r.Step)
	}
}

func (p *Procedure) remember(commands []Command) {
	for _, c := range commands {
		if _, known := p.Commands[c.Name]; !known {
			p.Commands[c.Name] = c
		}
	}
}

func (p *Procedure) readStep(e entry) *stepReader {
	if r, ok := p.read[e.head]; ok {
		return r
	}
	title := titleOf(e.head)
	r := &stepReader{catalog: p.catalog, Step: Step{Step: contracts.Step{Title: shorten(title), Clause: e.head.ID}, Clauses: []string{e.head.ID}}}
	p.read[e.head] = r
	own := sentences(title)
	if len(own) > 0 && opensWithCondition(own[0]) {
		r.When = own[0].raw
	}
	r.readSentences(e.head, own, false, r.When != "")
	r.readClauses(e.body, false)
	r.offerTests()
	switch opening := plain(title); {
	case changing.in(opening) && !makingSure.in(opening) && !r.runsWrite():
		r.Work = Changing
	case slices.ContainsFunc(r.Actions, func(a Action) bool { return !a.Optional }), r.Asks, r.Loop != nil && len(e.body) == 0:
	case telling.in(opening):
		r.Work = Telling
	default:
		r.Work = Studying
	}
	if expectsFailure.in(plain(title)) {
		for i := range r.Actions {
			r.Actions[i].Optional = true
		}
	}
	return r
}

// opensWithCondition reports whether a step's first sentence makes the whole step conditional.
func opensWithCondition(s sentence) bool {
	text := s.text
	if !strings.HasPrefix(text, "if") && !strings.HasPrefix(text, "如果") {
		text = onFailure().ReplaceAllString(text, "")
	}
	before, _, _ := strings.Cut(text, span)
	return isConditional(before) && !example.in(before) || strings.Contains(text, "optional") || !strings.Contains(text, span) && isConditional(text)
}

func (r *stepReader) runsWrite() bool {
	return slices.ContainsFunc(r.Actions, func(a Action) bool {
		return a.Options[0].Name != operation.Edit && !a.Optional && r.catalog.Classify(a.Options[0].Op).Effect != contracts.EffectRead
	})
}

// readClauses reads sibling clauses. Where optional is set, they lie under a condition.
func (r *stepReader) readClauses(clauses []*skill.Clause, optional bool) {
	// introduced says that the latest paragraph ends in a colon, and puts a condition on what follows.
	introduced := false
	for _, c := range clauses {
		r.Clauses = append(r.Clauses, c.ID)
		if len(r.Clauses) > maxRead {
			r.readClauses(c.Children, true)
			continue
		}
		optional = optional || len(r.Clauses) > maxBinding
		if c.Kind == skill.Fence {
			before := len(r.Actions)
			r.readFence(c, optional || introduced || r.hedged)
			// A step that shows diagrams or source code explains a method, and its later commands illustrate it.
			r.hedged = r.hedged || len(r.Actions) == before && strings.Count(c.Text, "\n") >= 5
			continue
		}
		under := optional || introduced && c.Kind != skill.Paragraph || c.Kind == skill.Row
		text := plain(c.Text)
		conditions := isConditional(text) || example.in(text) || negated.in(text)
		if c.Kind == skill.Heading {
			conditions = conditions || asideHeading.in(text) || !imperative.in(plain(titleOf(c)))
		}
		r.readSentences(c, sentences(c.Text), under, false)
		if c.Kind == skill.Paragraph {
			introduced = conditions && (strings.HasSuffix(text, ":") || strings.HasSuffix(text, "："))
			r.hedged = r.hedged || opensWithCondition(sentence{text: text}) && !onFailure.in(text) && !imperative.in(text)
		}
		r.readClauses(c.Children, under || conditions)
	}
}

// readSentences reads the sentences of a clause. Where granted is set, the first one's condition is the step's own.
func (r *stepReader) readSentences(c *skill.Clause, all []sentence, optional, granted bool) {
	for i, s := range all {
		conditioned := isConditional(s.text) && (!granted || i > 0)
		if !optional && !conditioned && !r.Asks && asking.in(s.text) && !negated.in(s.text) {
			r.Asks, r.AsksBefore = true, len(r.Actions)
		}
		r.readControl(s, c)
		for _, a := range actionsIn(r.catalog, s, granted && i == 0) {
			// A command that the step only mentions in passing is required if it plainly checks or changes things.
			passing := c.ID != r.Clause && !ordersRun.in(s.text) && r.catalog.Classify(a.Options[0].Op).Effect == contracts.EffectUnknown
			a.Clause, a.Optional = c.ID, a.Optional || optional || passing
			r.add(a)
		}
		// What follows "If it fails, …" within a clause is still the remedy.
		optional = optional || conditioned && !imperative.in(s.text) && !stopping.in(s.text)
	}
}

// readControl reads what a sentence says about stopping, looping and skipping.
func (r *stepReader) readControl(s sentence, c *skill.Clause) {
	failing := onFailure.in(s.text)
	if match := goingTo().FindStringSubmatch(s.text); match != nil && r.Loop == nil {
		r.Loop, r.backTo = &Loop{When: s.raw, OnFailure: failing}, number(match[1])
	}
	if match := skipping().FindStringSubmatch(s.text); match != nil && isConditional(s.text) {
		r.skipTo, r.skipWhen = number(match[1]), s.raw
	}
	if match := bound().FindStringSubmatch(s.text); match != nil && match[2]+match[3] != "" {
		r.Retries = number(match[1] + match[3])
	}
	switch {
	case skipThis.in(s.text) && isConditional(s.text) && !negated.in(strings.Replace(s.text, "skip", "", 1)):
		r.When = s.raw
	case !stopping.in(s.text) || bound.in(s.text):
	case failing:
		r.StopsOnFailure = !fixing.in(plain(c.Text))
	case isConditional(s.text) && r.Exit == "":
		r.Exit = s.raw
	}
}

// add appends an action, unless the step has it already.
func (r *stepReader) add(a Action) {
	i := slices.IndexFunc(r.Actions, func(b Action) bool {
		return slices.ContainsFunc(b.Options, func(c Command) bool {
			return c.Name == a.Options[0].Name && (a.Optional || b.Optional || c.Text == a.Options[0].Text || operation.IsCheck(c.Op))
		})
	})
	switch {
	case i < 0:
		r.Actions = append(r.Actions, a)
	case r.Actions[i].Optional && !a.Optional:
		r.Actions[i] = a
	}
}

// offerTests turns test commands that are offered one for each kind of project into one action that is required.
func (r *stepReader) offerTests() {
	isTest := func(a Action) bool { return operation.RunsTests(a.Options[0].Op) }
	first := slices.IndexFunc(r.Actions, isTest)
	var options []Command
	for _, a := range r.Actions {
		if isTest(a) && !a.Optional {
			return
		} else if isTest(a) {
			options = append(options, a.Options...)
		}
	}
	if len(options) > 1 && strings.Contains(strings.ToLower(r.Title), "test") {
		merged := anyOf(options, true)
		merged.Clause = r.Actions[first].Clause
		r.Actions = slices.Insert(slices.DeleteFunc(r.Actions, isTest), first, merged)
	}
}

// titleOf returns the text of a step's first clause without its label.
func titleOf(c *skill.Clause) string {
	text := c.Text
	if c.Kind == skill.Row && len(c.Cells) > 1 {
		text = strings.Join(c.Cells[1:], ". ")
	}
	opening := strings.TrimLeft(text, "*")
	for _, label := range []cue{stepLabel, numberLabel} {
		// The label is ASCII or has no case, so its length is the same in lower case.
		if at := label().FindStringIndex(strings.ToLower(opening[:min(len(opening), 40)])); at != nil && at[1] <= len(opening) {
			return strings.TrimLeft(opening[at[1]:], "* ")
		}
	}
	return text
}

func isLabelled(c *skill.Clause) bool {
	f, _ := formOf(c)
	return f == labelled
}

// shorten returns the opening words of a step, to call it by.
func shorten(title string) string {
	const limit = 60
	if all := sentences(title); len(all) > 0 {
		title = all[0].raw
	}
	title = strings.ReplaceAll(title, "**", "")
	for _, separator := range []string{": ", " — ", " – ", " - ", "："} {
		if head, _, ok := strings.Cut(title, separator); ok && strings.Count(head, "`")%2 == 0 && len(head) > 3 {
			title = head
		}
	}
	if head, _, ok := strings.Cut(title, ", "); ok && len(title) > limit && len(head) > limit/3 && strings.Count(head, "`")%2 == 0 {
		title = head
	}
	if runes := []rune(title); len(runes) > limit {
		title = string(runes[:limit])
		title = title[:max(strings.LastIndexByte(title, ' '), len(title)/2)] + "…"
	}
	return strings.ToValidUTF8(strings.TrimRight(title, ".:;。： "), "")
}
