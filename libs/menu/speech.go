package menu

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
)

// Speech is what a user has said, as a run of words.
type Speech string

// Heard returns the speech in some text.
func Heard(text string) Speech {
	var spaced strings.Builder
	for _, r := range text {
		// These scripts have no spaces between their words.
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return Speech(" " + strings.Join(operation.Words(spaced.String()), " ") + " ")
}

// minID is the length below which an id may have been said by chance.
const minID = 3

// HasID reports whether an id has been said.
func (s Speech) HasID(id string) bool { return len(id) >= minID && s.Has(id) }

// Has reports whether the words of a phrase have been said, one after another.
func (s Speech) Has(phrase string) bool {
	words := string(Heard(phrase))
	return strings.TrimSpace(words) != "" && strings.Contains(string(s), words)
}

// Rank returns the options, the closest to a speech first. It also reports whether the speech favours the
// first: it names that one, or all that sets it apart from the replaced record, and comes as close to no other.
func (s Slot) Rank(said Speech) (ranked []Option, favoured bool) {
	distances := map[string]distance{}
	for _, o := range s.Options {
		distances[o.Record.Raw] = s.distance(o, said)
	}
	ranked = slices.SortedStableFunc(slices.Values(s.Options), func(a, b Option) int { return distances[a.Record.Raw].compare(distances[b.Record.Raw]) })
	if len(ranked) == 0 {
		return nil, false
	}
	first := distances[ranked[0].Record.Raw]
	return ranked, (first.unnamed == 0 || first.unsaid == 0 && first.said > 0) && (len(ranked) == 1 || first != distances[ranked[1].Record.Raw])
}

// A distance is how far an option is from a speech.
type distance struct {
	// unnamed is 0 if the speech has the option's id or title.
	unnamed int
	// said and unsaid count its texts that the speech has and lacks, apart from those that the replaced record has too.
	said, unsaid int
}

func (d distance) compare(e distance) int {
	return cmp.Or(d.unnamed-e.unnamed, d.unsaid-e.unsaid, e.said-d.said)
}

func (s Slot) distance(o Option, said Speech) (d distance) {
	if !said.HasID(guard.Text(o.Value)) && !said.Has(title(o.Record)) {
		d.unnamed = 1
	}
	var kept []trait
	if s.Replaces != nil {
		kept = traitsOf(s.Replaces.Record)
	}
	for _, t := range traitsOf(o.Record) {
		switch {
		case t.value.Type != gjson.String, slices.ContainsFunc(kept, func(k trait) bool { return k.String() == t.String() }):
		case said.Has(t.value.Str):
			d.said++
		default:
			d.unsaid++
		}
	}
	return d
}
