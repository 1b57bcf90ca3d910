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
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// A judge that writes ahead replies with a list of actions, each a label and the values of the model states on its way.
const (
	actionsKey = "actions"
	actionKey  = "action"
	// notPossible is the action for a record on which the rules do not allow what the user wants. The judge then abstains.
	notPossible = "not_possible"
	maxActions  = 16
)

// A way is one of a judge's labels, and what the judge may write for it.
type way struct {
	label     string
	variables []*contracts.Variable
	// names is parallel to variables, and holds what a model knows them as.
	names, clauses, prompts []string
	// keys is set if the first variable names the record that the label acts on, and a
	// result has listed all the records. It holds those on which the rules allow the label.
	keys []guard.Value
}

func (r *Run) wayOf(label string) way {
	w := way{label: label}
	for _, i := range r.m.Ahead(r.config.State, label) {
		s := &r.m.States[i]
		w.clauses, w.prompts = append(w.clauses, s.Clauses...), append(w.prompts, s.Prompt)
		for _, variable := range s.Writes {
			name := r.argumentName(variable)
			for name == actionKey || slices.Contains(w.names, name) {
				name = "other_" + name
			}
			w.variables, w.names = append(w.variables, r.m.Variable(variable)), append(w.names, name)
		}
	}
	if len(w.variables) == 0 || w.variables[0].Type == contracts.TypeAny || w.variables[0].Type == contracts.TypeArray || !r.isPlanned(label) || !r.isListed(w.variables[0]) {
		return w
	}
	key := w.names[0]
	if slices.ContainsFunc(r.m.Spec.Rules, func(on contracts.Rule) bool { return on.Key != nil && on.Key.Arg == key }) {
		w.keys = slices.DeleteFunc(asType(r.config.Offered[w.variables[0].Name], w.variables[0].Type), func(v guard.Value) bool {
			call := operation.Parse(label, string(guard.AppendJSON(nil, map[string]guard.Value{key: v})))
			return r.m.Rules.RulesOut(&r.config.Ledger, &call) && !r.hasChanged(key, v)
		})
	}
	return w
}

// hasChanged reports whether the latest call on a record was a write, so that what the rules know of it may be out of date.
func (r *Run) hasChanged(key string, value guard.Value) bool {
	for _, e := range slices.Backward(r.events) {
		if e.Kind == contracts.EventTool && !e.Error && rule.KeyOf(string(e.Args), key) == guard.Text(value) {
			return !r.isLookUp(&e)
		}
	}
	return false
}

// isListed reports whether a result has had a list of a variable's values.
func (r *Run) isListed(v *contracts.Variable) bool {
	return len(r.config.Offered[v.Name]) <= maxChoices && slices.ContainsFunc(v.Among, func(f contracts.Field) bool {
		return strings.Contains(f.Path, "*") && slices.ContainsFunc(r.events, func(e contracts.Event) bool {
			return operation.OfTool(e.Name) == f.Operation && operation.First(operation.Record(e.Result), f.Path).Exists()
		})
	})
}

// askAhead asks a judge that writes ahead. Values that do not suit their schema are dropped, and do not cost it its label.
func (p *Performer) askAhead(ctx context.Context, r *Run, room int) (contracts.StepOutcome, error) {
	var ways []way
	for _, label := range r.effect.Labels {
		ways = append(ways, r.wayOf(label))
	}
	// The prompt has every label, so that it never changes. The schema has only those that are still offered.
	request, labels, most := r.aheadPrompt(ways, room), r.labels(), 1
	ways = slices.DeleteFunc(ways, func(w way) bool { return !slices.Contains(labels, w.label) })
	if r.effect.Plan != nil {
		most = maxActions
	}
	list := func(action jsontext.Value) jsontext.Value {
		return object([]string{actionsKey}, func(string) jsontext.Value {
			return schema{Type: contracts.TypeArray, Items: action, MinItems: 1, MaxItems: most}.json()
		})
	}
	forms, flat := p.actionForms(r, ways)
	exact := list(schema{AnyOf: forms}.json())
	request.Schema, request.Described = list(fmt.Appendf(nil, `{"type":"object","properties":{%q:%s},"required":[%[1]q]}`, actionKey, choice(append(labels, notPossible)...))), flat

	var text jsontext.Value
	check := r.tryOut()
	_, usage, err := model.Ask(ctx, withSchema{model.Retrying(p.Model), exact}, request, func(reply jsontext.Value) error {
		var verdicts []verdict
		for _, action := range gjson.GetBytes(reply, actionsKey).Array() {
			verdicts = append(verdicts, p.verdictOf(r, ways, action))
		}
		text = guard.AppendJSON(nil, r.agenda.admit(r.effect.State.State, verdicts))
		return check(text)
	})
	return contracts.StepOutcome{Text: string(text), Usage: usage}, err
}

// withSchema is a model that is always asked for one schema, whichever its replies are checked against.
type withSchema struct {
	model.Model
	schema jsontext.Value
}

func (m withSchema) Complete(ctx context.Context, r *model.Request) (*model.Reply, error) {
	asked := *r
	asked.Schema = m.schema
	return m.Model.Complete(ctx, &asked)
}

// actionForms returns the schemas of the actions, and whether the prompt tells all that is in them. Where
// the records are known, an action names its record first, and a constrained model is left only what that one allows.
func (p *Performer) actionForms(r *Run, ways []way) (forms []jsontext.Value, flat bool) {
	flat = true
	add := func(form jsontext.Value) { forms, flat = append(forms, form), flat && isFlat(form) }
	for _, w := range ways {
		names, members := []string{actionKey}, map[string]jsontext.Value{actionKey: choice(w.label)}
		for i, name := range w.names {
			names, members[name] = append(names, name), orNull(p.openSchema(r, w.variables[i]))
		}
		of := func(name string) jsontext.Value { return members[name] }
		if w.keys == nil {
			add(object(names, of))
			continue
		}
		key := w.variables[0]
		names[0], names[1] = names[1], names[0]
		if members[names[0]] = (schema{Type: key.Type, Enum: w.keys}).json(); len(w.keys) > 0 {
			add(object(names, of))
		}
		// To have named a record must not force a model to change it.
		members[names[0]], members[actionKey] = schema{Type: key.Type, Enum: asType(r.config.Offered[key.Name], key.Type)}.json(), choice(notPossible, r.effect.Plan.Done)
		if form := object(names[:2], of); !slices.ContainsFunc(forms, func(f jsontext.Value) bool { return slices.Equal(f, form) }) {
			forms = append(forms, form)
		}
	}
	return forms, flat
}

// openSchema leaves a variable's choices open, since a look-up on the way may yet offer more.
func (p *Performer) openSchema(r *Run, v *contracts.Variable) jsontext.Value {
	open := *v
	open.Closed = false
	return p.variableSchema(r, &open)
}

func (p *Performer) verdictOf(r *Run, ways []way, action gjson.Result) verdict {
	i := slices.IndexFunc(ways, func(w way) bool { return w.label == action.Get(actionKey).Str })
	if i < 0 {
		return verdict{Answer: r.effect.Abstain}
	}
	w := ways[i]
	v := verdict{Answer: w.label, Values: map[string]guard.Value{}, hasMenu: r.hasMenu(w.label)}
	for j, variable := range w.variables {
		value := action.Get(gjson.Escape(w.names[j]))
		if own, err := contracts.ParseSchema(p.openSchema(r, variable)); err == nil && value.Exists() && own.Check(value.Value()) == nil {
			v.Values[variable.Name] = guard.FromJSON(value)
		} else if !variable.Optional {
			v.hasGap = true
		}
	}
	return v
}

// aheadPrompt returns the request of a judge that writes ahead. What never changes is in the
// system prompt: the judge's own task, and every clause that the model states would be shown.
func (r *Run) aheadPrompt(ways []way, room int) *model.Request {
	var takes, meanings strings.Builder
	var described, keys []string
	clauses := slices.Clone(r.effect.Clauses)
	for _, w := range ways {
		if w.keys != nil {
			keys = append(keys, fmt.Sprintf("%q, ", w.names[0]))
		}
		for i, v := range w.variables {
			if !slices.Contains(described, w.names[i]) {
				described = append(described, w.names[i])
				fmt.Fprintf(&meanings, "- %s (%s)%s\n", w.names[i], v.Type, meaning(v))
			}
		}
		if clauses = append(clauses, w.clauses...); len(w.names) > 0 {
			fmt.Fprintf(&takes, "- %s: %s. %s\n", w.label, strings.Join(w.names, ", "), strings.Join(slices.Compact(w.prompts), " "))
		}
	}
	var lead, b strings.Builder
	lead.WriteString(system(r.m))
	r.particulars(&lead, "\n# What the skill says of single actions\n", clauses)
	fmt.Fprintf(&lead, "\n# The actions\n%s\n\n# The values that they take\n%s\nWhat those are:\n%s", r.effect.Prompt, &takes, &meanings)

	r.situation(&b, room)
	b.WriteString("# Your task\n")
	r.readings(&b, room)
	b.WriteString(r.agenda.task(r.effect.Plan, fmt.Sprintf(
		"Reply with a JSON object that has %q: a list of objects with %s%q, and the values that it takes. A value that you have not been shown enough for is null.",
		actionsKey, strings.Join(slices.Compact(slices.Sorted(slices.Values(keys))), "or "), actionKey)))
	return &model.Request{System: lead.String(), Messages: []model.Message{{Role: model.User, Text: b.String()}}, MaxTokens: maxReply}
}
