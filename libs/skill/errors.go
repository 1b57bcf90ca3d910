package skill

import (
	"errors"
	"fmt"

	"github.com/skillwright/skillwright/libs/fault"
)

var (
	// ErrNoSkill reports a path that is neither a skill's folder nor a Markdown file.
	ErrNoSkill = errors.New("no skill")
	// ErrNotText reports a Markdown file that holds binary data.
	ErrNotText = errors.New("not text")
	// ErrLimit reports input that is over one of the limits of this package.
	ErrLimit = errors.New("over a limit")
)

func limitError(file string, line int, format string, args ...any) error {
	return &fault.Error{File: file, Line: line, Err: fmt.Errorf("%w: %s", ErrLimit, fmt.Sprintf(format, args...))}
}
