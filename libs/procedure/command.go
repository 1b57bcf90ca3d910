package procedure

import (
	"path"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/libs/operation"
)

// commandsOf returns the commands in a code span, going by the span and by the words before it.
func commandsOf(catalog *operation.Catalog, code, before string) []Command {
	name, _, _ := strings.Cut(code, "(")
	op := operation.OfTool(name)
	if tool := catalog.Tool(op); tool != nil {
		return []Command{{Op: operation.Op{Name: op}, Tool: tool.Name}}
	}
	if isMCP := strings.HasPrefix(name, "mcp__"); operation.IsFieldName(op) && (isMCP || strings.Contains(name, "_") && calling.in(before)) {
		return []Command{{Op: operation.Op{Name: op}, Tool: name}}
	}
	// A script's bare name is as likely a file to read or to write as a command.
	ordered, isBare := running.in(before), !strings.Contains(code, " ") && !strings.HasPrefix(code, "./")
	if isBare && operation.IsScript(code) && !ordered && !using.in(before) {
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
		if accept(w) && isProgram(w.Name) && (!w.Optional || operation.IsCheck(w.Op)) {
			commands = append(commands, Command{Op: w.Op, Tool: operation.Shell, Text: line})
		}
	}
	// Quoted text and numbers in a skill's command are samples of what a run will put there. Those in its name are not.
	if len(commands) == 1 && len(written) == 1 {
		arguments := strings.Replace(strings.TrimPrefix(line, "python3 "), commands[0].Name, "", 1)
		commands[0].Literal = literal && (operation.IsCheck(commands[0].Op) || !strings.ContainsAny(arguments, `"'0123456789`))
	}
	return commands
}

// isProgram reports whether an operation's name is that of a program which an agent has no substitute for.
func isProgram(name string) bool {
	program := strings.TrimPrefix(operation.Family(name), "./")
	wellFormed := program != "" && (program[0] >= 'a' && program[0] <= 'z' || operation.IsScript(program)) && !strings.ContainsAny(program, ":=,$")
	return wellFormed && !operation.IsUtility(name) && name != operation.Edit
}

// editedDocument reports whether a span names a document that the sentence says to change.
func editedDocument(code, text, before string) (string, bool) {
	file := path.Base(code)
	isDocument := slices.Contains([]string{".md", ".rst", ".txt"}, path.Ext(file)) || file == "CHANGELOG"
	return file, isDocument && !strings.ContainsAny(code, " <>{}[]*$") && !strings.Contains(code, "YYYY") && editing.in(text) && editTarget.in(before)
}

// withBareCommands makes a span of each declared tool and each common test command that a sentence names without backticks.
func withBareCommands(catalog *operation.Catalog, s sentence) sentence {
	raw := bareTests.replace(s.raw, func(match string) string {
		if verb, command, _ := strings.Cut(match, " "); match[0] != '`' {
			return verb + " `" + strings.TrimPrefix(command, `"`) + "`"
		}
		return match
	})
	if strings.Contains(s.text, "_") {
		raw = bareTool.replace(raw, func(word string) string {
			if catalog.Tool(word) != nil {
				return "`" + word + "`"
			}
			return word
		})
	}
	if raw == s.raw {
		return s
	}
	if again := sentences(raw); len(again) == 1 {
		return again[0]
	}
	return s
}
