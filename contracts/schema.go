package contracts

import (
	"cmp"
	"embed"
	"fmt"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"
)

//go:generate go test -run TestSchemasMatchTypes -update

//go:embed schemas/*.json
var schemaFiles embed.FS

// schemas maps a name to its Schema. Each is compiled on first use, since most commands need none.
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
	if name == TopicTraceRecorded.Schema() {
		thinEvents(value)
	}
	if err := schema.Check(value); err != nil {
		return fmt.Errorf("not a valid %s: %w", name, err)
	}
	return nil
}

// A Schema is a JSON Schema, ready to check values.
type Schema struct{ resolved *jsonschema.Resolved }

// ParseSchema loads nothing that a schema refers to: some come from skills and tools, which must not make us read files.
func ParseSchema(text []byte) (Schema, error) {
	var parsed jsonschema.Schema
	if err := parsed.UnmarshalJSON(text); err != nil {
		return Schema{}, err
	}
	resolved, err := parsed.Resolve(nil)
	return Schema{resolved}, err
}

// Check returns a fault of a decoded value, worded by the members that lead to it and not by the parts of the schema.
func (s Schema) Check(value any) error {
	err := s.resolved.Validate(value)
	if err == nil {
		return nil
	}
	path, message := "", err.Error()
	for strings.HasPrefix(message, "validating ") {
		var place string
		place, message, _ = strings.Cut(message, ": ")
		if parts := strings.Split(place, "/"); len(parts) > 2 && parts[len(parts)-2] == "properties" {
			path += "/" + parts[len(parts)-1]
		}
	}
	if strings.HasPrefix(message, "oneOf: ") {
		message = "it must have exactly one of the forms that its schema gives"
	}
	return fmt.Errorf("at %s: %s", cmp.Or(path, "/"), message)
}

func compileSchema(name string) (Schema, error) {
	if schema, ok := schemas.Load(name); ok {
		return schema.(Schema), nil
	}
	text, err := schemaFiles.ReadFile("schemas/" + name + ".json")
	if err != nil {
		return Schema{}, err
	}
	schema, err := ParseSchema(text)
	if err == nil {
		schemas.Store(name, schema)
	}
	return schema, err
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
