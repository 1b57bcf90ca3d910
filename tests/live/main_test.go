// Package live_test runs real clients, with the hook installed, against a scripted model on loopback.
package live_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// binary is the skillwright command, built for these tests.
var binary string

func TestMain(m *testing.M) {
	// A client or a shell that took this name for anything but text would not find the hook.
	dir, err := os.MkdirTemp("", "it's $HOME ")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "skillwright")
	if out, err := exec.Command("go", "build", "-o", binary, "github.com/skillwright/skillwright/cmd/skillwright").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building the command: %v\n%s", err, out))
	}
	m.Run()
}
