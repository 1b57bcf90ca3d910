package operation

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// placeholders matches what authors write where a value belongs: <name>, {name}, {{name}}, [name] and an ellipsis.
var placeholders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<[\pL][^<>\n]*>|\{\{[^{}\n]*\}\}|\B\{[\pL_][\w-]*\}|\B\[[\pL-][^\[\]\n]*\]|…|(?m:(?:^| )\.\.\.(?: |$))|\bv?[Xx]\.[Yy]\.[Zz]\b`)
})

func fill(text string) string {
	if !containsAny(text, "<", "{", "[", "…", "...", ".Y.", ".y.") {
		return text
	}
	return placeholders().ReplaceAllLiteralString(text, "${_}")
}

// A Written is a command as the author of a skill wrote it.
type Written struct {
	Op
	// Optional says that the script does not always run it, or goes on when it fails.
	Optional bool
	// Known says that the text is a command beyond doubt: its program is a well-known one, or a script.
	Known bool
}

// ParseWritten returns the commands in one line or statement of a skill, and
// whether it can be run as it stands, with no placeholder or variable to fill.
func ParseWritten(text string) (commands []Written, literal bool) {
	filled := fill(text)
	ops := appendScript(nil, filled)
	for i, op := range ops {
		// Cleaning before another goal is a precaution, and not what the author asks for.
		cleans := i < len(ops)-1 && buildTools[Family(op.Name)] && strings.HasSuffix(op.Name, " clean")
		if cleans || op.Name == Shell || strings.HasPrefix(op.Name, "$") {
			continue
		}
		if len(op.Words) == 0 {
			// An author who says `git tag` means the command, not its listing.
			op.Name = strings.TrimSuffix(op.Name, listing)
		}
		commands = append(commands, Written{Op: op, Optional: op.masked, Known: isPlainlyCommand(op, text)})
	}
	return commands, !strings.Contains(filled, "$")
}

// isPlainlyCommand tells a command in some text from the name of a program, a file or a variable.
func isPlainlyCommand(op Op, text string) bool {
	switch program := Family(op.Name); {
	case knownPrograms[program]:
		return program != op.Name || program == "make"
	case plainPrograms[program]:
		return len(op.Words) > 0 || IsCheck(op)
	default:
		isPath := strings.HasPrefix(text, "./") || strings.HasPrefix(text, "bin/") || strings.HasPrefix(text, "script")
		return IsScript(program) || isPath && IsCheck(op) && path.Ext(strings.TrimPrefix(program, "./")) == ""
	}
}

// Qualifiers returns the words of a written command that are neither placeholders nor quoted text.
func (op *Op) Qualifiers() []string {
	return slices.DeleteFunc(slices.Clone(op.Words), func(word string) bool { return word == "" || strings.ContainsAny(word, "$ ") })
}

// A Statement is one statement of a block of shell code.
type Statement struct {
	Text string
	// Comment is the comment above it or beside it.
	Comment string
}

// Statements splits a block of shell code as an author wrote it. In a block that
// shows a session, only the lines after a prompt are code. A block that is no shell gives none.
func Statements(block string) []Statement {
	lines := codeLines(block)
	code := strings.Join(lines, "\n")
	if !parseable(code) {
		return nil
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(fill(code)), "")
	if err != nil {
		return nil
	}
	var statements []Statement
	end := 0
	for _, s := range file.Stmts {
		// Filling placeholders keeps every line, so lines lead back to the author's text.
		// Statements that share a line are one.
		start := max(end, int(s.Pos().Line())-1)
		if end = max(end, min(len(lines), int(s.End().Line()))); start >= end {
			continue
		}
		statement := Statement{Text: strings.Join(lines[start:end], "\n")}
		for _, c := range s.Comments {
			statement.Comment = strings.TrimSpace(statement.Comment + " " + c.Text)
			statement.Text = strings.TrimSpace(strings.TrimSuffix(statement.Text, "#"+c.Text))
		}
		statements = append(statements, statement)
	}
	return statements
}

// codeLines returns the lines of a block or, if it shows a session, what follows its prompts.
func codeLines(block string) []string {
	var typed []string
	lines := strings.Split(block, "\n")
	continued := false
	for _, line := range lines {
		if code, prompted := strings.CutPrefix(line, "$ "); prompted || continued {
			typed, continued = append(typed, code), strings.HasSuffix(code, `\`)
		}
	}
	if typed != nil {
		return typed
	}
	return lines
}
