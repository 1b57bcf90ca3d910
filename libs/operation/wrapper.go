package operation

import (
	"path"
	"strings"
)

// unwrap strips the programs that only run another one, such as sudo and `uv run`.
func unwrap(argv []string) []string {
	for len(argv) > 1 {
		inner := wrapped(argv)
		if len(inner) == 0 {
			break
		}
		argv = inner
	}
	return argv
}

// wrapped returns the command that argv runs, or nil if it is no wrapper.
func wrapped(argv []string) []string {
	program := path.Base(argv[0])
	switch {
	case program == "command" && isFlag(argv[1]):
		return nil
	case wrappers[program]:
		return afterOptions(argv[1:])
	case packageManagers[program] && plainPrograms[argv[1]] && checks[argv[1]]:
		// As in `yarn jest`.
		return argv[1:]
	case program == "docker" && argv[1] == "compose":
		return inContainer(argv[2:])
	case program == "docker" || program == "docker-compose" || program == "podman":
		return inContainer(argv[1:])
	case (argv[1] == "run" || argv[1] == "exec" || argv[1] == "dlx") && runners[program+" "+argv[1]]:
		return afterOptions(argv[2:])
	}
	return nil
}

// afterOptions skips a wrapper's own flags, settings and time limit.
func afterOptions(words []string) []string {
	for len(words) > 0 && (isFlag(words[0]) || strings.Contains(words[0], "=") || isDuration(words[0])) {
		if takesValue(words[0]) && len(words) > 1 {
			words = words[1:]
		}
		words = words[1:]
	}
	return words
}

// inContainer returns the command of `run IMAGE COMMAND` or `exec CONTAINER COMMAND` if
// it runs tests, which count wherever they run. Any other is the container's own business.
func inContainer(words []string) []string {
	if len(words) == 0 || words[0] != "run" && words[0] != "exec" {
		return nil
	}
	for i := 2; i < min(len(words), maxContainerWords); i++ {
		op := identify(programOf(words[i:]))
		if op.Shell = true; !isFlag(words[i-1]) && IsKnown(op.Name) && RunsTests(op) {
			return words[i:]
		}
	}
	return nil
}

// maxContainerWords is how far into a container's command line its command is looked for.
const maxContainerWords = 32

// innerScript returns the script of `bash -c SCRIPT`, or of eval.
func innerScript(argv []string) (string, bool) {
	if argv[0] == "eval" {
		return strings.Join(argv[1:], " "), true
	}
	if shells[path.Base(argv[0])] {
		for i := 1; i < len(argv)-1 && !IsScript(argv[i]); i++ {
			if hasFlag(argv[i:i+1], "-c") {
				return argv[i+1], true
			}
		}
	}
	return "", false
}
