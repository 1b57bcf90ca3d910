package menu

import (
	"cmp"
	"fmt"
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
			if id := guard.Text(o.Value); said.HasID(id) {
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
