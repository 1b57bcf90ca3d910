package skill

import (
	"bytes"
	"fmt"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// The parser is quadratic in the depth of nesting, in the lines and brackets of
// a paragraph, and in the cells with which it pads a table. It cannot fail, so
// each guard here notes the excess in the parser's context and withholds the work.

// An excess is the first place where a document goes over a limit.
type excess struct {
	offset int
	what   string
}

var (
	excessKey   = parser.NewContextKey()
	bracketsKey = parser.NewContextKey()
)

func exceed(pc parser.Context, offset int, format string, args ...any) {
	pc.ComputeIfAbsent(excessKey, func() any { return &excess{offset, fmt.Sprintf(format, args...)} })
}

// nestingGuard opens a list or a quote only up to maxNesting.
type nestingGuard struct{ parser.BlockParser }

func (g nestingGuard) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, at := reader.Position()
	node, state := g.BlockParser.Open(parent, reader, pc)
	if node == nil {
		return nil, state
	}
	depth := 1
	for n := parent; n.Parent() != nil; n = n.Parent() {
		if n.Kind() != ast.KindListItem {
			depth++
		}
	}
	if depth > maxNesting {
		exceed(pc, at.Start, "lists and quotes are nested more than %d deep", maxNesting)
		reader.SetPosition(line, at)
		return nil, parser.NoChildren
	}
	return node, state
}

// paragraphGuard drops a paragraph that the transformers after it would take too long over.
type paragraphGuard struct{}

func (paragraphGuard) Transform(p *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := p.Source()
	size, columns := 0, 0
	for _, segment := range lines {
		line := segment.Bytes(reader.Source())
		size += len(line)
		if len(bytes.TrimLeft(line, "|-: \t\n")) == 0 { // a table's delimiter row
			columns = max(columns, bytes.Count(line, []byte("|")))
		}
	}
	switch {
	case len(lines) > maxParagraphLines:
		exceed(pc, p.Pos(), "a paragraph or table has more than %d lines", maxParagraphLines)
	case columns*len(lines) > 2*size: // A cell that is written out takes at least a byte.
		exceed(pc, p.Pos(), "the rows of a table lack most of their cells")
	default:
		return
	}
	p.Parent().RemoveChild(p)
}

// bracketGuard parses links only up to maxBrackets in a block.
type bracketGuard struct{ linkParser }

type linkParser interface {
	parser.InlineParser
	parser.CloseBlocker
}

func (g bracketGuard) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	seen := pc.ComputeIfAbsent(bracketsKey, func() any { return new(int) }).(*int)
	if *seen++; *seen > maxBrackets {
		exceed(pc, parent.Pos(), "a paragraph has more than %d of the characters [, ] and !", maxBrackets)
		return nil
	}
	return g.linkParser.Parse(parent, block, pc)
}

func (g bracketGuard) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	pc.Set(bracketsKey, nil)
	g.linkParser.CloseBlock(parent, block, pc)
}
