package model

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v5"
)

const maxViolations = 8

func compileSchema(schema jsontext.Value) (*jsonschema.Schema, error) {
	const name = "skillwright:///reply"
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat = true
	// Schemas come from skills and tools, which must not make us read files.
	compiler.LoadURL = func(url string) (io.ReadCloser, error) {
		return nil, fmt.Errorf("%s is outside the schema", url)
	}
	if err := compiler.AddResource(name, bytes.NewReader(schema)); err != nil {
		return nil, err
	}
	return compiler.Compile(name)
}

// validate lists what is wrong with value. The list is sorted because it becomes part of a prompt.
func validate(schema *jsonschema.Schema, value jsontext.Value) error {
	var decoded any
	if err := json.Unmarshal(value, &decoded); err != nil {
		return err
	}
	err := schema.Validate(decoded)
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	all := slices.Compact(slices.Sorted(slices.Values(violations(invalid))))
	return errors.New(strings.Join(all[:min(len(all), maxViolations)], "; "))
}

func violations(err *jsonschema.ValidationError) []string {
	if len(err.Causes) == 0 {
		message := err.Message
		if strings.HasSuffix(err.KeywordLocation, "/additionalProperties") {
			// The library names them in the order of a map.
			message = "it has properties that the schema does not list"
		}
		return []string{fmt.Sprintf("at /%s: %s", strings.TrimPrefix(err.InstanceLocation, "/"), message)}
	}
	var all []string
	for _, cause := range err.Causes {
		all = append(all, violations(cause)...)
	}
	return all
}
