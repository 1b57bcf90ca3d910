package engine

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
)

// answerKey is the member of a judge's reply that holds its label.
const answerKey = "answer"

// A schema is the part of JSON Schema that replies need.
type schema struct {
	Type     contracts.Type   `json:"type,omitzero"`
	Enum     []guard.Value    `json:"enum,omitempty"`
	Items    jsontext.Value   `json:"items,omitzero"`
	MinItems int              `json:"minItems,omitzero"`
	MaxItems int              `json:"maxItems,omitzero"`
	AnyOf    []jsontext.Value `json:"anyOf,omitempty"`
}

func (s schema) json() jsontext.Value {
	data, _ := contracts.Marshal(s) // It holds only JSON values.
	return data
}

// object returns the schema of an object with just some members. They keep their order, in which a model writes them.
func object(names []string, of func(name string) jsontext.Value) jsontext.Value {
	var members, required [][]byte
	for _, name := range names {
		key := gjson.AppendJSONString(nil, name)
		members, required = append(members, slices.Concat(key, []byte(":"), of(name))), append(required, key)
	}
	return slices.Concat([]byte(`{"type":"object","properties":{`), bytes.Join(members, []byte(",")),
		[]byte(`},"required":[`), bytes.Join(required, []byte(",")), []byte(`],"additionalProperties":false}`))
}

// isFlat reports whether no member of an object has members. A prompt names the outer ones only.
func isFlat(object jsontext.Value) bool { return bytes.Count(object, []byte(`"properties"`)) == 1 }

// replySchema returns the schema of the current state's reply.
func (p *Performer) replySchema(r *Run) jsontext.Value {
	s := r.effect.State
	if s.Kind == contracts.StateJudge {
		return object([]string{answerKey}, func(string) jsontext.Value { return choice(r.labels()...) })
	}
	return object(s.Writes, func(name string) jsontext.Value {
		v := r.m.Variable(name)
		own := p.variableSchema(r, v)
		if v.Optional {
			return orNull(own)
		}
		return own
	})
}

func orNull(own jsontext.Value) jsontext.Value {
	return schema{AnyOf: []jsontext.Value{own, jsontext.Value(`{"type":"null"}`)}}.json()
}

func (p *Performer) variableSchema(r *Run, v *contracts.Variable) jsontext.Value {
	offered := r.config.Offered[v.Name]
	switch {
	case len(v.Enum) > 0:
		return choice(v.Enum...)
	case v.Closed && len(offered) > 0 && v.Type == contracts.TypeArray:
		return schema{Type: v.Type, Items: schema{Enum: offered}.json()}.json()
	case v.Closed && len(offered) > 0:
		return schema{Enum: asType(offered, v.Type)}.json()
	case v.Type == contracts.TypeArray, v.Type == contracts.TypeObject, v.Type == contracts.TypeAny:
		if declared := p.argumentSchema(r, v.Name); declared != nil {
			return declared
		}
	}
	if v.Type == contracts.TypeAny {
		return schema{}.json()
	}
	return schema{Type: v.Type}.json()
}

// argumentOf returns the call of which a variable becomes an argument, or nil, and the name of that.
func (r *Run) argumentOf(variable string) (*contracts.Call, string) {
	for _, s := range r.m.States {
		if s.Call == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(s.Call.Args)) {
			if s.Call.Args[name].Var == variable {
				return s.Call, name
			}
		}
	}
	return nil, variable
}

// argumentName returns what a model and the user know a variable as. Its own name may be longer, to tell it from a namesake.
func (r *Run) argumentName(variable string) string {
	_, name := r.argumentOf(variable)
	return name
}

// argumentSchema returns the schema that a tool gives to the argument which a variable becomes, or nil. It tells what is inside a list or an object.
func (p *Performer) argumentSchema(r *Run, variable string) jsontext.Value {
	call, name := r.argumentOf(variable)
	if call == nil || p.Tools == nil {
		return nil
	}
	tool, _ := p.Tools.Find(call.Tool)
	// A reference would point into a document that the reply's schema is not part of.
	if own := gjson.GetBytes(tool.Schema, "properties."+gjson.Escape(name)); own.IsObject() && !strings.Contains(own.Raw, `"$ref"`) {
		return jsontext.Value(own.Raw)
	}
	return nil
}

// choice returns the schema of one of some strings.
func choice(texts ...string) jsontext.Value {
	s := schema{Type: contracts.TypeString}
	for _, text := range texts {
		s.Enum = append(s.Enum, text)
	}
	return s.json()
}

// asType returns values as a variable can hold them: a result may give as a number what a tool takes as a string.
func asType(offered []guard.Value, t contracts.Type) []guard.Value {
	all := slices.Clone(offered)
	for i, v := range all {
		if t == contracts.TypeString {
			all[i] = guard.Text(v)
		} else if parsed := guard.FromJSON(gjson.Parse(guard.Text(v))); !guard.HasType(v, t) && guard.HasType(parsed, t) {
			all[i] = parsed
		}
	}
	return all
}

// textObject returns the schema of an object that has one string.
func textObject(name string) jsontext.Value {
	return object([]string{name}, func(string) jsontext.Value { return schema{Type: contracts.TypeString}.json() })
}
