package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/menu"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// slots returns the choices that a variable's menu puts now, or nil if it has none or one is too long to list.
func (r *Run) slots(v *contracts.Variable) []menu.Slot {
	if v == nil || v.Menu == nil {
		return nil
	}
	slots := menu.Scene{
		Variable: func(name string) (*contracts.Menu, guard.Value) {
			return r.m.Variable(name).Menu, r.m.Value(r.config, name)
		},
		Result: func(op, arg, value string) string {
			for i, e := range slices.Backward(r.events) {
				if operation.OfTool(e.Name) == op && !e.Error && rule.KeyOf(string(e.Args), arg) == value {
					return r.seen(i).Result
				}
			}
			return ""
		},
	}.Slots(v.Menu)
	if slices.ContainsFunc(slots, func(s menu.Slot) bool { return len(s.Options) > maxChoices }) {
		return nil
	}
	return slots
}

// speech returns all that the user has said.
func (r *Run) speech() menu.Speech {
	var b strings.Builder
	for _, e := range r.events {
		if e.Kind == contracts.EventUser {
			b.WriteString(e.Text + "\n")
		}
	}
	return menu.Heard(b.String())
}

// A ballot is a menu as it is put to a model.
type ballot struct {
	// choices comes before the conversation, and question after it.
	choices, question string
	schema            jsontext.Value
	// read returns the chosen ids, or nil if nothing suits.
	read func(reply gjson.Result) []guard.Value
}

// askMenu has a model choose records in words, and writes their ids.
func (p *Performer) askMenu(ctx context.Context, r *Run, v *contracts.Variable, slots []menu.Slot, room int) (contracts.StepOutcome, error) {
	purpose := fmt.Sprintf("as %s", r.argumentName(v.Name))
	if call, _ := r.argumentOf(v.Name); call != nil {
		purpose = fmt.Sprintf("for %s with %s %s", call.Tool, r.argumentName(v.Menu.Var), guard.Text(r.m.Value(r.config, v.Menu.Var)))
	}
	var form ballot
	if v.Type == contracts.TypeArray && v.Menu.Via == "" {
		form = anyOf(purpose, v.Menu.Flag, slots[0], r.speech())
	} else {
		form = oneOfEach(purpose, v.Menu.Flag, slots, r.speech())
	}
	request := r.briefPrompt(room, form.choices, form.question)
	request.Schema, request.Described = form.schema, true
	reply, usage, err := model.Ask(ctx, model.Retrying(p.Model), request, nil)
	if err != nil {
		return contracts.StepOutcome{Usage: usage}, err
	}
	var value guard.Value
	switch ids := form.read(gjson.ParseBytes(reply)); {
	case len(ids) == 0:
	case v.Type == contracts.TypeArray:
		value = asType(ids, contracts.Type(gjson.GetBytes(p.argumentSchema(r, v.Name), "items.type").Str))
	default:
		value = asType(ids, v.Type)[0]
	}
	return contracts.StepOutcome{Text: string(guard.AppendJSON(nil, map[string]guard.Value{v.Name: value})), Usage: usage}, nil
}

// anyOf asks about each option in turn. Asked for a list, a small model stops after the first.
func anyOf(purpose, flag string, slot menu.Slot, said menu.Speech) ballot {
	var options []menu.Option
	// answers holds, by id, the answer for none of a record, for one, and for each number up to that of its copies.
	answers := map[string][]string{}
	for _, o := range slot.Rank(said) {
		if id := guard.Text(o.Value); answers[id] == nil {
			options, answers[id] = append(options, o), []string{"not requested", "requested"}
		} else {
			answers[id] = append(answers[id], fmt.Sprintf("%d of them requested", len(answers[id])))
		}
	}
	labels := menu.Labels(options, said)
	answersTo := func(label string) []string { return answers[guard.Text(options[slices.Index(labels, label)].Value)] }
	question := "Which of these has the user requested " + purpose + "?\n"
	for _, label := range labels {
		if question += "- " + label; len(answersTo(label)) > 2 {
			question += fmt.Sprintf(" (there are several: for more than one, give %q)", answersTo(label)[2])
		}
		question += "\n"
	}
	return ballot{
		"# The choices\n" + entries(labels, options, flag) + "\n",
		question + "\nReply with a JSON object that gives, for each, \"requested\" or \"not requested\".",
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
	names := []string{answerKey}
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
		options[name] = slots[i].Rank(said)
		labels[name] = menu.Labels(options[name], said)
		fmt.Fprintf(&choices, "# The choices for %q\n%s\n", name, entries(labels[name], options[name], flag))
		if old := slots[i].Replaces; old != nil {
			fmt.Fprintf(&question, "Which of the choices does the user want in place of %s? What they do not ask to change stays as it is.", old.Describe())
		} else {
			fmt.Fprintf(&question, "Which of the choices does the user want %s?", purpose)
		}
		if slots[i].Favours(said) {
			question.WriteString(" The closest to their words is: " + labels[name][0])
		}
		question.WriteString("\n")
	}
	fmt.Fprintf(&question, "Reply with a JSON object that gives, for each of %s, one of its choices, or %q if none will do.", guard.AppendJSON(nil, names), none)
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

// noteUnsuited tells the judges to come that the current state took nothing from its menu.
func (r *Run) noteUnsuited(written map[string]guard.Value) {
	if v := r.m.MenuOf(r.effect.State); v != nil && written[v.Name] == nil {
		r.note(fmt.Sprintf("nothing that can be chosen as %s is what the user has asked for. Ask them.", r.argumentName(v.Name)))
	}
}
