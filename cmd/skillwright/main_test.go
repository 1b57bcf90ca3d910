package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"skillwright": main})
}

// TestScripts runs the scenarios in testdata. In them, `exits N COMMAND...` runs a command that must end with that code.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("SKILLWRIGHT_HOME", filepath.Join(env.WorkDir, "state"))
			env.Setenv("EXAMPLES", filepath.Join(root, "examples"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Check(err)
		}
		got = exit.ExitCode()
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

// TestShownOutput runs the commands that pages show with their output, in which … stands for anything.
func TestShownOutput(t *testing.T) {
	for _, page := range []string{"README.md", "docs/evolving.md"} {
		t.Run(page, func(t *testing.T) { runShown(t, filepath.Join("../..", page)) })
	}
}

func runShown(t *testing.T, page string) {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	shown := regexp.MustCompile("(?m)^\\$ (?:go run \\./cmd/)?skillwright (.*)\n((?:[^$`\n].*\n|\n)*)").FindAllStringSubmatch(string(text), -1)
	if len(shown) == 0 {
		t.Fatal("the page shows no command")
	}
	for _, example := range shown {
		cmd := exec.CommandContext(t.Context(), "skillwright", strings.Fields(example[1])...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "SKILLWRIGHT_HOME="+filepath.Join(dir, "state"), "SKILLWRIGHT_NATS_URL=")
		out, _ := cmd.CombinedOutput() // Findings end a command with 1, and the output tells the rest.
		want := strings.NewReplacer("…\n", "(?s:.*)", "…", ".*").Replace(regexp.QuoteMeta(example[2]))
		if !regexp.MustCompile("^" + want + "$").Match(out) {
			t.Errorf("skillwright %s printed\n%s\nbut the page shows\n%s", example[1], out, example[2])
		}
	}
}
