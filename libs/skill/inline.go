package skill

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
)

// inline returns the source of a block on one line, less comments and the tags
// that enclose it, and the code spans in it.
func (d *document) inline(block ast.BlockNode) (source string, code []string) {
	var comments []text.Index
	walk(block, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CodeSpan:
			code = append(code, strings.Clone(n.Value.Value(d.source)))
		case *ast.RawHTML:
			if parts := n.Value.Indices(); len(parts) > 0 && strings.HasPrefix(d.body[parts[0].Start:], "<!--") {
				comments = append(comments, parts...)
			}
		}
		return true
	})
	var lines []string
	for _, segment := range block.Source() {
		var line strings.Builder
		from := segment.Start
		for ; len(comments) > 0 && comments[0].Start < segment.Stop; comments = comments[1:] {
			line.WriteString(strings.TrimRight(d.body[from:max(from, comments[0].Start)], " "))
			from = min(comments[0].Stop, segment.Stop)
		}
		line.WriteString(d.body[from:max(from, segment.Stop)])
		if trimmed := strings.TrimSpace(line.String()); trimmed != "" {
			lines = append(lines, trimmed)
		}
	}
	return trimTags(strings.Join(lines, " ")), code
}

// trimTags turns "<note>text</note>" into "text". Other tags stay: most are placeholders.
func trimTags(s string) string {
	if !strings.HasPrefix(s, "<") {
		return s
	}
	opening, rest, _ := strings.Cut(s[1:], ">")
	name, _, _ := strings.Cut(opening, " ")
	closing := "</" + name + ">"
	if inner, ok := strings.CutSuffix(rest, closing); ok && !strings.Contains(inner, closing) {
		return strings.TrimSpace(inner)
	}
	return s
}

// walk visits n and, wherever visit returns true, the nodes below.
func walk(n ast.Node, visit func(ast.Node) bool) {
	if !visit(n) {
		return
	}
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, visit)
	}
}
