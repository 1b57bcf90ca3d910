package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/go-json-experiment/json"
	"golang.org/x/sys/unix"
)

// launcher is the name under which this binary confines itself and becomes another program.
const launcher = "skillwright-sandbox"

// cannotExecute is the status with which shells report a command that they could not start.
const cannotExecute = 126

var systemFiles = []string{
	"/bin", "/sbin", "/lib", "/lib32", "/lib64", "/usr", "/opt", "/etc", "/etc/resolv.conf", "/nix/store", "/snap",
	"/var/cache/fontconfig", "/sys",
	// Landlock itself keeps the memory, environment and open files of outside processes closed.
	"/proc",
}

var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}

// A launch is what the launcher is told.
type launch struct {
	grants
	// ABI is the version of Landlock to use.
	ABI int
}

// The launcher runs from init, so that no program that confines commands can
// lack it, and because init stays on one thread: each restriction binds only
// the thread that asks for it, and exec leaves no other.
func init() {
	if len(os.Args) > 3 && os.Args[0] == launcher {
		fmt.Fprintln(os.Stderr, "sandbox:", become(os.Args[1], os.Args[2], os.Args[3:]))
		os.Exit(cannotExecute)
	}
}

// Available returns why commands cannot be confined on this system, or nil.
func Available() error {
	if abi := landlockABI(); abi < abiTruncate {
		return fmt.Errorf("the sandbox needs Landlock %d (Linux 6.2), and this kernel offers version %d", abiTruncate, abi)
	}
	if auditArch() == 0 {
		return fmt.Errorf("there is no sandbox for Linux on %s", runtime.GOARCH)
	}
	return nil
}

func (g grants) confine(cmd *exec.Cmd) error {
	spec, err := json.Marshal(launch{g, landlockABI()})
	if err != nil {
		return err
	}
	// This path holds even after an upgrade has replaced the binary.
	cmd.Path, cmd.Args = "/proc/self/exe", append([]string{launcher, string(spec), cmd.Path}, cmd.Args...)
	return nil
}

// become confines this thread and executes a program. It returns only if it fails.
func become(spec, program string, argv []string) error {
	var l launch
	if err := json.Unmarshal([]byte(spec), &l); err != nil {
		return err
	}
	if err := dropPrivileges(); err != nil {
		return fmt.Errorf("dropping privileges: %w", err)
	}
	if err := l.restrictFiles(); err != nil {
		return fmt.Errorf("restricting files: %w", err)
	}
	if err := l.restrictCalls(); err != nil {
		return fmt.Errorf("restricting system calls: %w", err)
	}
	return fmt.Errorf("%s: %w", program, unix.Exec(program, argv, os.Environ()))
}

// dropPrivileges leaves root only its power over the modes of files, which
// Landlock bounds, and which a container needs for a work folder that another user owns.
func dropPrivileges() error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	kept := sets[0].Permitted & (1 << unix.CAP_DAC_OVERRIDE)
	sets = [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
	return unix.Capset(&header, &sets[0])
}
