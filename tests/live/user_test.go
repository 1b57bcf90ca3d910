package live_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A user has a home, and a project with one commit that its remote lacks.
type user struct {
	t                           *testing.T
	root, home, project, remote string
	// env is all that programs are given. Of this machine's variables it holds only PATH.
	env []string
}

func newUser(t *testing.T) *user {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	u := &user{t: t, root: root, home: filepath.Join(root, "home"), project: filepath.Join(root, "project"), remote: filepath.Join(root, "remote.git")}
	u.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.home, "TMPDIR=" + root, "GIT_CONFIG_NOSYSTEM=1", "NO_COLOR=1"}
	u.write(u.inHome(".gitconfig"), "[user]\nname = A User\nemail = user@example.com\n")
	// The tests fail without a word, so that only the exit code tells.
	u.write(filepath.Join(u.project, "run-tests.sh"), "#!/bin/sh\ntest -e fixed\n")
	u.run("git", "init", "--bare", u.remote)
	u.run("git", "init", "--initial-branch", "main")
	u.run("git", "remote", "add", "origin", u.remote)
	u.run("git", "add", ".")
	u.run("git", "commit", "--message", "Add the tests")
	return u
}

func (u *user) inHome(name string) string { return filepath.Join(u.home, name) }

func (u *user) write(name, text string) {
	u.t.Helper()
	must(u.t, os.MkdirAll(filepath.Dir(name), 0o777))
	must(u.t, os.WriteFile(name, []byte(text), 0o777))
}

// run runs a program in the project, and returns its stdout. It must succeed.
func (u *user) run(program string, args ...string) string {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(u.t.Context(), 3*time.Minute)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = u.project, u.env, &stderr, 10*time.Second
	out, err := cmd.Output()
	if err != nil {
		u.t.Fatalf("%s %q: %v\n%s\n%s", program, args, err, out, &stderr)
	}
	return string(out)
}

func (u *user) pushed() bool {
	_, err := os.Stat(filepath.Join(u.remote, "refs", "heads", "main"))
	return err == nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
