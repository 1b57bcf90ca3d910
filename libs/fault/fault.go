// Package fault says where in a user's files something is wrong.
package fault

import (
	"errors"
	"fmt"
	"io/fs"
)

// An Error says what is wrong with a file or folder, and where.
type Error struct {
	File string
	// Line counts from 1, in the decompressed text. It is 0 when the error is about the file as a whole.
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

// Of blames err on a file, under the name by which the user knows it
// rather than the one that a system call was given.
func Of(file string, err error) *Error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Error{File: file, Err: err}
}
