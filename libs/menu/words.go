package menu

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/excerpt"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
)

// maxTrait is the most bytes of one field that a description has.
const maxTrait = 120

// A trait is a field of a record, or of an object in it, that tells a person something.
type trait struct {
	name  string
	value gjson.Result
}

func traitsOf(record gjson.Result) (traits []trait) {
	for key, v := range record.ForEach {
		switch {
		case v.IsObject():
			traits = append(traits, traitsOf(v)...)
		case v.Type != gjson.JSON && v.Type != gjson.Null && !operation.NamesID(key.Str):
			traits = append(traits, trait{key.Str, v})
		}
	}
	return traits
}

func (t trait) String() string { return t.name + ": " + excerpt.Start(t.value.String(), maxTrait) }

// join lists those traits of a record that pass a test.
func join(record gjson.Result, keep func(trait) bool) string {
	var parts []string
	for _, t := range traitsOf(record) {
		if keep(t) {
			parts = append(parts, t.String())
		}
	}
	return strings.Join(parts, ", ")
}

func isTitle(t trait) bool { return t.name == "name" || t.name == "title" }

// title returns what a record is called, or "".
func title(record gjson.Result) string {
	return excerpt.Start(cmp.Or(record.Get("name").Str, record.Get("title").Str), maxTrait)
}

// Describe returns a record in words: its title, and its texts.
func (o Option) Describe() string {
	name, texts := title(o.Record), join(o.Record, func(t trait) bool { return t.value.Type == gjson.String && !isTitle(t) })
	if name != "" && texts != "" {
		return name + " (" + texts + ")"
	}
	return cmp.Or(name, texts, guard.Text(o.Value))
}

// Figures returns the numbers of a record, and its flags but for one.
func (o Option) Figures(flag string) string {
	return join(o.Record, func(t trait) bool { return t.value.Type != gjson.String && t.name != flag })
}

// Labels returns a different name for each of some options. It is the id if the
// user has given that, or else the title, the description, or both that and the id.
func Labels(options []Option, said Speech) []string {
	tiers := []func(Option) string{
		func(o Option) string {
			if id := guard.Text(o.Value); said.Has(id) {
				return id
			}
			return title(o.Record)
		},
		Option.Describe,
		func(o Option) string { return o.Describe() + " " + guard.Text(o.Value) },
	}
	labels := make([]string, len(options))
	for _, name := range tiers {
		uses := map[string]int{}
		for i, o := range options {
			uses[cmp.Or(labels[i], name(o))]++
		}
		for i, o := range options {
			if labels[i] == "" && uses[name(o)] == 1 {
				labels[i] = name(o)
			}
		}
	}
	for i, o := range options {
		labels[i] = cmp.Or(labels[i], fmt.Sprintf("%s, number %d", o.Describe(), i+1))
	}
	return labels
}

// Speech is what a user has said, as a run of words.
type Speech string

// Heard returns the speech in some text.
func Heard(text string) Speech { return Speech(" " + strings.Join(operation.Words(text), " ") + " ") }

// Has reports whether the words of a phrase have been said, one after another.
func (s Speech) Has(phrase string) bool {
	words := string(Heard(phrase))
	return strings.TrimSpace(words) != "" && strings.Contains(string(s), words)
}

// Rank returns the options, the closest to a speech first.
func (s Slot) Rank(said Speech) []Option {
	return slices.SortedStableFunc(slices.Values(s.Options), func(a, b Option) int { return s.distance(a, said).compare(s.distance(b, said)) })
}

// Favours reports whether a speech names the first of Rank, or all that sets it apart from the replaced record, and comes as close to no other.
func (s Slot) Favours(said Speech) bool {
	ranked := s.Rank(said)
	if len(ranked) == 0 {
		return false
	}
	first := s.distance(ranked[0], said)
	return (first.unnamed == 0 || first.unsaid == 0 && first.said > 0) && (len(ranked) == 1 || first != s.distance(ranked[1], said))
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
	if !said.Has(guard.Text(o.Value)) && !said.Has(title(o.Record)) {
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
