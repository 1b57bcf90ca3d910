// Package command builds the skillwright command for the tests that run it.
package command

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Main builds the command as it is released, stores its path in binary, and runs the tests.
func Main(m *testing.M, binary *string) {
	// A client or a shell that took this name for anything but text would not find the command.
	dir, err := os.MkdirTemp("", "it's $HOME ")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	if *binary = filepath.Join(dir, "skillwright"); runtime.GOOS == "windows" {
		*binary += ".exe"
	}
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", *binary, "github.com/skillwright/skillwright/cmd/skillwright")
	if out, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building the command: %v\n%s", err, out))
	}
	m.Run()
}
