package operation

import (
	"path"
	"slices"
	"strings"
)

// Suffixes that set the harmless forms of a command apart from the command itself.
const (
	dryRun  = " (dry run)"
	listing = " (list)"
)

// unwrap strips the programs that only run another one, such as sudo and `uv run`.
func unwrap(argv []string) []string {
	for len(argv) > 1 {
		switch program := path.Base(argv[0]); {
		case wrappers[program] && (program != "command" || !isFlag(argv[1])):
			argv = argv[1:]
		case runners[program+" "+argv[1]] && len(argv) > 2:
			argv = argv[2:]
		default:
			return argv
		}
		for len(argv) > 0 && (isFlag(argv[0]) || strings.Contains(argv[0], "=") || isDuration(argv[0])) {
			if valueFlags[argv[0]] && len(argv) > 1 {
				argv = argv[1:]
			}
			argv = argv[1:]
		}
	}
	return argv
}

// innerScript returns the script of `bash -c SCRIPT`, or of eval.
func innerScript(argv []string) (string, bool) {
	if argv[0] == "eval" {
		return strings.Join(argv[1:], " "), true
	}
	if shells[path.Base(argv[0])] {
		for i, word := range argv[:len(argv)-1] {
			if hasFlag([]string{word}, "-c") {
				return argv[i+1], true
			}
		}
	}
	return "", false
}

// identify names a command by its program and subcommands, or by the script that an interpreter is given.
func identify(argv []string) Op {
	name, words := program(argv)
	for range subcommandDepth(name, words) {
		i := firstOperand(words)
		if i < 0 || !isSubcommand(words[i]) {
			break
		}
		sub := words[i]
		words = slices.Delete(slices.Clone(words), i, i+1)
		name += " " + sub
	}
	name = withoutRun(name)
	switch {
	case slices.Contains(words, "--help") || len(words) == 1 && words[0] == "--version":
		name = "help"
	case slices.ContainsFunc(words, func(w string) bool { return w == "--dry-run" || strings.HasPrefix(w, "--dry-run=") }):
		name += dryRun
	case lists(name, words):
		name += listing
	}
	return Op{Name: name, Words: words}
}

// withoutRun gives one name to a package script that can be started with or without "run".
func withoutRun(name string) string {
	manager, script, ok := strings.Cut(name, " run ")
	if ok && packageManagers[manager] && (manager != "npm" || script == "test" || script == "start") {
		return manager + " " + script
	}
	return name
}

func program(argv []string) (name string, words []string) {
	name, words = strings.TrimSuffix(path.Base(argv[0]), ".exe"), argv[1:]
	if strings.HasPrefix(name, "python") {
		name = "python"
	}
	switch name {
	case "pip3":
		name = "pip"
	case "gradlew", "mvnw":
		name = strings.TrimSuffix(name, "w")
	}
	if !interpreters[name] && !shells[name] {
		return name, words
	}
	if i := slices.Index(words, "-m"); name == "python" && i >= 0 && i+1 < len(words) && i <= 1 {
		return words[i+1], words[i+2:]
	}
	if i := firstOperand(words); i >= 0 && IsScript(words[i]) {
		return path.Base(words[i]), words[i+1:]
	}
	return name, words
}

// subcommandDepth returns how many of a program's operands can be part of its name.
func subcommandDepth(program string, words []string) int {
	i := firstOperand(words)
	switch {
	case i < 0 || utilities[program] || plainPrograms[program] || interpreters[program] || shells[program]:
		return 0
	case groups[program] || groups[program+" "+words[i]]:
		return 2
	case i > 0 && !knownPrograms[program]:
		// What follows an unknown program's flag may be that flag's value.
		return 0
	}
	return 1
}

// lists reports whether a git command that can create things is used only to list them.
func lists(name string, words []string) bool {
	switch name {
	case "git tag", "git branch":
		return !slices.ContainsFunc(words, func(w string) bool { return !isFlag(w) }) ||
			slices.ContainsFunc(words, func(w string) bool { return listFlags[w] })
	case "git config":
		return len(words) == 1 || slices.Contains(words, "--get") || slices.Contains(words, "--list")
	}
	return false
}

func firstOperand(words []string) int {
	for i := 0; i < len(words); i++ {
		switch {
		case valueFlags[words[i]]:
			i++
		case !isFlag(words[i]) && !strings.HasPrefix(words[i], "+"):
			return i
		}
	}
	return -1
}

// IsScript reports whether a path names a script by its extension.
func IsScript(file string) bool {
	return scriptExtensions[path.Ext(file)] && !strings.ContainsAny(file, " \n")
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

func isDuration(word string) bool {
	return word != "" && strings.Trim(word, "0123456789.smh") == "" && word[0] <= '9'
}

func isSubcommand(word string) bool {
	return word != "" && word[0] >= 'a' && word[0] <= 'z' &&
		!strings.ContainsFunc(word, func(r rune) bool { return !isLetter(r) && !isDigit(r) && r != '-' && r != ':' && r != '_' })
}

// hasFlag reports whether the words hold a flag, also within a cluster such as -rf.
func hasFlag(words []string, flag string) bool {
	letter := len(flag) == 2 && flag[1] != '-'
	return slices.ContainsFunc(words, func(w string) bool {
		return w == flag || strings.HasPrefix(w, flag+"=") || letter && isCluster(w) && strings.IndexByte(w, flag[1]) > 0
	})
}

func isCluster(word string) bool {
	return len(word) > 2 && len(word) <= 5 && word[0] == '-' && !strings.ContainsFunc(word[1:], func(r rune) bool { return !isLetter(r) })
}

func isLetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }
func isDigit(r rune) bool  { return r >= '0' && r <= '9' }
