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
	if !w.plain(script) {
		w.script(script, position{})
	}
	return w.ops
}

// A walker lists a script's commands in the order in which they run.
type walker struct {
	ops               []Op
	errexit, pipefail bool
	// waits says that the script waits for what it starts in the background.
	waits bool
	depth int
}

func (w *walker) script(src string, at position) {
	if w.depth < maxScriptNest && parseable(src) {
		parser := parsers.Get().(*syntax.Parser)
		file, err := parser.Parse(strings.NewReader(src), "")
		parsers.Put(parser)
		if err == nil {
			w.depth++
			w.waits = w.waits || strings.Contains(src, "wait")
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
	op.Shell, op.position = true, at
	w.ops = append(w.ops, op)
}

func (w *walker) statements(list []*syntax.Stmt, at position) {
	for i, s := range list {
		here := at
		if w.errexit {
			here.chained = here.chained || i > 0
		} else if i < len(list)-1 {
			here = at.detached()
		}
		w.statement(s, here)
	}
}

func (w *walker) statement(s *syntax.Stmt, at position) {
	if s.Negated || s.Background {
		at = at.detached()
	}
	at.saved = at.saved || slices.ContainsFunc(s.Redirs, savesOutput)
	if first := len(w.ops); s.Background && !w.waits {
		// Starting a check shows nothing of how it went.
		defer func() { w.ops = append(w.ops[:first], slices.DeleteFunc(w.ops[first:], IsCheck)...) }()
	}
	switch cmd := s.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		w.nested(cmd, at)
		w.command(argvOf(cmd), s.Redirs, at)
	case *syntax.BinaryCmd:
		w.binary(cmd, at)
	case *syntax.Subshell:
		w.statements(cmd.Stmts, at)
	case *syntax.Block:
		w.statements(cmd.Stmts, at)
	case *syntax.IfClause:
		at.masked = true
		condition, then := at.and()
		w.statements(cmd.Cond, condition)
		w.statements(cmd.Then, then)
		if cmd.Else != nil {
			w.nested(cmd.Else, at)
		}
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			w.statement(cmd.Stmt, at)
		}
	default:
		w.nested(cmd, at)
	}
}

func (w *walker) binary(cmd *syntax.BinaryCmd, at position) {
	var left, right position
	switch {
	case cmd.Op == syntax.AndStmt:
		left, right = at.and()
	case cmd.Op != syntax.OrStmt:
		left, right = at.pipe(w.pipefail)
	case exits(cmd.Y):
		// `A || exit 1` is `set -e` by hand: A answers for the script, and guards what follows.
		w.statement(cmd.X, position{chained: at.chained, saved: at.saved})
		w.errexit = true
		return
	default:
		left, right = at.detached(), at.detached()
	}
	w.statement(cmd.X, left)
	w.statement(cmd.Y, right)
}

// exits reports whether a statement ends the script with a failure.
func exits(s *syntax.Stmt) bool {
	switch cmd := s.Cmd.(type) {
	case *syntax.Block:
		return len(cmd.Stmts) > 0 && exits(cmd.Stmts[len(cmd.Stmts)-1])
	case *syntax.CallExpr:
		argv := argvOf(cmd)
		return len(argv) > 0 && argv[0] == "exit" && !slices.Contains(argv, "0")
	}
	return false
}

// nested lists the statements within a node, such as substitutions and the bodies of loops.
func (w *walker) nested(n syntax.Node, at position) {
	syntax.Walk(n, func(n syntax.Node) bool {
		s, ok := n.(*syntax.Stmt)
		if ok {
			w.statement(s, at.detached())
		}
		return !ok
	})
}

func (w *walker) command(argv []string, redirects []*syntax.Redirect, at position) {
	if argv = unwrap(argv); len(argv) == 0 {
		return
	}
	if inner, ok := innerScript(argv); ok {
		// The options that an inner script sets end with it.
		errexit, pipefail := w.errexit, w.pipefail
		w.script(inner, at)
		w.errexit, w.pipefail = errexit, pipefail
		return
	}
	switch argv[0] {
	case "set":
		w.errexit = !slices.Contains(argv, "+e") && (w.errexit || hasFlag(argv, "-e"))
		w.pipefail = w.pipefail || slices.Contains(argv, "pipefail")
	case "apply_patch":
		w.add(Op{Name: Edit, Words: patchedFiles(strings.Join(argv[1:], "\n") + hereDocument(redirects))}, at)
	default:
		w.program(argv, redirects, at)
	}
}

func (w *walker) program(argv []string, redirects []*syntax.Redirect, at position) {
	name, words := programOf(argv)
	if goals := goalsOf(name, words); len(goals) > 0 {
		for i, goal := range goals {
			here := at
			here.chained = at.chained || i > 0
			w.add(Op{Name: qualify(name+" "+goal, words), Words: flagsAndSettings(words, goals)}, here)
		}
		return
	}
	op := identify(name, words)
	if files := writtenFiles(op, outputFiles(redirects)); len(files) > 0 && !w.logs(at) {
		op = Op{Name: Edit, Words: files}
	}
	w.add(op, at)
}

// logs reports whether a command at some position passes on the output of a program, as in `go test | tee out`.
func (w *walker) logs(at position) bool {
	if !at.fed {
		return false
	}
	for _, op := range slices.Backward(w.ops) {
		if doesWork(op) || !op.fed {
			return doesWork(op)
		}
	}
	return false
}

func savesOutput(r *syntax.Redirect) bool {
	writing := []syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll}
	return slices.Contains(writing, r.Op) && !isDevice(textOf(r.Word.Parts))
}

func outputFiles(redirects []*syntax.Redirect) []string {
	var files []string
	for _, r := range redirects {
		if (r.Op == syntax.RdrOut || r.Op == syntax.AppOut) && (r.N == nil || r.N.Value == "1") {
			files = append(files, textOf(r.Word.Parts))
		}
	}
	return files
}

func hereDocument(redirects []*syntax.Redirect) string {
	for _, r := range redirects {
		if r.Hdoc != nil {
			return textOf(r.Hdoc.Parts)
		}
	}
	return ""
}

func argvOf(cmd *syntax.CallExpr) []string {
	argv := make([]string, len(cmd.Args))
	for i, word := range cmd.Args {
		argv[i] = textOf(word.Parts)
	}
	return argv
}

// textOf returns a word without its quotes. Each expansion in it reads as "$".
func textOf(parts []syntax.WordPart) string {
	if len(parts) == 1 {
		return textOfPart(parts[0])
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(textOfPart(part))
	}
	return text.String()
}

// escapes undoes those that quote a script within a script. A backslash before a letter stays, as in a Windows path.
var escapes = strings.NewReplacer(`\'`, `'`, `\"`, `"`, `\ `, ` `, `\\`, `\`)

func textOfPart(part syntax.WordPart) string {
	switch part := part.(type) {
	case *syntax.Lit:
		if strings.Contains(part.Value, `\`) {
			return escapes.Replace(part.Value)
		}
		return part.Value
	case *syntax.SglQuoted:
		return part.Value
	case *syntax.DblQuoted:
		return textOf(part.Parts)
	}
	return "$"
}
