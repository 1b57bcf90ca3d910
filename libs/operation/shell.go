package operation

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// A script past these limits is not looked into, and counts as one unknown operation.
const (
	maxScript       = 1 << 20
	maxScriptNest   = 4    // of `bash -c` within `bash -c`
	maxScriptGroups = 5000 // of parentheses, which bound the parser's recursion
)

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// appendScript appends the operations of a shell script.
func appendScript(ops []Op, script string) []Op {
	w := walker{ops: ops}
	w.script(script, position{})
	return w.ops
}

// A walker lists a script's commands in the order in which they run.
type walker struct {
	ops               []Op
	errexit, pipefail bool
	depth             int
}

// A position says how a command's exit status bears on its neighbours and on the script's.
type position struct{ chained, masked bool }

func (w *walker) script(src string, at position) {
	if w.depth < maxScriptNest && parseable(src) {
		parser := parsers.Get().(*syntax.Parser)
		file, err := parser.Parse(strings.NewReader(src), "")
		parsers.Put(parser)
		if err == nil {
			w.depth++
			w.statements(file.Stmts, at)
			w.depth--
			return
		}
	}
	w.add(Op{Name: Shell, Words: strings.Fields(src)}, at)
}

func parseable(src string) bool {
	return len(src) <= maxScript && strings.Count(src, "(") < maxScriptGroups
}

func (w *walker) add(op Op, at position) {
	op.Shell, op.chained, op.masked = true, at.chained, at.masked
	w.ops = append(w.ops, op)
}

func (w *walker) statements(list []*syntax.Stmt, at position) {
	for i, s := range list {
		here := position{chained: at.chained || i > 0 && w.errexit, masked: at.masked || i < len(list)-1 && !w.errexit}
		w.statement(s, here)
	}
}

func (w *walker) statement(s *syntax.Stmt, at position) {
	at.masked = at.masked || s.Negated || s.Background
	switch cmd := s.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		w.nested(cmd, at)
		w.command(cmd, s.Redirs, at)
	case *syntax.BinaryCmd:
		left, right := at, at
		switch cmd.Op {
		case syntax.AndStmt:
			right.chained = true
		case syntax.OrStmt:
			left.masked, right.masked = true, true
		default:
			left.masked = at.masked || !w.pipefail
		}
		w.statement(cmd.X, left)
		w.statement(cmd.Y, right)
	case *syntax.Subshell:
		w.statements(cmd.Stmts, at)
	case *syntax.Block:
		w.statements(cmd.Stmts, at)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			w.statement(cmd.Stmt, at)
		}
	default:
		w.nested(cmd, at)
	}
}

// nested lists the statements within a node, such as substitutions and the bodies of loops.
func (w *walker) nested(n syntax.Node, at position) {
	at.masked = true
	syntax.Walk(n, func(n syntax.Node) bool {
		s, ok := n.(*syntax.Stmt)
		if ok {
			w.statement(s, at)
		}
		return !ok
	})
}

func (w *walker) command(cmd *syntax.CallExpr, redirects []*syntax.Redirect, at position) {
	argv := make([]string, len(cmd.Args))
	for i, word := range cmd.Args {
		argv[i] = textOf(word.Parts)
	}
	argv = unwrap(argv)
	if len(argv) == 0 {
		return
	}
	if argv[0] == "set" {
		w.errexit = w.errexit || hasFlag(argv, "-e")
		w.pipefail = w.pipefail || slices.Contains(argv, "pipefail")
		return
	}
	if inner, ok := innerScript(argv); ok {
		w.script(inner, at)
		return
	}
	op := identify(argv)
	if files := writtenFiles(op, redirects); len(files) > 0 {
		op = Op{Name: Edit, Words: files}
	}
	w.add(op, at)
}

// writtenFiles returns the files that a text utility changes. Other programs'
// redirected output is a log of their work, not an edit.
func writtenFiles(op Op, redirects []*syntax.Redirect) []string {
	if !utilities[op.Name] && op.Name != "perl" {
		return nil
	}
	var files []string
	operands := slices.DeleteFunc(slices.Clone(op.Words), isFlag)
	inPlace := slices.ContainsFunc(op.Words, func(w string) bool { return strings.HasPrefix(w, "-i") || w == "-pi" || w == "--in-place" })
	switch {
	case op.Name == "tee":
		files = operands
	case (op.Name == "sed" || op.Name == "perl") && inPlace && len(operands) > 1:
		files = operands[1:]
	}
	for _, r := range redirects {
		if r.Op == syntax.RdrOut || r.Op == syntax.AppOut {
			files = append(files, textOf(r.Word.Parts))
		}
	}
	return slices.DeleteFunc(files, func(f string) bool { return strings.HasPrefix(f, "/dev/") })
}

// textOf returns a word without its quotes. Each expansion in it reads as "$".
func textOf(parts []syntax.WordPart) string {
	var text string
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += part.Value
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += textOf(part.Parts)
		default:
			text += "$"
		}
	}
	return text
}
