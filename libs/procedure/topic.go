package procedure

import (
	"maps"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/skill"
)

// Topics finds the clauses that speak of an operation which the text never names.
type Topics struct {
	clauses []topic
}

type topic struct {
	*skill.Clause
	// own holds the stems of the clause's words, and section those of the headings above it, less the title.
	own, section map[string]bool
	directive    bool
}

// Topics indexes the skill's clauses by their words.
func (p *Procedure) Topics() *Topics {
	t := new(Topics)
	sections := map[*skill.Clause]map[string]bool{}
	for c := range p.skill.Clauses() {
		section := sections[c.Parent]
		if c.Kind == skill.Heading && c.Level > 1 {
			section = stems(c.Text)
			maps.Copy(section, sections[c.Parent])
		}
		sections[c] = section
		if c.Kind != skill.Heading {
			t.clauses = append(t.clauses, topic{c, stems(c.Text), section, p.Clauses[len(sections)-1].Directive})
		}
	}
	return t
}

// Section returns the clauses under the headings that have an operation's verb.
// A subsection counts only if it adds a word of the operation's name, or none does.
func (t *Topics) Section(op string) []string {
	words := operation.Words(op)
	if len(words) == 0 {
		return nil
	}
	shared := func(section map[string]bool) int { return overlap(section, words) }
	var within []topic
	best := 0
	for _, c := range t.clauses {
		if c.section[stem(words[0])] {
			within, best = append(within, c), max(best, shared(c.section))
		}
	}
	var ids []string
	for _, c := range within {
		if shared(c.section) == best || len(c.section) == len(within[0].section) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// Directives returns the directive clauses that are in none of some sections.
func (t *Topics) Directives(except map[string]bool) []string {
	var ids []string
	for _, c := range t.clauses {
		if c.directive && !except[c.ID] {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// Clause returns the directive clause that has all the words of need and the
// most, and at least two in all, of those of an operation's name. It returns "" if there is none.
func (t *Topics) Clause(op string, need ...string) string {
	needed, words := operation.Words(strings.Join(need, " ")), operation.Words(op)
	var id string
	best := 0
	for _, c := range t.clauses {
		own := overlap(c.own, words)
		if score := 2*own + overlap(c.section, words); c.directive && score > best && own+len(needed) >= 2 && overlap(c.own, needed) == len(needed) {
			id, best = c.ID, score
		}
	}
	return id
}

func overlap(set map[string]bool, words []string) int {
	return len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !set[stem(word)] }))
}

func stems(text string) map[string]bool {
	set := map[string]bool{}
	for _, word := range operation.Words(text) {
		set[stem(word)] = true
	}
	return set
}

// stem returns enough of a word to match its other forms, and one stem for the verbs that mean "change".
func stem(word string) string {
	for _, suffix := range []string{"ation", "ing", "ied", "ed", "s", "e", "y", "l"} {
		if rest, ok := strings.CutSuffix(word, suffix); ok && len(rest) >= 4 {
			word = rest
		}
	}
	word = strings.TrimSuffix(word, "l")
	if slices.Contains([]string{"updat", "modif", "modific", "chang", "edit"}, word) {
		return "chang"
	}
	return word
}
