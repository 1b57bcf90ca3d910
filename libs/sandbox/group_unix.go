//go:build unix

package sandbox

import (
	"os/exec"
	"sync"
	"syscall"
)

// watch kills its process group once its input ends, which the kernel sees to however this process dies.
const watch = `trap '' HUP INT TERM; read _; kill -s KILL 0`

// Start starts a command in a process group of its own, which dies with this
// process. The caller must call kill, which ends the group, and may do so more than once.
func Start(cmd *exec.Cmd) (kill func(), err error) {
	// The watcher leads the group, so the group's id is not reused before the watcher is reaped.
	watcher := exec.Command("/bin/sh", "-c", watch)
	watcher.Env, watcher.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	if _, err := watcher.StdinPipe(); err != nil {
		return nil, err
	}
	if err := watcher.Start(); err != nil {
		return nil, err
	}
	group := watcher.Process.Pid
	kill = sync.OnceFunc(func() {
		_ = syscall.Kill(-group, syscall.SIGKILL) // It fails only if all are dead.
		_ = watcher.Wait()                        // It reports the signal.
	})
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}
