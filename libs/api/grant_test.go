package api

import (
	"reflect"
	"slices"
	"testing"

	"github.com/skillwright/skillwright/contracts"
)

func TestEveryRightIsChecked(t *testing.T) {
	grant := Grant{Pool: "p", Model: "m", Workdir: "/w", NoLocalTools: true, Readable: []string{"/r"}, Servers: []contracts.MCPServer{{Name: "s", Command: "c"}}, Limits: contracts.DefaultLimits()}
	own, err := grant.spec(wantedLimits{Steps: 5})
	if err != nil || own.Limits.Steps != 5 || own.Limits.Tokens != grant.Limits.Tokens {
		t.Fatalf("a lower limit gives %+v, %v", own, err)
	}

	more := map[string][]func(*contracts.RunSpec){
		"Pool":         {func(s *contracts.RunSpec) { s.Pool = "other" }, func(s *contracts.RunSpec) { s.Pool = "" }},
		"Model":        {func(s *contracts.RunSpec) { s.Model = "other" }},
		"Workdir":      {func(s *contracts.RunSpec) { s.Workdir = "/" }},
		"NoLocalTools": {func(s *contracts.RunSpec) { s.NoLocalTools = false }},
		"NoSandbox":    {func(s *contracts.RunSpec) { s.NoSandbox = true }},
		"Network":      {func(s *contracts.RunSpec) { s.Network = true }},
		"Readable":     {func(s *contracts.RunSpec) { s.Readable = []string{"/r", "/"} }},
		"Servers":      {func(s *contracts.RunSpec) { s.Servers = []contracts.MCPServer{{Name: "s", Command: "other"}} }},
		"Limits": {
			func(s *contracts.RunSpec) { s.Limits.Steps = grant.Limits.Steps + 1 },
			func(s *contracts.RunSpec) { s.Limits.Millis++ },
			func(s *contracts.RunSpec) { s.Limits.Tokens++ },
		},
	}
	noRights := []string{"Machine", "Source", "Skill", "Version", "Inputs", "Selection"}
	for field := range reflect.TypeFor[contracts.RunSpec]().Fields() {
		if more[field.Name] == nil && !slices.Contains(noRights, field.Name) {
			t.Errorf("is RunSpec.%s a right? If so, RunSpec.Excess must check it", field.Name)
		}
		for i, raise := range more[field.Name] {
			spec := *own
			if raise(&spec); grant.admit(&spec) == nil {
				t.Errorf("%s, case %d, is admitted", field.Name, i)
			}
		}
	}
}
