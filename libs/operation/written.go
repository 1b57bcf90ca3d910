package operation

import (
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

func fill(text string) string { return placeholders().ReplaceAllLiteralString(text, "${_}") }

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
	for _, op := range appendScript(nil, filled) {
		if op.Name == Shell || strings.HasPrefix(op.Name, "$") {
			continue
		}
		if len(op.Words) == 0 {
			// An author who says `git tag` means the command, not its listing.
			op.Name = strings.TrimSuffix(op.Name, listing)
		}
		family := Family(op.Name)
		known := knownPrograms[family] && (family != op.Name || family == "make") || IsScript(family) ||
			plainPrograms[family] && (len(op.Words) > 0 || IsCheck(op))
		commands = append(commands, Written{Op: op, Optional: op.masked, Known: known})
	}
	return commands, !strings.Contains(filled, "$")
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
	lines := strings.Split(block, "\n")
	if prompted := func(line string) bool { return strings.HasPrefix(line, "$ ") }; slices.ContainsFunc(lines, prompted) {
		lines = slices.DeleteFunc(lines, func(line string) bool { return !prompted(line) })
		for i := range lines {
			lines[i] = lines[i][len("$ "):]
		}
	}
	code := strings.Join(lines, "\n")
	if !parseable(code) {
		return nil
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(fill(code)), "")
	if err != nil {
		return nil
	}
	var statements []Statement
	for _, s := range file.Stmts {
		// Filling placeholders keeps every line, so lines lead back to the author's text.
		statement := Statement{Text: strings.Join(lines[s.Pos().Line()-1:min(len(lines), int(s.End().Line()))], "\n")}
		for _, c := range s.Comments {
			statement.Comment = strings.TrimSpace(statement.Comment + " " + c.Text)
			statement.Text = strings.TrimSpace(strings.TrimSuffix(statement.Text, "#"+c.Text))
		}
		statements = append(statements, statement)
	}
	return statements
}
