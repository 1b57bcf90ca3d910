package trace

import "slices"

// A thread is the lines of one agent, in the order written.
type thread struct {
	// agent is the id of a subagent, where it has one.
	agent string
	lines []*claudeLine
	// folded says that the thread has been given its place in the session.
	folded bool
}

// live returns the lines that no rewind has undone.
//
// Lines form a tree, and the path to the last message is what counts. Parallel calls
// and their results fork off that path too, but only a rewind leaves a prompt off it.
// So a line is dead if it is such a prompt or descends from one.
func (t *thread) live() []*claudeLine {
	parents := t.parents()
	last := len(t.lines) - 1
	for last >= 0 && t.lines[last].kind != "user" && t.lines[last].kind != "assistant" {
		last--
	}
	onPath := make([]bool, len(t.lines))
	for i := last; i >= 0; i = parents[i] {
		onPath[i] = true
	}
	dead := make([]bool, len(t.lines))
	var live []*claudeLine
	for i, line := range t.lines {
		if dead[i] = !onPath[i] && (line.isPrompt() || parents[i] >= 0 && dead[parents[i]]); !dead[i] {
			live = append(live, line)
		}
	}
	return live
}

// parents returns the index of each line's parent, which is always an earlier one, or -1.
// A link that is missing leads to the line before, so that damage does not pass for a rewind.
func (t *thread) parents() []int {
	parents := make([]int, len(t.lines))
	indexes := make(map[string]int, len(t.lines))
	linked := false
	for i, line := range t.lines {
		parent, found := indexes[line.parent]
		if !found {
			parent, found = indexes[line.logicalParent] // a compaction starts a new tree
		}
		switch {
		case found:
			parents[i], linked = parent, true
		case linked && line.parent == "" && line.isPrompt() && line.session == t.lines[i-1].session:
			parents[i] = -1 // a rewind to the very beginning
		default:
			parents[i] = i - 1
		}
		if line.uuid != "" {
			indexes[line.uuid] = i
		}
	}
	return parents
}

// task returns what a subagent was asked to do.
func (t *thread) task() string {
	first := slices.IndexFunc(t.lines, func(line *claudeLine) bool { return line.kind == "user" })
	if first < 0 {
		return ""
	}
	return t.lines[first].message.content.text()
}
