package skill

import (
	"errors"
	"fmt"
	"io/fs"
)

var (
	// ErrNoSkill reports a path that is neither a skill's folder nor a Markdown file.
	ErrNoSkill = errors.New("no skill")
	// ErrNotText reports a Markdown file that holds binary data.
	ErrNotText = errors.New("not text")
	// ErrLimit reports input that is over one of the limits of this package.
	ErrLimit = errors.New("over a limit")
)

// An Error says what is wrong with a file or folder, and where.
type Error struct {
	File string
	// Line is 0 when the error is about the file as a whole.
	Line int
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// fileError blames err on file, under the name by which the user knows it
// rather than the resolved one that the system call was given.
func fileError(file string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Error{File: file, Err: err}
}

func limitError(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Err: fmt.Errorf("%w: %s", ErrLimit, fmt.Sprintf(format, args...))}
}
