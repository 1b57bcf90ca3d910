// Package jsonfile reads the JSON files that people edit, and words their faults with a line number.
package jsonfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest file accepted, in bytes.
const MaxSize = 64 << 20

// An Error is a fault at a line of a file.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// At puts a file's path before an error, in the form path:line where the line is known.
func At(path string, err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		return fmt.Errorf("%s:%d: %w", path, e.Line, e.Err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// ReadFile is Read on a file, whose path its errors name.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := Read(file)
	if err != nil {
		return nil, At(path, err)
	}
	return data, nil
}

// Read returns the one JSON value in r, as UTF-8 without a byte-order mark.
func Read(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the file is larger than %d MiB", MaxSize>>20)
	}
	return data, Unmarshal(data, new(jsontext.Value))
}

// Unmarshal decodes data into v. A fault in the data is an *Error.
func Unmarshal(data []byte, v any, options ...json.Options) error {
	err := json.Unmarshal(data, v, options...)
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return &Error{LineAt(data, int(e.ByteOffset)), fmt.Errorf("invalid JSON: %w", e.Err)}
	}
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		cause := fmt.Errorf("%s has the wrong type of value", cmp.Or(string(e.JSONPointer), "the file"))
		if errors.Is(e.Err, json.ErrUnknownName) {
			cause = fmt.Errorf("%s is not a known key", e.JSONPointer)
		}
		return &Error{LineAt(data, int(e.ByteOffset)), cause}
	}
	return err
}

// LineAt returns the line, from 1, of a byte offset.
func LineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:min(offset, len(data))], []byte("\n"))
}
