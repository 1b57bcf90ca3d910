package operation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/jsonfile"
)

// ReadTools reads declarations of tools in the format of OpenAI, Anthropic or
// MCP: an array, or an object that holds one under "tools".
func ReadTools(path string) ([]contracts.Tool, error) {
	data, err := jsonfile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	tools, err := decodeTools(gjson.ParseBytes(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return tools, nil
}

func decodeTools(root gjson.Result) ([]contracts.Tool, error) {
	list := firstOf(root, "tools", "result.tools", "@this")
	if !list.IsArray() {
		return nil, errors.New(`expected an array of tools, or an object with one under "tools"`)
	}
	var tools []contracts.Tool
	for i, entry := range list.Array() {
		tool := decodeTool(firstOf(entry, "function", "@this"))
		if tool.Name == "" {
			return nil, fmt.Errorf("tool %d has no name", i+1)
		}
		tools = append(tools, tool)
	}
	slices.SortFunc(tools, func(a, b contracts.Tool) int { return cmp.Compare(a.Name, b.Name) })
	for i := 1; i < len(tools); i++ {
		if tools[i].Name == tools[i-1].Name {
			return nil, fmt.Errorf("the tool %q is declared twice", tools[i].Name)
		}
	}
	return tools, nil
}

func decodeTool(entry gjson.Result) contracts.Tool {
	tool := contracts.Tool{Name: entry.Get("name").Str, Description: entry.Get("description").Str}
	switch readOnly := entry.Get("annotations.readOnlyHint"); {
	case readOnly.Type == gjson.True:
		tool.Hint = contracts.EffectRead
	case readOnly.Type == gjson.False, entry.Get("annotations.destructiveHint").Bool():
		tool.Hint = contracts.EffectWrite
	}
	schema := firstOf(entry, "parameters", "input_schema", "inputSchema")
	required := schema.Get("required").Array()
	for name, property := range schema.Get("properties").ForEach {
		param := contracts.Param{
			Name:        name.Str,
			Type:        contracts.TypeAny,
			Description: property.Get("description").Str,
			Required:    slices.ContainsFunc(required, func(r gjson.Result) bool { return r.Str == name.Str }),
		}
		if t := contracts.Type(property.Get("type").Str); t.Valid() {
			param.Type = t
		}
		if param.Type == contracts.TypeString {
			for _, option := range property.Get("enum").ForEach {
				param.Enum = append(param.Enum, option.String())
			}
		}
		tool.Params = append(tool.Params, param)
	}
	slices.SortFunc(tool.Params, func(a, b contracts.Param) int { return cmp.Compare(a.Name, b.Name) })
	return tool
}

func firstOf(object gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if v := object.Get(path); v.Exists() {
			return v
		}
	}
	return gjson.Result{}
}
