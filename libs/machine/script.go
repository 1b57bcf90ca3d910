package machine

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A setting is the kind of place that a placeholder has in a shell script.
type setting uint8

const (
	// evaluated is any place where no quoting keeps a value from being read as
	// code, such as arithmetic, backquotes and eval. Only a number may stand there.
	evaluated setting = iota
	bare
	singleQuoted
	doubleQuoted
	hereDocument
	comment
	// wholeCommand is a placeholder that is a command by itself, and so stands for a script.
	wholeCommand
)

// A span is a range of bytes in a template.
type span struct{ start, end int }

func spanOf(n syntax.Node) span { return span{int(n.Pos().Offset()), int(n.End().Offset())} }

// A hole is a placeholder in a script.
type hole struct {
	span
	setting setting
}

// An edit replaces a span.
type edit struct {
	span
	text string
}

// A script is a template for a shell. Its syntax is settled before any value
// is known, and each value is then quoted for its place, so that none can change that syntax.
type script struct {
	// masked is the template with a plain word of the same length for each placeholder.
	masked string
	holes  []hole
	edits  []edit
}

// fillScript fills a shell script's template with values as data. If it cannot, it returns a script that fails and says why.
func fillScript(template string, text func(placeholder string) string) string {
	s := parseScript(template)
	var assignments strings.Builder
	for i, h := range s.holes {
		name := template[h.start:h.end]
		value := text(name)
		switch h.setting {
		case bare:
			value = quote(value)
		case singleQuoted:
			value = escapeQuotes(value)
		case doubleQuoted:
			value = `"` + quote(value) + `"`
		case hereDocument:
			// Within the document a value could end it, so it gets there through a variable.
			fmt.Fprintf(&assignments, "_value%d=%s; ", i, quote(value))
			value = fmt.Sprintf("${_value%d}", i)
		case comment:
			value = ""
		case wholeCommand:
			value = "bash -c " + quote(value)
		case evaluated:
			if digits := strings.TrimPrefix(value, "-"); digits == "" || strings.Trim(digits, "0123456789") != "" {
				return "echo " + quote("refused: the shell would evaluate "+name+" where the template has it, so it must be an integer") + " >&2; exit 2"
			}
		}
		s.edits = append(s.edits, edit{h.span, value})
	}
	return assignments.String() + apply(template, s.edits)
}

func escapeQuotes(text string) string { return strings.ReplaceAll(text, "'", `'"'"'`) }
func quote(text string) string        { return "'" + escapeQuotes(text) + "'" }

func apply(text string, edits []edit) string {
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		out.WriteString(text[done:e.start])
		out.WriteString(e.text)
		done = e.end
	}
	return out.String() + text[done:]
}

// parseScript finds the setting of each placeholder. One that it does not recognise stays evaluated.
func parseScript(template string) *script {
	// The mask starts with a character that cannot continue a variable's name.
	const mask = "¤"
	s := &script{masked: placeholder().ReplaceAllStringFunc(template, func(match string) string {
		return mask + strings.Repeat("x", len(match)-len(mask))
	})}
	for _, at := range placeholder().FindAllStringIndex(template, -1) {
		s.holes = append(s.holes, hole{span: span{at[0], at[1]}})
	}
	if file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(s.masked), ""); err == nil {
		s.walk(file)
	}
	return s
}

func (s *script) walk(node syntax.Node) { syntax.Walk(node, s.visit) }

// visit settles the holes in a node, and reports whether the shell takes the words beneath it as they are.
func (s *script) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Comment:
		s.settle(n, comment)
	case *syntax.Word:
		s.settleLiterals(n.Parts, bare)
	case *syntax.SglQuoted:
		if !n.Dollar {
			s.settle(n, singleQuoted)
		}
	case *syntax.DblQuoted:
		s.settleLiterals(n.Parts, doubleQuoted)
	case *syntax.CallExpr:
		s.visitCall(n)
		return false
	case *syntax.Stmt:
		// What a shell reads is code.
		if call, ok := n.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && isShell(call.Args[len(call.Args)-1].Lit()) {
			s.visitCall(call)
			return false
		}
	case *syntax.Redirect:
		if n.Hdoc != nil {
			s.visitHereDocument(n)
		}
		return !slices.Contains([]syntax.RedirOperator{syntax.Hdoc, syntax.DashHdoc, syntax.DplIn, syntax.DplOut}, n.Op)
	case *syntax.CmdSubst:
		return !n.Backquotes
	case *syntax.Assign:
		return n.Index == nil && !n.Naked
	case *syntax.ArrayElem:
		return n.Index == nil
	case *syntax.DeclClause:
		// An option, such as -i, can have values evaluated.
		return !slices.ContainsFunc(n.Args, func(a *syntax.Assign) bool { return a.Name == nil })
	case *syntax.BinaryTest:
		return !slices.Contains([]syntax.BinTestOperator{syntax.TsEql, syntax.TsNeq, syntax.TsLeq, syntax.TsGeq, syntax.TsLss, syntax.TsGtr}, n.Op)
	case *syntax.UnaryTest:
		return n.Op != syntax.TsVarSet && n.Op != syntax.TsRefVar
	case *syntax.ParamExp, *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop:
		return false
	}
	return true
}

func (s *script) visitCall(call *syntax.CallExpr) {
	for _, assign := range call.Assigns {
		s.walk(assign)
	}
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = word.Lit()
	}
	for i, word := range call.Args {
		at := spanOf(word)
		// A script that is one placeholder is the value's to write. Any other would have the value spliced into it.
		whole := s.holeAt(at) != nil || s.holeAt(span{at.start + 1, at.end - 1}) != nil && s.masked[at.start] == s.masked[at.end-1]
		evals := i > 0 && (words[0] == "eval" || words[0] == "trap")
		switch {
		case len(words) == 1 && s.holeAt(at) != nil:
			s.holeAt(at).setting = wholeCommand
		case evals && (len(words) > 2 || !whole), takesScript(words[:i]) && !whole:
		default:
			s.walk(word)
		}
	}
}

func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh"}, path.Base(program))
}

// takesScript reports whether the word after some is a script, as after `bash -c`.
func takesScript(words []string) bool {
	if !slices.ContainsFunc(words, isShell) {
		return false
	}
	flag := words[len(words)-1]
	return strings.HasPrefix(flag, "-") && strings.Contains(flag, "c")
}

// visitHereDocument lets variables be expanded in a document that has holes, and nothing else that was not before.
func (s *script) visitHereDocument(r *syntax.Redirect) {
	word, body := spanOf(r.Word), spanOf(r.Hdoc)
	written := s.masked[word.start:word.end]
	delimiter := strings.Trim(written, `'"\`)
	if delimiter == written {
		s.settleLiterals(r.Hdoc.Parts, hereDocument)
		return
	}
	if !syntax.ValidName(strings.ReplaceAll(delimiter, "-", "_")) || !s.settle(r.Hdoc, hereDocument) {
		return
	}
	s.edits = append(s.edits, edit{word, delimiter})
	for i := body.start; i < body.end; i++ {
		if c := s.masked[i : i+1]; strings.ContainsAny(c, "\\$`") {
			s.edits = append(s.edits, edit{span{i, i + 1}, `\` + c})
		}
	}
}

// settleLiterals settles the holes in the plain text of a word, but for those whose quoting a \ or a $ before them would undo.
func (s *script) settleLiterals(parts []syntax.WordPart, to setting) {
	for _, part := range parts {
		if _, ok := part.(*syntax.Lit); !ok {
			continue
		}
		for h := range s.holesIn(part) {
			before := strings.TrimSuffix(s.masked[:h.start], "\\\n")
			if !strings.HasSuffix(before, `\`) && (to == doubleQuoted || !strings.HasSuffix(before, "$")) {
				h.setting = to
			}
		}
	}
}

// settle gives a setting to the holes within a node, and reports whether there are any.
func (s *script) settle(node syntax.Node, to setting) (found bool) {
	for h := range s.holesIn(node) {
		h.setting, found = to, true
	}
	return found
}

func (s *script) holesIn(node syntax.Node) iter.Seq[*hole] {
	return func(yield func(*hole) bool) {
		at := spanOf(node)
		for i, h := range s.holes {
			if at.start <= h.start && h.end <= at.end && !yield(&s.holes[i]) {
				return
			}
		}
	}
}

// holeAt returns the hole that fills a span, or nil.
func (s *script) holeAt(at span) *hole {
	if i := slices.IndexFunc(s.holes, func(h hole) bool { return h.span == at }); i >= 0 {
		return &s.holes[i]
	}
	return nil
}
