package trace

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
)

var (
	errEmpty         = errors.New("the file is empty")
	errNoTraces      = errors.New("no traces found")
	errUnknownFormat = errors.New("unknown format")
	errNotJSON       = errors.New("unknown format: traces are JSON or JSON Lines, and this is neither")
	errCutShort      = errors.New("the record is cut short; is the file still being written?")
	errOpenList      = errors.New("the file is cut short: it ends inside a list")
)

// misfit words a failure to unmarshal in the terms of the file instead of Go's. It happened in the member that some names lead to.
func misfit(path []string, err error) error {
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok || semantic.GoType == nil {
		return err
	}
	field := strings.ReplaceAll(strings.TrimPrefix(strings.Join(path, "/")+string(semantic.JSONPointer), "/"), "/", ".")
	if field == "" {
		field = "the record"
	}
	switch kind := semantic.GoType.Kind(); {
	case reflect.PointerTo(semantic.GoType).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return fmt.Errorf("%s: %w", field, semantic.Err)
	case kind == reflect.String:
		return fmt.Errorf("%s must be a string", field)
	case kind == reflect.Bool:
		return fmt.Errorf("%s must be true or false", field)
	case kind == reflect.Slice:
		return fmt.Errorf("%s must be a list", field)
	case kind == reflect.Struct, kind == reflect.Map:
		return fmt.Errorf("%s must be an object", field)
	default:
		return fmt.Errorf("%s must be a whole number", field)
	}
}
