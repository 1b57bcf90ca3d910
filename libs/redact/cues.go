package redact

import (
	"strings"
	"sync"
)

// A finder returns the secrets that belong to the cue at an offset, and how far it has dealt with the text.
type finder func(text string, at int) (secrets []span, next int)

// A cueTable holds the words, in lower case, without one of which no secret is recognised.
type cueTable struct {
	index   index
	finders map[string]finder
}

var cues = sync.OnceValue(func() *cueTable {
	table := &cueTable{finders: map[string]finder{}}
	add := func(words string, find finder) {
		for word := range strings.FieldsSeq(words) {
			table.index.add(word)
			table.finders[word] = find
		}
	}
	add(nameCues, findAssigned)
	for _, s := range shapes {
		add(s.cues, s.finder())
	}
	return table
})

func hasCue(text string) bool {
	for at, cue := range cues().index.candidates(text) {
		if strings.EqualFold(text[at:at+len(cue)], cue) {
			return true
		}
	}
	return false
}

// findSecrets finds the secrets that plain text gives away by their shapes or names.
func findSecrets(text string) []span {
	var spans []span
	table, done := cues(), 0
	for at, cue := range table.index.candidates(text) {
		if at >= done && strings.EqualFold(text[at:at+len(cue)], cue) {
			secrets, next := table.finders[cue](text, at)
			spans, done = append(spans, secrets...), next
		}
	}
	return spans
}
