package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

const sandboxExec = "/usr/bin/sandbox-exec"

var systemFiles = []string{
	"/bin", "/sbin", "/usr", "/opt", "/etc", "/nix/store", "/Applications", "/Library", "/var/db/timezone", "/var/select",
	// The rest of /System holds the volume with every user's files.
	"/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot",
}

const baseProfile = `(version 1)
(deny default)
(allow process-exec process-fork file-read-metadata ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/" "/dev/random" "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null" "/dev/zero") (subpath "/dev/fd"))
`

const networkProfile = `(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.trustd.agent" "com.apple.SystemConfiguration.configd" "com.apple.SystemConfiguration.DNSConfiguration"))
`

// Available returns why commands cannot be confined on this system, or nil.
func Available() error {
	if _, err := os.Stat(sandboxExec); err != nil {
		return fmt.Errorf("the sandbox needs sandbox-exec: %w", err)
	}
	return nil
}

// confine passes each path as a parameter, so that none can become part of the profile's syntax.
func (g grants) confine(cmd *exec.Cmd) error {
	var profile strings.Builder
	profile.WriteString(baseProfile)
	if g.Network {
		profile.WriteString(networkProfile)
	}
	args := []string{sandboxExec}
	for i, path := range slices.Concat(g.Writable, g.Readable) {
		access := "file-read* file-map-executable"
		if i < len(g.Writable) {
			access += " file-write*"
		}
		fmt.Fprintf(&profile, "(allow %s (subpath (param \"P%d\")))\n", access, i)
		args = append(args, fmt.Sprintf("-DP%d=%s", i, path))
	}
	cmd.Path, cmd.Args = sandboxExec, slices.Concat(args, []string{"-p", profile.String(), "--", cmd.Path}, cmd.Args[1:])
	return nil
}
