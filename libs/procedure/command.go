package procedure

import (
	"path"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/skill"
)

// actionsIn returns the actions that a sentence names. Where granted is set, its condition is taken to hold.
func actionsIn(catalog *operation.Catalog, s sentence, granted bool) []Action {
	s = withBareTools(catalog, s)
	var actions []Action
	for i, code := range s.spans {
		before, after := s.around(i)
		commands := commandsOf(catalog, code, before)
		if file, ok := editedDocument(code, s.text, before); ok {
			commands = []Command{{Op: operation.Op{Name: operation.Edit, Words: []string{file}}}}
		}
		if len(commands) == 0 || isForbidden(before) || describing.in(s.text) && !modal.in(s.text) && !running.in(before) {
			continue
		}
		hedged := !granted && isConditional(before) || isConditional(onFailure().ReplaceAllString(after, ""))
		if last := len(actions) - 1; last >= 0 && len(commands) == 1 && isAlternative(before, after) {
			merged := anyOf(append(actions[last].Options, commands[0]), example.in(s.text))
			merged.Optional = actions[last].Optional
			actions[last] = merged
			continue
		}
		for _, c := range commands {
			a := anyOf([]Command{c}, example.in(s.text))
			a.Optional = hedged || example.in(s.text) && !operation.RunsTests(c.Op) || isDispensable(c)
			actions = append(actions, a)
		}
	}
	return actions
}

// isForbidden reports whether the words before a command say not to run it.
func isForbidden(before string) bool {
	if at := ordering().FindAllStringIndex(before, -1); at != nil && !strings.HasSuffix(before[:at[len(at)-1][1]], "without") {
		before = before[at[len(at)-1][1]:]
	}
	for _, turn := range []string{" but ", "—", " instead,", ", run ", ", use ", ": "} {
		if i := strings.LastIndex(before, turn); i >= 0 && !negated.in(before[i:]) && len(before[:i]) > len("do not run") {
			return false
		}
	}
	return negated.in(before)
}

// isAlternative reports whether a span is joined to the one before it by "or", directly or at the end of a list.
func isAlternative(before, after string) bool {
	gaps := strings.Split(before[strings.LastIndex(before, span)+len(span):]+span+after, span)
	for _, gap := range gaps[:len(gaps)-1] {
		if strings.TrimSpace(gap) != "," {
			return either.in(gap)
		}
	}
	return false
}

// anyOf returns the action that any of some commands performs. Where test commands
// are only samples, so does any other test command.
func anyOf(options []Command, samples bool) Action {
	a := Action{Options: options}
	for _, c := range options {
		p := contracts.Pattern{Operation: c.Name}
		if c.Name == operation.Edit {
			p.With = c.Words
		}
		if !slices.ContainsFunc(a.Needs, func(q contracts.Pattern) bool { return q.Operation == p.Operation && slices.Equal(q.With, p.With) }) {
			a.Needs = append(a.Needs, p)
		}
	}
	if (samples || len(a.Needs) > 2) && !slices.ContainsFunc(options, func(c Command) bool { return !operation.RunsTests(c.Op) }) {
		a.Needs = append(a.Needs, contracts.Pattern{Operation: operation.Tests})
	}
	return a
}

// isDispensable reports whether a run can do without a command and still have followed the step.
func isDispensable(c Command) bool { return c.Tool != "" && operation.IsIncidental(c.Name) }

// commandsOf returns the commands in a code span, going by the span and by the words before it.
func commandsOf(catalog *operation.Catalog, code, before string) []Command {
	name, _, _ := strings.Cut(code, "(")
	op := operation.OfTool(name)
	if tool := catalog.Tool(op); tool != nil {
		return []Command{{Op: operation.Op{Name: op}, Tool: tool.Name}}
	}
	if strings.HasPrefix(name, "mcp__") && operation.IsFieldName(op) || calling.in(before) && operation.IsFieldName(name) && strings.Contains(name, "_") {
		return []Command{{Op: operation.Op{Name: op}, Tool: name}}
	}
	// A script's bare name is as likely a file to read or to write as a command.
	ordered := running.in(before)
	if !ordered && !strings.Contains(code, " ") && !strings.HasPrefix(code, "./") && operation.IsScript(code) && !using.in(before) {
		return nil
	}
	return shellCommands(code, func(w operation.Written) bool { return w.Known || ordered })
}

// shellCommands returns those commands of a line that accept takes, less the utilities.
func shellCommands(line string, accept func(operation.Written) bool) []Command {
	line = strings.TrimPrefix(strings.TrimSpace(line), "$ ")
	written, literal := operation.ParseWritten(line)
	var commands []Command
	for _, w := range written {
		if accept(w) && !operation.IsUtility(w.Name) && w.Name != operation.Edit && isProgram(w.Name) && (!w.Optional || operation.IsCheck(w.Op)) {
			commands = append(commands, Command{Op: w.Op, Tool: operation.Shell, Text: line})
		}
	}
	// Quoted text and numbers in a skill's command are samples of what a run will put there.
	if len(commands) == 1 && len(written) == 1 {
		commands[0].Literal = literal && (operation.IsCheck(commands[0].Op) || !strings.ContainsAny(line, `"'0123456789`))
	}
	return commands
}

func isProgram(name string) bool {
	return name != "" && name[0] >= 'a' && name[0] <= 'z' && !strings.ContainsAny(operation.Family(name), ":=,")
}

// editedDocument reports whether a span names a document that the sentence says to change.
func editedDocument(code, text, before string) (string, bool) {
	file := path.Base(code)
	isDocument := slices.Contains([]string{".md", ".rst", ".txt"}, path.Ext(file)) || file == "CHANGELOG"
	return file, isDocument && !strings.ContainsAny(code, " <>{}[]*$") && !strings.Contains(code, "YYYY") && editing.in(text) && editTarget.in(before)
}

// withBareTools makes a span of each declared tool that a sentence names without backticks.
func withBareTools(catalog *operation.Catalog, s sentence) sentence {
	if !strings.Contains(s.text, "_") {
		return s
	}
	raw := identifier().ReplaceAllStringFunc(s.raw, func(word string) string {
		if catalog.Tool(word) != nil {
			return "`" + word + "`"
		}
		return word
	})
	if again := sentences(raw); len(again) == 1 {
		return again[0]
	}
	return s
}

// readFence reads a block of code. A comment in it can make the commands below it a choice.
func (r *stepReader) readFence(c *skill.Clause, optional bool) {
	isShell := slices.Contains([]string{"sh", "bash", "shell", "zsh", "console", "shell-session", "terminal"}, c.Lang)
	if !isShell && c.Lang != "" {
		return
	}
	var commands []Command
	var hedges []bool
	hedged, comments := false, 0
	for _, statement := range operation.Statements(c.Text) {
		if statement.Comment != "" {
			comments++
			comment := strings.ToLower(statement.Comment)
			hedged = isConditional(comment) || example.in(comment) || negated.in(comment)
			optional = optional || otherwise.in(comment)
		}
		for _, command := range shellCommands(statement.Text, func(w operation.Written) bool { return w.Known || isShell }) {
			commands, hedges = append(commands, command), append(hedges, hedged)
		}
	}
	for i, command := range commands {
		a := anyOf([]Command{command}, false)
		a.Clause = c.ID
		// A block in several commented parts is often a menu, unless it plainly checks or changes things.
		sampled := comments > 1 && r.catalog.Classify(command.Op).Effect == contracts.EffectUnknown
		a.Optional = optional || hedges[i] || sampled || isDispensable(command) || operation.IsFree(command.Name) && len(commands) > 1
		r.add(a)
	}
}
