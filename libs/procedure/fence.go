package procedure

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/skill"
)

var (
	// In a block of one of shellLanguages every line is a command. In one of plainLanguages only well-known ones are.
	shellLanguages = []string{"sh", "bash", "shell", "zsh", "console", "shell-session", "terminal"}
	plainLanguages = []string{"", "text", "txt", "plaintext", "powershell", "pwsh", "cmd"}
)

// actionsInFence returns the actions in a block of code. A comment in it can make the commands below it a choice.
func actionsInFence(catalog *operation.Catalog, c *skill.Clause) []Action {
	isShell := slices.Contains(shellLanguages, c.Lang)
	if !isShell && !slices.Contains(plainLanguages, c.Lang) {
		return nil
	}
	var actions []Action
	var hedged, sample, menu bool
	comments := 0
	for _, statement := range operation.Statements(c.Text) {
		if comment := strings.ToLower(statement.Comment); comment != "" {
			comments++
			hedged, sample = isConditional(comment) || isNegative(comment) || failsOnPurpose(comment), example.in(comment)
			menu = menu || otherwise.in(comment)
		}
		for _, a := range actionsInStatement(statement.Text, isShell, sample) {
			a.Clause, a.Optional = c.ID, a.Optional || hedged
			actions = append(actions, a)
		}
		if len(actions) > maxActions {
			return nil
		}
	}
	// Commented variants of one test command illustrate testing, and do not say how this project does it.
	tests := slices.DeleteFunc(slices.Clone(actions), func(a Action) bool { return !a.runsTests() })
	illustrates := comments > 2 && len(tests) > 1 && len(slices.CompactFunc(tests, Action.isSame)) == 1
	for i, a := range actions {
		if illustrates && a.runsTests() {
			actions[i].Needs = anyOf(a.Options, true).Needs
		}
		// A block in several commented parts is often a menu, unless it plainly checks or changes things.
		sampled := comments > 1 && catalog.Classify(a.op()).Effect == contracts.EffectUnknown
		aid := len(actions) > 1 && operation.IsFree(a.op().Name)
		actions[i].Optional = a.Optional || menu || sampled || aid
	}
	return actions
}

func actionsInStatement(text string, isShell, sample bool) []Action {
	accept := func(w operation.Written) bool { return w.Known || isShell }
	if parts := strings.Split(text, " / "); len(parts) > 1 {
		// Slashes set alternatives apart, though a shell would not read them so.
		var options []Command
		for _, part := range parts[:min(len(parts), maxActions)] {
			options = append(options, shellCommands(part, func(w operation.Written) bool { return w.Known })...)
		}
		if len(options) == len(parts) {
			return []Action{anyOf(options, sample)}
		}
	}
	var actions []Action
	for _, command := range shellCommands(text, accept) {
		a := anyOf([]Command{command}, sample)
		a.Optional = sample && !a.runsTests() || isDispensable(command)
		actions = append(actions, a)
	}
	return actions
}
