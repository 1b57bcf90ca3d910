// Package live_test runs real clients, with the hook installed, against a scripted model on loopback.
package live_test

import (
	"testing"

	"github.com/skillwright/skillwright/tests/internal/command"
)

// binary is the skillwright command, built for these tests.
var binary string

func TestMain(m *testing.M) { command.Main(m, &binary) }
