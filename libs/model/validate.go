package model

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/skillwright/skillwright/contracts"
)

// compileSchema has no loader: schemas come from skills and tools, which must not make us read files.
func compileSchema(schema jsontext.Value) (*jsonschema.Resolved, error) {
	var parsed jsonschema.Schema
	if err := parsed.UnmarshalJSON(schema); err != nil {
		return nil, err
	}
	return parsed.Resolve(nil)
}

func validate(schema *jsonschema.Resolved, value jsontext.Value) error {
	var decoded any
	if err := json.Unmarshal(value, &decoded); err != nil {
		return err
	}
	if err := schema.Validate(decoded); err != nil {
		return errors.New(contracts.Violation(err))
	}
	return nil
}
