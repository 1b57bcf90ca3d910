package contrast

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/skillwright/skillwright/contracts"
)

// IsIdentifier reports whether a word starts with a letter and has a digit, as most ids do.
func IsIdentifier(word string) bool {
	const shortest = 5
	return len(word) >= shortest && word[0]|0x20 >= 'a' && word[0]|0x20 <= 'z' && strings.ContainsAny(word, "0123456789")
}

// Identifiers returns the ids in a text, in order.
func Identifiers(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' })
	return slices.DeleteFunc(words, func(word string) bool { return !IsIdentifier(word) })
}

// Topics returns what may tell the task of a run: the first ids that its user gives, and the request.
func Topics(t *contracts.Trace) []string {
	const most = 3
	var topics, request []string
	for i := range t.Events {
		if e := &t.Events[i]; e.Kind == contracts.EventUser && len(topics) < most {
			if request == nil {
				request = []string{string(contracts.DigestOf([]byte(strings.ToLower(strings.Join(strings.Fields(e.Text), " ")))))}
			}
			for _, id := range Identifiers(e.Text) {
				if len(topics) < most {
					topics = append(topics, strings.Clone(strings.ToLower(id)))
				}
			}
		}
	}
	return append(topics, request...)
}

// Deal gives each run its task and its fold. A trace names no task, so runs are taken for one task if a chain of
// topics links them, unless that would make a task of over a third of all. The folds come out as even as the tasks allow.
// It uses the runs' topics up.
func Deal(runs []*Run) {
	// A task is known by one of its runs, which has its size. Each of the others leads there.
	sizes := make([]int, len(runs))
	for i, r := range runs {
		r.Task, sizes[i] = i, 1
	}
	taskOf := func(i int) int {
		for runs[i].Task != i {
			i = runs[i].Task
		}
		return i
	}
	largestFirst := func(a, b int) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b)) }

	var tasks []int
	for _, mentions := range sharedTopics(runs) {
		tasks = tasks[:0]
		for _, m := range mentions {
			tasks = append(tasks, taskOf(m.run))
		}
		slices.SortFunc(tasks, largestFirst)
		tasks = slices.Compact(tasks)
		size := 0
		for _, task := range tasks {
			size += sizes[task]
		}
		if minTasks*size <= len(runs) {
			for _, task := range tasks {
				runs[task].Task = tasks[0]
			}
			sizes[tasks[0]] = size
		}
	}

	tasks = tasks[:0]
	for i, r := range runs {
		if r.Task, r.Topics = taskOf(i), nil; r.Task == i {
			tasks = append(tasks, i)
		}
	}
	slices.SortFunc(tasks, largestFirst)
	var filled [Folds]int
	for _, task := range tasks {
		runs[task].Fold = slices.Index(filled[:], slices.Min(filled[:]))
		filled[runs[task].Fold] += sizes[task]
	}
	for _, r := range runs {
		r.Fold = runs[r.Task].Fold
	}
}

type mention struct {
	topic string
	run   int
}

// sharedTopics returns the mentions of each topic that has several, the commonest first.
// Most have one, and a map of them all would take many times the room.
func sharedTopics(runs []*Run) (topics [][]mention) {
	all := make([]mention, 0, len(runs))
	for i, r := range runs {
		for _, topic := range r.Topics {
			all = append(all, mention{topic, i})
		}
	}
	slices.SortFunc(all, func(a, b mention) int { return cmp.Compare(a.topic, b.topic) })
	for len(all) > 0 {
		n := 1
		for n < len(all) && all[n].topic == all[0].topic {
			n++
		}
		if n > 1 {
			topics = append(topics, all[:n])
		}
		all = all[n:]
	}
	slices.SortStableFunc(topics, func(a, b []mention) int { return cmp.Compare(len(b), len(a)) })
	return topics
}
