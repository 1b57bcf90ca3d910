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

// schemas maps a name to its *jsonschema.Resolved. Each is compiled on first use, since most commands need none.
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
	if err := schema.Validate(value); err != nil {
		return fmt.Errorf("not a valid %s: %s", name, Violation(err))
	}
	return nil
}

// Violation words an error of validation by the members that lead to the fault, and not by the parts of the schema.
func Violation(err error) string {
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
	return fmt.Sprintf("at %s: %s", cmp.Or(path, "/"), message)
}

func compileSchema(name string) (*jsonschema.Resolved, error) {
	if schema, ok := schemas.Load(name); ok {
		return schema.(*jsonschema.Resolved), nil
	}
	text, err := schemaFiles.ReadFile("schemas/" + name + ".json")
	if err != nil {
		return nil, err
	}
	var parsed jsonschema.Schema
	if err := parsed.UnmarshalJSON(text); err != nil {
		return nil, err
	}
	schema, err := parsed.Resolve(nil)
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
