package procedure

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/libs/skill"
)

// An entry is a clause that may be a step, with the clauses that belong to it.
type entry struct {
	head   *skill.Clause
	body   []*skill.Clause
	number int
	// always says that the condition with which it opens is met whenever the skill is used.
	always bool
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
	bullets       // an unordered list, or a table with a column of steps
	headings      // unnumbered headings
)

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

// lines returns the first and the last line of a list.
func (l *list) lines() (first, last int) {
	final := l.entries[len(l.entries)-1]
	return l.entries[0].head.Line, max(final.head.EndLine, lastLine(final.body))
}

func (l *list) contains(other *list) bool {
	first, last := l.lines()
	line := other.entries[0].head.Line
	return first <= line && line <= last
}

// group splits sibling clauses into runs of one form.
func group(siblings []*skill.Clause) []*list {
	var lists []*list
	var open *list
	for i, c := range siblings {
		f, n := formOf(c)
		if f == headings && isAside(c) {
			continue
		}
		e := entry{head: c, body: slices.Clip(c.Children), number: n}
		if open != nil && open.take(e, f, siblings[i+1:]) {
			continue
		}
		if open = nil; f != noForm {
			open = &list{entries: []entry{e}, form: f, lead: leadOf(siblings, i)}
			lists = append(lists, open)
		}
	}
	return lists
}

// take reports whether a list goes on past the next clause, and adds that as an entry or to the last one where it belongs.
func (l *list) take(e entry, f form, rest []*skill.Clause) bool {
	last, kind := &l.entries[len(l.entries)-1], e.head.Kind
	switch {
	case f == l.form && kind == last.head.Kind && !restarts(last, e.number):
		l.entries = append(l.entries, e)
	case kind == skill.Heading:
		// A plain heading between numbered ones is passed over.
		return last.head.Kind == skill.Heading && l.form != headings && f == headings
	case kind == skill.Fence, last.head.Kind == skill.Paragraph, resumes(rest, last):
		last.body = append(last.body, e.head)
	default:
		return false
	}
	return true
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
	if match := stepLabel.find(text); match != nil && c.Kind != skill.Row {
		return labelled, number(match[1] + match[2])
	}
	switch match := numberLabel.find(text); {
	case c.Ordinal > 0:
		return numbered, c.Ordinal
	case rowNumber(c) > 0:
		return numbered, rowNumber(c)
	case match != nil && c.Kind != skill.Item:
		return numbered, number(match[1])
	case c.Checkbox:
		return boxes, 0
	case c.Kind == skill.Item, isStepRow(c):
		return bullets, 0
	case c.Kind == skill.Heading:
		return headings, 0
	}
	return noForm, 0
}

// rowNumber returns the number in the first cell of a table's row, or 0.
func rowNumber(c *skill.Clause) int {
	if len(c.Cells) < 2 {
		return 0
	}
	return max(0, number(strings.Trim(c.Cells[0], "*. ")))
}

// isStepRow reports whether a clause is a row of a table whose first column is headed "Step" or the like.
func isStepRow(c *skill.Clause) bool { return len(c.Header) > 0 && stepColumn.in(plain(c.Header[0])) }

// maxLead is the length of the longest paragraph that is read as introducing a list.
const maxLead = 120

func leadOf(siblings []*skill.Clause, i int) string {
	var lead string
	if parent := siblings[i].Parent; parent != nil {
		lead = plain(parent.Text)
	}
	if i > 0 && siblings[i-1].Kind == skill.Paragraph && len(siblings[i-1].Text) <= maxLead {
		lead += " " + plain(siblings[i-1].Text)
	}
	if isStepRow(siblings[i]) {
		lead += " steps"
	}
	return lead
}

func lastLine(clauses []*skill.Clause) int {
	if len(clauses) == 0 {
		return 0
	}
	c := clauses[len(clauses)-1]
	return max(c.EndLine, lastLine(c.Children))
}
