package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/natefinch/atomic"

	"github.com/skillwright/skillwright/libs/redact"
)

// An Action is what a change does to its file.
type Action string

// The actions.
const (
	Keep   Action = "keep"
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete" // the file held nothing but the hook
)

// A Change is an edit of a file that has not been made yet.
type Change struct {
	File
	Action        Action
	before, after string
}

// Diff returns the change as a unified diff. Settings often hold keys, so secrets are redacted.
func (c Change) Diff() string {
	return redact.Text(udiff.Unified(c.Path, c.Path, c.before, c.after))
}

// Apply makes the change at once: a client that reads meanwhile finds the old
// file or the new. The file keeps its mode, and a link to it stays a link.
func (c Change) Apply() error {
	switch c.Action {
	case Keep:
		return nil
	case Delete:
		return os.Remove(c.Path)
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o777); err != nil {
		return err
	}
	target := c.Path
	if isLink(target) {
		var err error
		if target, err = filepath.EvalSymlinks(target); err != nil {
			return fmt.Errorf("%s is a broken link: %w", c.Path, err)
		}
	}
	return atomic.WriteFile(target, strings.NewReader(c.after))
}
