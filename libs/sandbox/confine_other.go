//go:build !linux && !darwin

package sandbox

import (
	"errors"
	"os/exec"
	"runtime"
)

var systemFiles []string

// Available returns why commands cannot be confined on this system.
func Available() error { return errors.New("there is no sandbox for " + runtime.GOOS) }

func (grants) confine(*exec.Cmd) error { return Available() }
