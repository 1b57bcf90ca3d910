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
	"github.com/skillwright/skillwright/libs/machine"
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

// hasMenu reports whether some argument of a tool is chosen from a menu.
func (r *Run) hasMenu(tool string) bool {
	return slices.ContainsFunc(r.m.Spec.Variables, func(v contracts.Variable) bool {
		return v.Menu != nil && slices.ContainsFunc(r.m.States, func(s machine.State) bool {
			return s.Call != nil && s.Call.Tool == tool && slices.Contains(s.Needs, v.Name)
		})
	})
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
	request.System += fmt.Sprintf("\n# This step\n%s\n- %s%s\n", r.effect.Prompt, r.argumentName(v.Name), meaning(v))
	// Labels are one level down, since Anthropic allows only plain names for the outermost members.
	request.Schema, request.Described = object([]string{answerKey}, func(string) jsontext.Value { return form.schema }), true
	reply, usage, err := model.Ask(ctx, model.Retrying(p.Model), request, nil)
	if err != nil {
		return contracts.StepOutcome{Usage: usage}, err
	}
	var value guard.Value
	switch ids := form.read(gjson.GetBytes(reply, answerKey)); {
	case len(ids) == 0:
	case v.Type == contracts.TypeArray:
		value = asType(ids, contracts.Type(gjson.GetBytes(p.argumentSchema(r, v.Name), "items.type").Str))
	default:
		value = asType(ids, v.Type)[0]
	}
	return contracts.StepOutcome{Text: string(guard.AppendJSON(nil, map[string]guard.Value{v.Name: value})), Usage: usage}, nil
}

// noteUnsuited tells the judges to come that the current state took nothing from its menu.
func (r *Run) noteUnsuited(written map[string]guard.Value) {
	if v := r.m.MenuOf(r.effect.State); v != nil && written[v.Name] == nil {
		r.note(r.correct(fmt.Sprintf("nothing that can be chosen as %s is what the user has asked for. Ask them.", r.argumentName(v.Name))))
	}
}
