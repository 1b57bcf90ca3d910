// Package sandbox confines the commands that a run executes, and ends them with it.
//
// Everything is denied but what a [Policy] names, the system's own files and
// the installed toolchains. A confined command has a home and a temporary
// folder of its own, and an environment made from an allow-list.
//
// On Linux the command is started through this very binary, which restricts
// itself with Landlock and seccomp and then becomes the command. Importing the
// package is all that this takes. On macOS it is started through sandbox-exec.
package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
)

// A Policy says what commands may reach. Its paths are absolute, and hold no symbolic links.
type Policy struct {
	Writable, Readable []string
	// Private folders are never opened as a whole, though a folder within one may be. The home folder is always private.
	Private []string
	Network bool
}

// A Sandbox confines commands to a policy. It is safe for concurrent use.
type Sandbox struct {
	// Temp is the commands' home and temporary folder.
	Temp   string
	grants grants
	env    []string
}

// grants is all that a command may reach, as the system is told it.
type grants struct {
	Writable, Readable []string
	Network            bool
}

// New returns a sandbox, or an error if this system cannot enforce the policy.
func New(p Policy) (*Sandbox, error) {
	if err := Available(); err != nil {
		return nil, err
	}
	private := slices.Clone(p.Private)
	home, err := os.UserHomeDir()
	if err == nil {
		home = Resolve(home)
		private = append(private, home)
	}
	for _, dir := range slices.Concat(p.Writable, p.Readable) {
		if i := slices.IndexFunc(private, within(dir)); i >= 0 {
			return nil, fmt.Errorf("opening %s would expose %s, which may hold keys", dir, private[i])
		}
	}
	temp, err := os.MkdirTemp("", "skillwright-")
	if err != nil {
		return nil, err
	}
	s := &Sandbox{Temp: Resolve(temp)}
	installed, settings := toolchains(home)
	s.grants = grants{
		Writable: slices.Concat(p.Writable, []string{s.Temp}),
		Readable: slices.Concat(p.Readable, without(private, slices.Concat(systemFiles, installed))),
		Network:  p.Network,
	}
	s.env = slices.Concat(Environ(p.Network), settings, []string{"HOME=" + s.Temp, "TMPDIR=" + s.Temp})
	if err := lendGitIdentity(s.Temp); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Confine makes a command that has not started run in the sandbox. Its Env is added to the sandbox's own.
func (s *Sandbox) Confine(cmd *exec.Cmd) error {
	cmd.Env = slices.Concat(s.env, cmd.Env)
	return s.grants.confine(cmd)
}

// Close removes the temporary folder.
func (s *Sandbox) Close() error { return os.RemoveAll(s.Temp) }
