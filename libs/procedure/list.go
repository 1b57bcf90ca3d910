package procedure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/libs/skill"
)

// maxSteps is the longest list that is read as a procedure; a longer one is a table of data.
const maxSteps = 200

// An entry is a clause that may be a step, with the clauses that belong to it.
type entry struct {
	head   *skill.Clause
	body   []*skill.Clause
	number int
}

// A list is a run of entries that may be the skill's procedure.
type list struct {
	entries []entry
	form    form
	// lead is the text of the heading and of the sentence that introduce it.
	lead  string
	score int
}

// A form is a way of laying out steps.
type form uint8

const (
	noForm   form = iota
	labelled      // "Step 1", as a heading or a paragraph
	numbered      // an ordered list, numbered headings, or a table with a column of numbers
	boxes         // a checklist
	bullets       // an unordered list
	headings      // unnumbered headings
)

// chooseList returns the list most likely to be the procedure, and whether it is
// beyond doubt the one procedure that every use of the skill must carry out.
func (p *Procedure) chooseList() (entries []entry, binding bool) {
	lists := slices.DeleteFunc(p.listsIn(p.skill.Outline), func(l *list) bool { return l.score < minScore })
	if len(lists) == 0 {
		entries = p.prose()
		return entries, true
	}
	slices.SortStableFunc(lists, func(a, b *list) int { return cmp.Compare(b.score, a.score) })
	best := lists[0]
	announced := best.form == labelled || procedureHeading.in(best.lead)
	rivalled := slices.ContainsFunc(lists[1:], func(l *list) bool {
		return p.commandsIn(l.entries) > 0 && (l.score >= best.score || !announced)
	})
	parent := best.entries[0].head.Parent
	prominent := parent == nil || parent.Kind == skill.Heading && (parent.Level == 1 || parent.Level == 2 && announced) || p.shareOf(best) >= 0.25
	return best.entries, prominent && !rivalled
}

// listsIn returns the lists among some sibling clauses and, outside those that could be procedures, below them.
func (p *Procedure) listsIn(siblings []*skill.Clause) []*list {
	lists := group(siblings)
	taken := map[*skill.Clause]bool{}
	for _, l := range lists {
		if l.score = p.rate(l); l.score >= minScore && l.form != headings {
			for _, e := range l.entries {
				taken[e.head] = true
			}
		}
	}
	for _, c := range siblings {
		if taken[c] {
			continue
		}
		for _, l := range p.listsIn(c.Children) {
			// Numbering that runs on from one section to the next makes one list.
			if last := len(lists) - 1; last >= 0 && l.continues(lists[last]) {
				lists[last].entries = append(lists[last].entries, l.entries...)
				lists[last].score = p.rate(lists[last])
			} else {
				lists = append(lists, l)
			}
		}
	}
	return lists
}

func (l *list) continues(earlier *list) bool {
	return l.form == earlier.form && l.entries[0].number > 1 && l.entries[0].number == earlier.entries[len(earlier.entries)-1].number+1
}

// group splits sibling clauses into runs of one form.
func group(siblings []*skill.Clause) []*list {
	var lists []*list
	var open *list
	for i, c := range siblings {
		f, n := formOf(c)
		if open != nil {
			last := &open.entries[len(open.entries)-1]
			switch {
			case f == open.form && c.Kind == last.head.Kind && !restarts(last, n):
				open.entries = append(open.entries, entry{c, slices.Clip(c.Children), n})
				continue
			case c.Kind != skill.Heading && (c.Kind == skill.Fence || last.head.Kind == skill.Paragraph || resumes(siblings[i+1:], last)):
				last.body = append(last.body, c)
				continue
			case c.Kind == skill.Heading && last.head.Kind == skill.Heading && open.form != headings && f == headings:
				continue
			}
		}
		if open = nil; f != noForm {
			open = &list{entries: []entry{{c, slices.Clip(c.Children), n}}, form: f, lead: leadOf(siblings, i)}
			lists = append(lists, open)
		}
	}
	return lists
}

// restarts reports whether an entry's number begins a new list. Items that are
// all numbered 1, with only code between them, are one list.
func restarts(last *entry, n int) bool {
	return n > 0 && (n < last.number || n == last.number && last.head.Kind == skill.Item && len(last.body) == len(last.head.Children))
}

// resumes reports whether a numbered list goes on within the next few clauses.
func resumes(next []*skill.Clause, last *entry) bool {
	return last.number > 0 && slices.ContainsFunc(next[:min(len(next), 6)], func(c *skill.Clause) bool { return c.Ordinal == last.number+1 })
}

func formOf(c *skill.Clause) (form, int) {
	if c.Kind == skill.Fence {
		return noForm, 0
	}
	text := strings.ToLower(strings.ReplaceAll(c.Text[:min(len(c.Text), 80)], "*", ""))
	if match := stepLabel().FindStringSubmatch(text); match != nil && c.Kind != skill.Row {
		return labelled, number(match[1] + match[2])
	}
	switch match := numberLabel().FindStringSubmatch(text); {
	case c.Ordinal > 0:
		return numbered, c.Ordinal
	case c.Kind == skill.Row && len(c.Cells) > 1 && number(strings.Trim(c.Cells[0], "*. ")) > 0:
		return numbered, number(strings.Trim(c.Cells[0], "*. "))
	case match != nil && c.Kind != skill.Item:
		return numbered, number(match[1])
	case c.Checkbox:
		return boxes, 0
	case c.Kind == skill.Item:
		return bullets, 0
	case c.Kind == skill.Heading:
		return headings, 0
	}
	return noForm, 0
}

func leadOf(siblings []*skill.Clause, i int) string {
	var lead string
	if parent := siblings[i].Parent; parent != nil {
		lead = plain(parent.Text)
	}
	if i > 0 && siblings[i-1].Kind == skill.Paragraph && len(siblings[i-1].Text) < 120 {
		lead += " " + plain(siblings[i-1].Text)
	}
	return lead
}

// minScore is the least that a list must score to be a procedure.
const minScore = 3

// rate scores how much a list looks like a procedure.
func (p *Procedure) rate(l *list) int {
	if len(l.entries) > maxSteps || inAside(l.entries[0].head) {
		return 0
	}
	orders := 0
	for _, e := range l.entries {
		if imperative.in(plain(titleOf(e.head))) {
			orders++
		}
	}
	announced, mostlyOrders := procedureHeading.in(l.lead), 2*orders >= len(l.entries)
	if l.form == bullets && !announced && (!mostlyOrders || !atTop(l.entries[0].head)) || l.form == headings && !mostlyOrders {
		return 0
	}
	commands := p.commandsIn(l.entries)
	score := min(commands, 3)
	switch {
	case len(l.entries) == 1 && (commands == 0 || l.form >= bullets),
		l.form == bullets && commands == 0,
		l.form == headings && commands < 2,
		l.form != labelled && !announced && (rulesHeading.in(l.lead) || isConditional(l.lead) && !atTop(l.entries[0].head)):
		return 0
	case l.form == labelled:
		score += 5
	case l.form == numbered:
		score++
	}
	if announced {
		score += 3
	}
	if mostlyOrders {
		score += 2
	}
	if atTop(l.entries[0].head) {
		score++
	}
	return score
}

func atTop(c *skill.Clause) bool {
	return c.Parent == nil || c.Parent.Kind == skill.Heading && c.Parent.Level == 1
}

// isAside reports whether a clause is a heading for examples, mistakes and the like. The skill's title is none.
func isAside(c *skill.Clause) bool {
	return c.Kind == skill.Heading && c.Level > 1 && asideHeading.in(plain(c.Text)) && !procedureHeading.in(plain(c.Text))
}

func inAside(c *skill.Clause) bool {
	return c.Parent != nil && (isAside(c.Parent) || inAside(c.Parent))
}

// commandsIn counts the entries that name a command to run.
func (p *Procedure) commandsIn(entries []entry) int {
	n := 0
	for _, e := range entries {
		if slices.ContainsFunc(p.readStep(e).Actions, func(a Action) bool { return !a.Optional }) {
			n++
		}
	}
	return n
}

// shareOf returns the share of the skill's lines that a list spans.
func (p *Procedure) shareOf(l *list) float64 {
	last := l.entries[len(l.entries)-1]
	spanned := lastLine(append([]*skill.Clause{last.head}, last.body...)) - l.entries[0].head.Line + 1
	return float64(spanned) / float64(lastLine(p.skill.Outline)-p.skill.Outline[0].Line+1)
}

func lastLine(clauses []*skill.Clause) int {
	if len(clauses) == 0 {
		return 0
	}
	c := clauses[len(clauses)-1]
	return max(c.EndLine, lastLine(c.Children))
}

// maxProseSteps is the most commands that running text can give before it is a reference, not a procedure.
const maxProseSteps = 8

// prose returns the paragraphs that order a command to be run, for a skill that has no list of steps.
// Text that names only a few of its declared tools is a policy for using them, not a procedure.
func (p *Procedure) prose() []entry {
	var entries []entry
	var previous *skill.Clause
	others := 0
	for c := range p.skill.Clauses() {
		switch {
		case c.Kind == skill.Fence && len(entries) > 0 && entries[len(entries)-1].head == previous:
			entries[len(entries)-1].body = []*skill.Clause{c}
		case c.Kind == skill.Fence:
			others++
		case c.Kind == skill.Paragraph && isDirective(c) && !inAside(c) && (atTop(c) || procedureHeading.in(plain(c.Parent.Text))):
			entries = append(entries, entry{head: c})
		}
		previous = c
	}
	if n := p.commandsIn(entries); n == 0 || n+others > maxProseSteps || 2*n < len(p.catalog.Declared()) || len(entries) > maxSteps {
		return nil
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		step := p.readStep(e)
		return len(step.Actions) == 0 && step.Work != Changing && !step.Asks
	})
}
