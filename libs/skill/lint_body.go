package skill

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
)

// The specification's advice on the size of a body.
const (
	advisedTokens = 5000
	advisedLines  = 500
)

func (l *linter) checkFile() {
	if !l.doc.plainUTF8 {
		l.report(1, encoding, "the file has a byte-order mark or is not UTF-8, which some clients misread")
	}
	if !l.lone() && l.Entry != entryName {
		l.report(1, entryCase, "some clients look only for %s, in that letter case", entryName)
	}
}

func (l *linter) checkBody() {
	if len(l.Outline) == 0 {
		l.report(max(l.doc.firstLine-1, 1), bodyEmpty, "the skill has no instructions")
	}
	walk(l.doc.root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CodeBlock:
			l.checkFence(n)
		case *ast.CodeSpan:
			l.checkCodeSpan(n)
		}
		return true
	})
	l.checkDollars()
}

const loadCommandMessage = "Claude Code runs this as a shell command whenever it loads the skill"

func (l *linter) checkFence(n *ast.CodeBlock) {
	line := l.doc.line(n.Pos())
	if _, closed := l.doc.fenceEnd(n); !closed {
		l.report(line, fenceUnclosed, "the code fence is never closed, so what follows it reads as code")
	}
	if lang, _ := n.Language(l.doc.source); lang == "!" {
		l.report(line, loadCommand.fixedBy("if it is not meant to run, remove the `!`"), loadCommandMessage)
	}
}

func (l *linter) checkCodeSpan(n *ast.CodeSpan) {
	text, ok := n.PreviousSibling().(*ast.Text)
	if !ok || text.SoftLineBreak() || text.HardLineBreak() {
		return
	}
	before := text.Value.Str(l.doc.source)
	if strings.HasSuffix(before, " !") || before == "!" && text.PreviousSibling() == nil {
		l.report(l.doc.line(text.Pos()), loadCommand, loadCommandMessage)
	}
}

// accidentalArgument matches a $0 to $9 that is plainly a price or part of an awk program.
var accidentalArgument = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^\\])(\$\d)(?:\d|[.,]\d)|\bawk\b[^']*'[^']*[^\\'](\$\d)`)
})

// checkDollars reports the first such place only, since they tend to come by the dozen.
func (l *linter) checkDollars() {
	for line := l.doc.firstLine; line < l.doc.firstLine+len(l.doc.starts); line++ {
		text := l.doc.lineText(line)
		if !strings.Contains(text, "$") {
			continue
		}
		if m := accidentalArgument().FindStringSubmatch(text); m != nil {
			l.report(line, dollarDigit, "Claude Code replaces `%s` with an argument of the skill, even in code", m[1]+m[2])
			return
		}
	}
}

func (l *linter) checkSize(t *Tiers) {
	if lines := len(l.doc.starts); t.Activation > advisedTokens || lines > advisedLines {
		l.report(l.doc.firstLine, bodyLong, "every use loads %d tokens in %d lines; the advice is at most %d and %d",
			t.Activation, lines, advisedTokens, advisedLines)
	}
}
