package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/sourcegraph/conc/iter"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/cache"
	"github.com/skillwright/skillwright/libs/operation"
)

// maxFound is the most skills in one answer.
const maxFound = 20

// A catalog is the skills that a server offers. It reads them anew each time, so a new version counts at once.
type catalog struct {
	home    string
	given   []string
	openRef func(string) (*Target, error)
	cache   cache.Cache
}

type entry struct {
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Inputs      []input `json:"inputs"`

	ref string
}

type input struct {
	Name        string         `json:"name"`
	Type        contracts.Type `json:"type"`
	Description string         `json:"description,omitempty"`
	Optional    bool           `json:"optional,omitempty"`
}

func inputsOf(m *contracts.Machine) []input {
	inputs := []input{}
	for _, v := range m.Variables {
		if v.Input != "" {
			inputs = append(inputs, input{v.Input, v.Type, v.Description, v.Optional})
		}
	}
	return inputs
}

// list returns the skills by name, without descriptions or inputs. Stored skills that share a name go by their keys.
func (c *catalog) list() ([]entry, error) {
	var entries []entry
	named := func(name string) bool {
		return slices.ContainsFunc(entries, func(e entry) bool { return e.Name == name })
	}
	for _, ref := range c.given {
		b, err := build.Open(c.home, ref)
		if err != nil {
			return nil, err
		}
		if named(b.Machine.Name) {
			return nil, fmt.Errorf("two of the given builds are named %s", b.Machine.Name)
		}
		entries = append(entries, entry{Name: b.Machine.Name, ref: ref})
	}
	stored, err := build.List(c.home)
	if err != nil {
		return nil, err
	}
	for _, s := range stored {
		if named(s.Name) {
			continue
		}
		name := s.Name
		if slices.ContainsFunc(stored, func(other build.Stored) bool { return other.Name == s.Name && other.Origin != s.Origin }) {
			name = string(s.Key())
		}
		entries = append(entries, entry{Name: name, ref: s.Dir})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.Name, b.Name) })
	return entries, nil
}

// described is list with every description, for which it must read each machine.
func (c *catalog) described() ([]entry, error) {
	entries, err := c.list()
	iter.ForEach(entries, func(e *entry) {
		if b, err := build.Open(c.home, e.ref); err == nil {
			e.Description, e.Inputs = b.Machine.Description, inputsOf(b.Machine)
		}
	})
	// One damaged skill must not take the others away.
	return slices.DeleteFunc(entries, func(e entry) bool { return e.Inputs == nil }), err
}

func (c *catalog) open(name string) (*Target, error) {
	entries, err := c.list()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(entries, func(e entry) bool { return e.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("there is no skill %q: find_skills lists them", name)
	}
	return c.openRef(entries[i].ref)
}

type query struct {
	Query string `json:"query,omitempty" jsonschema:"A few words about the task. Leave it out to list all."`
}

type found struct {
	Skills []entry `json:"skills"`
	More   int     `json:"more,omitempty" jsonschema:"How many further skills fit. A narrower query shows them."`
}

// find ranks skills by the words of a query that their names and descriptions hold. A word counts for more, the fewer have it.
func (c *catalog) find(_ context.Context, _ *mcp.CallToolRequest, q query) (*mcp.CallToolResult, *found, error) {
	entries, err := c.described()
	if err != nil {
		return nil, nil, err
	}
	words, scores := operation.Words(q.Query), make(map[string]float64)
	for _, word := range words {
		having := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
			return !strings.Contains(strings.ToLower(e.Name+" "+e.Description), word)
		})
		for _, e := range having {
			scores[e.Name] += 1 / float64(len(having))
		}
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return len(words) > 0 && scores[e.Name] == 0 })
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(scores[b.Name], scores[a.Name]) })
	shown := min(len(entries), maxFound)
	return nil, &found{append([]entry{}, entries[:shown]...), len(entries) - shown}, nil
}
