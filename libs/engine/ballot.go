package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/menu"
)

// A ballot is a menu as it is put to a model.
type ballot struct {
	// choices comes before the conversation, and question after it.
	choices, question string
	schema            jsontext.Value
	// read returns the chosen ids, or nil if nothing suits.
	read func(reply gjson.Result) []guard.Value
}

// anyOf asks about each option in turn. Asked for a list, a small model stops after the first.
func anyOf(purpose, flag string, slot menu.Slot, said menu.Speech) ballot {
	var options []menu.Option
	// answers holds, by id, the answer for none of a record, for one, and for each number up to that of its copies.
	answers := map[string][]string{}
	ranked, _ := slot.Rank(said)
	for _, o := range ranked {
		if id := guard.Text(o.Value); answers[id] == nil {
			options, answers[id] = append(options, o), []string{"not requested", "requested"}
		} else {
			answers[id] = append(answers[id], fmt.Sprintf("%d of them requested", len(answers[id])))
		}
	}
	labels := menu.Labels(options, said)
	answersTo := func(label string) []string { return answers[guard.Text(options[slices.Index(labels, label)].Value)] }
	var question strings.Builder
	question.WriteString("Which of these has the user requested " + purpose + "?\n")
	for _, label := range labels {
		if question.WriteString("- " + label); len(answersTo(label)) > 2 {
			fmt.Fprintf(&question, " (there are several: for more than one, give %q)", answersTo(label)[2])
		}
		question.WriteString("\n")
	}
	return ballot{
		"# The choices\n" + entries(labels, options, flag) + "\n",
		question.String() + "\nReply with a JSON object whose \"answer\" gives, for each, \"requested\" or \"not requested\".",
		object(labels, func(label string) jsontext.Value { return choice(answersTo(label)...) }),
		func(reply gjson.Result) (ids []guard.Value) {
			for i, label := range labels {
				ids = append(ids, slices.Repeat([]guard.Value{options[i].Value}, slices.Index(answersTo(label), reply.Get(gjson.Escape(label)).Str))...)
			}
			return ids
		},
	}
}

// oneOfEach asks for one option of each slot.
func oneOfEach(purpose, flag string, slots []menu.Slot, said menu.Speech) ballot {
	const none = "none"
	names := []string{"choice"}
	if slots[0].Replaces != nil {
		var replaced []menu.Option
		for _, s := range slots {
			replaced = append(replaced, *s.Replaces)
		}
		names = menu.Labels(replaced, said)
	}
	var choices, question strings.Builder
	options, labels := map[string][]menu.Option{}, map[string][]string{}
	for i, name := range names {
		ranked, favoured := slots[i].Rank(said)
		options[name], labels[name] = ranked, menu.Labels(ranked, said)
		fmt.Fprintf(&choices, "# The choices for %q\n%s\n", name, entries(labels[name], options[name], flag))
		if old := slots[i].Replaces; old != nil {
			fmt.Fprintf(&question, "Which of the choices does the user want in place of %s? What they do not ask to change stays as it is.", old.Describe())
		} else {
			fmt.Fprintf(&question, "Which of the choices does the user want %s?", purpose)
		}
		if favoured {
			question.WriteString(" The closest to their words is: " + labels[name][0])
		}
		question.WriteString("\n")
	}
	fmt.Fprintf(&question, "Reply with a JSON object whose %q gives, for each of %s, one of its choices, or %q if none will do.", answerKey, guard.AppendJSON(nil, names), none)
	return ballot{
		choices.String(), question.String(),
		object(names, func(name string) jsontext.Value { return choice(append(slices.Clip(labels[name]), none)...) }),
		func(reply gjson.Result) (ids []guard.Value) {
			for _, name := range names {
				i := slices.Index(labels[name], reply.Get(gjson.Escape(name)).Str)
				if i < 0 {
					return nil
				}
				ids = append(ids, options[name][i].Value)
			}
			return ids
		},
	}
}

// entries lists some options, each by its label and then what that leaves out.
func entries(labels []string, options []menu.Option, flag string) string {
	var b strings.Builder
	for i, o := range options {
		rest := o.Figures(flag)
		if description := o.Describe(); !strings.HasPrefix(labels[i], description) {
			rest = strings.Trim(strings.Trim(strings.TrimPrefix(description, labels[i]), " ()")+", "+rest, ", ")
		}
		if b.WriteString("- " + labels[i]); rest != "" {
			b.WriteString(" [" + rest + "]")
		}
		b.WriteString("\n")
	}
	return b.String()
}
