package contracts

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/tidwall/gjson"
)

//go:generate go test -run TestSchemasMatchTypes -update

//go:embed schemas/*.json
var schemaFiles embed.FS

// schemas maps a name to its *jsonschema.Schema. Each is compiled on first use, since most commands need none.
var schemas sync.Map

// Validate checks data against schemas/<name>.json.
func Validate(name string, data []byte) error {
	schema, err := compileSchema(name)
	if err != nil {
		return err
	}
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return fmt.Errorf("not JSON: %w", err)
	}
	err = schema.Validate(value)
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		for len(invalid.Causes) > 0 {
			invalid = invalid.Causes[0]
		}
		return fmt.Errorf("not a valid %s: at %q: %s", name, invalid.InstanceLocation, invalid.Message)
	}
	return err
}

func compileSchema(name string) (*jsonschema.Schema, error) {
	if schema, ok := schemas.Load(name); ok {
		return schema.(*jsonschema.Schema), nil
	}
	text, err := schemaFiles.ReadFile("schemas/" + name + ".json")
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat = true
	url := "skillwright:///" + name
	if err := compiler.AddResource(url, bytes.NewReader(text)); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(url)
	if err != nil {
		return nil, err
	}
	schemas.Store(name, schema)
	return schema, nil
}

// Decode decodes a stored value, and refuses one that is not of the given format.
func Decode[T any](data []byte, format string) (*T, error) {
	if got := gjson.GetBytes(data, "format").Str; got != format {
		return nil, fmt.Errorf("the format is %q, and this release of Skillwright reads %q", got, format)
	}
	value := new(T)
	if err := json.Unmarshal(data, value); err != nil {
		return nil, fmt.Errorf("not a valid %s: %w", format, err)
	}
	return value, nil
}
