package machine

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// The parts of a result that a tool state can bind.
const (
	BindOK       = "ok"
	BindExitCode = "exit_code"
	BindOutput   = "output"
	BindError    = "error"
	BindResult   = "result"
)

// BindField returns the part of a result that a name stands for in a rule's condition.
func BindField(name string) string {
	if name == rule.WholeResult {
		return BindResult
	}
	return BindResult + "." + name
}

// A bind is a variable, by index, and the part of a result that it takes.
type bind struct {
	variable   int
	part, path string
}

func parseBind(variable int, source string) (bind, bool) {
	part, path, dotted := strings.Cut(source, ".")
	plain := part == BindOK || part == BindExitCode || part == BindOutput || part == BindError
	return bind{variable, part, path}, part == BindResult || plain && !dotted
}

var exitCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)exit(?:ed with)?[ _](?:code|status)"?:? ?([1-9]\d{0,2})\b`)
})

func (b bind) value(r operation.Result) guard.Value {
	switch {
	case b.part == BindOK:
		return !r.Failed
	case b.part == BindExitCode && r.Failed:
		if match := exitCode().FindStringSubmatch(r.Text); match != nil {
			code, _ := strconv.ParseInt(match[1], 10, 64) // The pattern admits only digits.
			return code
		}
		return int64(1)
	case b.part == BindExitCode:
		return int64(0)
	case b.part == BindOutput, b.part == BindError && r.Failed:
		return r.Text
	case b.part == BindError:
		return ""
	case r.Failed:
		return nil
	}
	return guard.FromJSON(operation.First(operation.Record(r.Text), b.path))
}

// arguments returns the JSON object that a tool state calls its tool with.
func (m *Machine) arguments(s *State, c *Config) (string, error) {
	out := []byte{'{'}
	for _, name := range s.args {
		arg := s.Call.Args[name]
		raw := []byte(arg.Const)
		if len(raw) == 0 {
			var v guard.Value
			if arg.Var == "" {
				v = m.render(guard.FromJSON(gjson.ParseBytes(arg.Template)), c)
			} else if v, _ = m.get(c, arg.Var); v == nil {
				continue
			}
			var err error
			if raw, err = contracts.Marshal(v); err != nil {
				return "", err
			}
		}
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(append(gjson.AppendJSONString(out, name), ':'), raw...)
	}
	return string(append(out, '}')), nil
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)\}`) })

func placeholdersIn(template jsontext.Value) []string {
	var names []string
	for _, match := range placeholder().FindAllSubmatch(template, -1) {
		names = append(names, string(match[1]))
	}
	return names
}

// render fills a template. A string that is one placeholder gives the value with its type.
func (m *Machine) render(template guard.Value, c *Config) guard.Value {
	value := func(match string) guard.Value {
		v, _ := m.get(c, match[2:len(match)-1])
		return v
	}
	switch t := template.(type) {
	case []guard.Value:
		for i, item := range t {
			t[i] = m.render(item, c)
		}
	case map[string]guard.Value:
		for key, member := range t {
			t[key] = m.render(member, c)
		}
	case string:
		if t != "" && placeholder().FindString(t) == t {
			return value(t)
		}
		return placeholder().ReplaceAllStringFunc(t, func(match string) string { return textOf(value(match)) })
	}
	return template
}

// textOf returns a string as it is, None as nothing, and any other value as JSON.
func textOf(v guard.Value) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	}
	data, _ := contracts.Marshal(v) // A guard.Value is JSON by construction.
	return string(data)
}
