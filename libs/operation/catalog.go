package operation

import (
	"maps"
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// A Catalog is what is known of a skill's operations before any trace is read.
type Catalog struct {
	tools   map[string]*contracts.Tool
	effects map[string]contracts.Effect
}

// NewCatalog returns the catalog of some declared tools, and of the effects that the skill's author has stated.
func NewCatalog(tools []contracts.Tool, effects map[string]contracts.Effect) *Catalog {
	c := &Catalog{tools: map[string]*contracts.Tool{}, effects: map[string]contracts.Effect{}}
	for i := range tools {
		// A client's own shell, editor and to-do list are the same for every skill.
		if name := OfTool(tools[i].Name); name != Shell && name != Bookkeeping && c.tools[name] == nil {
			c.tools[name] = &tools[i]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(effects)) {
		c.effects[OfTool(name)] = effects[name]
	}
	return c
}

// Declared returns the operations of the declared tools, sorted.
func (c *Catalog) Declared() []string { return slices.Sorted(maps.Keys(c.tools)) }

// Tool returns the declaration behind an operation, or nil.
func (c *Catalog) Tool(name string) *contracts.Tool { return c.tools[name] }

// IsFree reports whether an operation is free, and nobody has said that it matters to this skill.
func (c *Catalog) IsFree(name string) bool {
	return IsFree(name) && c.tools[name] == nil && c.effects[name] == ""
}

// Classify decides an operation's effect. What the author has stated comes first.
func (c *Catalog) Classify(op Op) contracts.Operation {
	if effect, ok := c.effects[op.Name]; ok {
		return contracts.Operation{Name: op.Name, Effect: effect, Reason: "skillwright.yaml says so"}
	}
	return Classify(op, c.tools[op.Name])
}
