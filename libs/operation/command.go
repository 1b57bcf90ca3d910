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

// programOf names the program of a command, or the script or module that an interpreter is given.
func programOf(argv []string) (name string, words []string) {
	name, words = nameOf(argv[0]), argv[1:]
	if !interpreters[name] && !shells[name] {
		return name, words
	}
	i := firstOperand(words)
	switch {
	case i < 0:
	case name == "python" && i > 0 && words[i-1] == "-m":
		return words[i], words[i+1:]
	case IsScript(words[i]), shells[name] && strings.Contains(words[i], "/"):
		return nameOf(words[i]), words[i+1:]
	}
	return name, words
}

// nameOf returns the one name of a program that has several paths, versions or launchers.
func nameOf(file string) string {
	name := strings.TrimSuffix(path.Base(file), ".exe")
	if at := strings.IndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	switch name {
	case "py":
		return "python"
	case "pip3":
		return "pip"
	case "py.test":
		return "pytest"
	case "gradlew", "mvnw":
		return strings.TrimSuffix(name, "w")
	case "test":
		// A project's own scripts/test is not the shell's test.
		if file != name && !path.IsAbs(file) || strings.Contains(file, "script") {
			return "./test"
		}
	}
	if version, ok := strings.CutPrefix(name, "python"); ok && strings.Trim(version, "0123456789.") == "" {
		return "python"
	}
	return name
}

// goalsOf returns the goals that a build tool is given, each of which is an operation.
func goalsOf(program string, words []string) []string {
	if !buildTools[program] {
		return nil
	}
	var goals []string
	for i := firstOperand(words); i >= 0 && len(goals) < maxGoals; i = firstOperand(words) {
		goal := words[i]
		if program == "gradle" {
			// A task may come after its project, as in :app:test, and -x leaves one out.
			if goal = goal[strings.LastIndexByte(goal, ':')+1:]; i > 0 && words[i-1] == "-x" {
				goal = ""
			}
		}
		if isSubcommand(goal) {
			goals = append(goals, goal)
		}
		words = words[i+1:]
	}
	return goals
}

// maxGoals bounds the operations of one command, all of which hold its words.
const maxGoals = 16

func flagsAndSettings(words, goals []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(goals, word) })
}

// identify names a command by its program and subcommands.
func identify(program string, words []string) Op {
	if program == "yarn" && len(words) > 2 && words[0] == "workspace" {
		words = words[2:]
	}
	name := program
	for range subcommandDepth(program, words) {
		i := firstOperand(words)
		if i < 0 || !isSubcommand(words[i]) {
			break
		}
		name, words = name+" "+words[i], without(words, i)
	}
	if packageManagers[program] {
		name = scriptName(name)
	}
	return Op{Name: qualify(name, words), Words: words}
}

// scriptName gives one name to a package's script, which can be started in several ways.
func scriptName(name string) string {
	name = strings.Replace(name, " run-script ", " run ", 1)
	if name == "npm t" {
		return "npm test"
	}
	manager, script, ok := strings.Cut(name, " run ")
	if ok && (manager != "npm" || script == "test" || script == "start") {
		return manager + " " + script
	}
	return name
}

// qualify sets a command apart from its namesake if its words keep it from doing the work.
func qualify(name string, words []string) string {
	switch {
	case slices.Contains(words, "--help"), len(words) == 1 && isEnquiry(name, words[0]):
		return "help"
	case slices.ContainsFunc(words, func(word string) bool { return isDryRun(name, word) }):
		return name + dryRun
	case lists(name, words):
		return name + listing
	}
	return name
}

func isEnquiry(name, flag string) bool {
	return flag == "--version" || flag == "-h" && !utilities[name]
}

func isDryRun(name, word string) bool {
	switch flag, value, _ := strings.Cut(word, "="); flag {
	case "--dry-run", "--collect-only", "--co", "--no-run", "--listTests", "--list-tests":
		return value != "false" && value != "none"
	case "-n":
		return Family(name) == "make" || name == "git push" || name == "git clean"
	case "-list":
		return name == "go test"
	case "-DskipTests", "-Dmaven.test.skip":
		return value != "false" && (name == "mvn test" || name == "mvn verify")
	}
	return false
}

// subcommandDepth returns how many of a program's operands can be part of its name.
func subcommandDepth(program string, words []string) int {
	if utilities[program] || plainPrograms[program] || interpreters[program] || shells[program] {
		return 0
	}
	switch i := firstOperand(words); {
	case i < 0:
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
