package operation

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/skillwright/skillwright/contracts"
)

// Classify decides an operation's effect from its name and, for a declared
// tool, its declaration. The first of these to say anything decides: the
// tool's hint, the table of commands, a verb in the name, and the first verb
// of the description.
func Classify(op Op, declared *contracts.Tool) contracts.Operation {
	is := func(effect contracts.Effect, reason string) contracts.Operation {
		return contracts.Operation{Name: op.Name, Effect: effect, Reason: reason}
	}
	switch {
	case declared != nil && declared.Hint != "":
		return is(declared.Hint, "the tool's annotations say so")
	case IsFree(op.Name), strings.HasSuffix(op.Name, dryRun):
		return is(contracts.EffectRead, "a command that only looks")
	case writingCommands[op.Name]:
		return is(contracts.EffectWrite, "a command that changes things")
	case IsCheck(op):
		return is(contracts.EffectRead, "a command that tests or checks")
	}
	words := Words(op.Name)
	if op.Shell {
		// A command ends with its verb (`gh release view`), where a tool starts with it.
		slices.Reverse(words)
	}
	switch {
	case op.Shell || len(words) < 2:
	case words[0] == "check" && (words[1] == "in" || words[1] == "out"):
		return is(contracts.EffectWrite, fmt.Sprintf("its name has the verb %q", "check "+words[1]))
	case len(words) == 2 && viewNouns[words[1]] && nounVerbs[words[0]]:
		return is(contracts.EffectRead, fmt.Sprintf("its name ends in %q", words[1]))
	}
	if verb, effect := firstVerb(words); verb != "" {
		return is(effect, fmt.Sprintf("its name has the verb %q", verb))
	}
	if declared != nil {
		opening := Words(declared.Description)
		if verb, effect := firstVerb(opening[:min(len(opening), 1)]); verb != "" {
			return is(effect, fmt.Sprintf("its description starts with %q", verb))
		}
	}
	return is(contracts.EffectUnknown, "nothing tells")
}

// firstVerb returns the first of some words that tells an effect. In a name
// such as get_or_create, a later verb that writes outweighs one that reads.
func firstVerb(words []string) (verb string, effect contracts.Effect) {
	effect = contracts.EffectUnknown
	joined := slices.Contains(words, "or") || slices.Contains(words, "and")
	for _, word := range words {
		for _, form := range []string{word, strings.TrimSuffix(word, "s")} {
			if writeVerbs[form] && (verb == "" || joined) {
				return form, contracts.EffectWrite
			}
			if readVerbs[form] && verb == "" {
				verb, effect = form, contracts.EffectRead
			}
		}
	}
	return verb, effect
}

// IsFree reports whether an operation is the reading, searching and
// bookkeeping that any agent does between steps, whatever the skill.
func IsFree(name string) bool {
	return IsUtility(name) || inspections[name] || strings.HasSuffix(name, listing)
}

// Glance returns a command that gives a short view of what an inspection shows, or "" if it has none.
// The command is always our own: one that was taken from a trace could do anything.
func Glance(name string) string { return glances[name] }

// IsUtility reports whether an operation is a file or text utility, which an agent may replace with a tool of its own.
func IsUtility(name string) bool { return utilities[name] }

// IsKnown reports whether a command's program is a well-known one.
func IsKnown(name string) bool {
	return knownPrograms[Family(name)] || plainPrograms[name] || name == Edit
}

// IsIncidental reports whether an operation only prepares the ground, so that no rule should hang on it unasked.
func IsIncidental(name string) bool { return incidentals[name] || name == Shell }

// Words splits a name or a sentence into lower-case words, also at the humps of camel case.
func Words(text string) []string { return slices.Collect(eachWord(text)) }

func eachWord(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, previous := -1, ' '
		for i, r := range text {
			inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
			if start >= 0 && (!inWord || unicode.IsUpper(r) && unicode.IsLower(previous)) {
				if !yield(strings.ToLower(text[start:i])) {
					return
				}
				start = -1
			}
			if inWord && start < 0 {
				start = i
			}
			previous = r
		}
		if start >= 0 {
			yield(strings.ToLower(text[start:]))
		}
	}
}

// harmlessChecks are the checks of well-known toolchains. A project's own script or target may do anything.
var harmlessChecks = []string{"go test", "go vet", "cargo test", "cargo check", "cargo clippy", "pytest", "mypy"}

// OnlyLooks reports whether a command that counts as a read can be relied on to change
// nothing. A guess from a name cannot, and nor can a utility that is able to run other commands, or any whose output goes to a file.
func OnlyLooks(op Op) bool {
	if op.saved {
		return false
	}
	return slices.Contains(harmlessChecks, op.Name) || IsFree(op.Name) && !slices.Contains([]string{"find", "fd", "awk", "sed", "tee", "sort"}, op.Name)
}
