package procedure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/libs/skill"
)

const (
	// minScore is the least that a list must score to be a procedure.
	minScore = 3
	// maxSteps is the longest list that is read as a procedure; a longer one is a table of data.
	maxSteps = 200
	// minShare is how much of a skill a list must span to be its main business, if nothing else says so.
	minShare = 0.25
)

// A choice is the skill's procedure, and how sure that is.
type choice struct {
	entries []entry
	// binding says that every use of the skill must carry it out.
	binding bool
	// peers are the procedures, this one too, among which each use of the skill picks one.
	peers []*list
}

// choose returns the list most likely to be the procedure or, if there is none, the orders in the running text.
func (p *Procedure) choose() choice {
	lists := slices.DeleteFunc(p.listsIn(p.skill.Outline), func(l *list) bool { return l.score < minScore })
	if len(lists) == 0 {
		return choice{entries: p.prose(), binding: true}
	}
	slices.SortStableFunc(lists, func(a, b *list) int { return cmp.Compare(b.score, a.score) })
	best := lists[0]
	peers, share := []*list{best}, p.shareOf(best)
	for _, l := range lists[1:] {
		if p.rivals(l, best) {
			peers, share = append(peers, l), share+p.shareOf(l)
		}
	}
	switch {
	case len(peers) == 1:
		return choice{entries: best.entries, binding: share >= minShare || p.isProminent(best)}
	case share >= minShare:
		return choice{entries: best.entries, peers: peers}
	}
	return choice{entries: best.entries}
}

// rivals reports whether a list is another procedure than the best one, and as likely to be the one that a use follows.
func (p *Procedure) rivals(l, best *list) bool {
	if l.score < best.score && best.isAnnounced() || best.contains(l) || l.contains(best) {
		return false
	}
	// A checklist that only repeats the procedure's commands is a reminder of it.
	own := p.requiredIn(best.entries)
	isNew := func(a Action) bool { return l.form != boxes || !slices.ContainsFunc(own, a.isSame) }
	return slices.ContainsFunc(p.requiredIn(l.entries), isNew)
}

// isProminent reports whether a list stands where an author puts a skill's main procedure.
func (p *Procedure) isProminent(l *list) bool {
	head := l.entries[0].head
	if atTop(head) {
		return true
	}
	return head.Parent.Level == 2 && (procedureHeading.in(l.lead) || slices.ContainsFunc(p.requiredIn(l.entries), Action.runsTests))
}

// rate scores how much a list looks like a procedure.
func (p *Procedure) rate(l *list) int {
	if len(l.entries) > maxSteps || inAside(l.entries[0].head) || !l.mayBeProcedure() {
		return 0
	}
	commands := p.commandsIn(l.entries)
	switch {
	case commands == 0 && (len(l.entries) == 1 || l.form == bullets):
		return 0
	case l.form == headings && (commands < 2 || !l.isAnnounced() && !slices.ContainsFunc(p.requiredIn(l.entries), Action.isCheck)):
		// Sections that only run things, and check nothing, are a toolbox.
		return 0
	}
	score := min(commands, 3)
	switch l.form {
	case labelled:
		score += 5
	case numbered:
		score++
	case boxes:
		score += min(commands, 1)
	}
	if procedureHeading.in(l.lead) {
		score += 3
	}
	if l.isOrders() {
		score += 2
	}
	if atTop(l.entries[0].head) {
		score++
	}
	return score
}

// mayBeProcedure rules out lists by their layout and wording alone.
func (l *list) mayBeProcedure() bool {
	announced, top := l.isAnnounced(), atTop(l.entries[0].head)
	if !announced && (rulesHeading.in(l.lead) || !top && isConditional(l.lead) && !occasion.in(l.lead)) {
		return false
	}
	switch l.form {
	case bullets:
		return len(l.entries) > 1 && (announced || top && l.isOrders())
	case headings:
		return len(l.entries) > 1 && l.isOrders() && !l.isMenu()
	}
	return true
}

func (l *list) isAnnounced() bool { return l.form == labelled || procedureHeading.in(l.lead) }

// isOrders reports whether at least half of the entries open with an order.
func (l *list) isOrders() bool {
	orders := 0
	for _, e := range l.entries {
		if imperative.in(plain(titleOf(e.head))) {
			orders++
		}
	}
	return 2*orders >= len(l.entries)
}

// isMenu reports whether headings name tasks to choose from, such as "Add a table"
// and "Drop a table", or "Deploy to staging" and "Deploy to production".
func (l *list) isMenu() bool {
	tasks, verbs := 0, map[string]bool{}
	for _, e := range l.entries {
		title := plain(e.head.Text)
		verb, _, _ := strings.Cut(title, " ")
		if task.in(title) || verbs[verb] && verb != "run" {
			tasks++
		}
		verbs[verb] = true
	}
	return 2*tasks >= len(l.entries)
}

// requiredIn returns the actions that some entries require, whether or not the entries always apply.
func (p *Procedure) requiredIn(entries []entry) []Action {
	var actions []Action
	for _, e := range entries {
		for _, a := range p.readStep(e).Actions {
			if !a.Optional {
				actions = append(actions, a)
			}
		}
	}
	return actions
}

// commandsIn counts the entries that require a command.
func (p *Procedure) commandsIn(entries []entry) int {
	n := 0
	for _, e := range entries {
		if p.readStep(e).requires() {
			n++
		}
	}
	return n
}

// shareOf returns the share of the skill's lines that a list spans.
func (p *Procedure) shareOf(l *list) float64 {
	first, last := l.lines()
	return float64(last-first+1) / float64(lastLine(p.skill.Outline)-p.skill.Outline[0].Line+1)
}

func atTop(c *skill.Clause) bool {
	return c.Parent == nil || c.Parent.Kind == skill.Heading && c.Parent.Level == 1
}

// isAside reports whether a clause is a heading for examples, mistakes and the like. The skill's title is none.
func isAside(c *skill.Clause) bool {
	if c.Kind != skill.Heading || c.Level == 1 {
		return false
	}
	text := plain(c.Text)
	return asideHeading.in(text) && !procedureHeading.in(text)
}

func inAside(c *skill.Clause) bool {
	return c.Parent != nil && (isAside(c.Parent) || inAside(c.Parent))
}
