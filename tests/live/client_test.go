package live_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// A client is a real agent, and the way to run it against a scripted model.
type client struct {
	name, program string
	protocol      protocol
	// These paths are below the user's home.
	skills, settings, transcripts string
	// initial is what the settings hold before the hook is installed.
	initial string
	// typed is the prompt by which a user starts the skill.
	typed string
	// start is the move by which a model starts the skill in that file.
	start func(file string) move
	shell func(command string) move
	// prepare points the client at the model, turns its other traffic off, and returns its arguments.
	prepare func(u *user, url, prompt string) []string
}

// A session is a user who has the skill installed in a client.
type session struct {
	*user
	client
	skill string // the path of SKILL.md
}

// onEachClient runs a test with each client that is installed.
func onEachClient(t *testing.T, test func(session)) {
	t.Helper()
	for _, c := range []client{claudeCode(), codex(), gemini()} {
		t.Run(c.name, func(t *testing.T) { test(newSession(t, c)) })
	}
}

// newSession skips the test if the client is not installed.
func newSession(t *testing.T, c client) session {
	t.Helper()
	if _, err := exec.LookPath(c.program); err != nil {
		t.Skipf("%s is not on PATH: tests/live/install.sh installs it", c.program)
	}
	u := newUser(t)
	folder := filepath.Join(u.inHome(c.skills), "ship")
	must(t, os.CopyFS(folder, os.DirFS("testdata/ship")))
	if c.initial != "" {
		u.write(u.inHome(c.settings), c.initial)
	}
	return session{u, c, filepath.Join(folder, "SKILL.md")}
}

// install runs the two commands that take a skill from installed to followed.
func (s session) install(flags ...string) {
	s.t.Helper()
	s.run(binary, "build", filepath.Dir(s.skill), "-o", filepath.Join(s.root, "build"))
	s.run(binary, append([]string{"hook", "install", "--client", s.name}, flags...)...)
}

// play gives the client a prompt, and returns the turns. The client must ask for each move, and for no more.
func (s session) play(prompt string, script ...move) []turn {
	s.t.Helper()
	m := newModel(s.t, s.protocol, script, s.pushed)
	s.env = append(s.env, "HTTP_PROXY="+m.URL, "HTTPS_PROXY="+m.URL, "NO_PROXY=127.0.0.1")
	s.run(s.program, s.prepare(s.user, m.URL, prompt)...)
	turns := m.played()
	if len(turns) != len(script) {
		s.t.Fatalf("the client asked for %d moves, want %d", len(turns), len(script))
	}
	return turns
}
