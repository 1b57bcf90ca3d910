package skill

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// markdown parses CommonMark with tables, as a model reads it rather than as a
// browser shows it: a tag does not turn what follows into HTML. Emphasis is not
// parsed, because clauses keep it as written.
var markdown = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder[parser.BlockParser](
			titleParser{parser.NewSetextHeadingParser()},
			parser.NewThematicBreakParser(),
			nestingGuard{parser.NewListParser()},
			parser.NewListItemParser(),
			markupParser{parser.NewHTMLBlockParser()},
			taggedTextParser{parser.NewParagraphParser()},
			parser.NewCodeBlockParser(),
			parser.NewATXHeadingParser(),
			parser.NewFencedCodeBlockParser(),
			nestingGuard{parser.NewBlockquoteParser()},
			parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder[parser.InlineParser](
			parser.NewCodeSpanParser(),
			bracketGuard{parser.NewLinkParser().(linkParser)},
			parser.NewRawHTMLParser(),
		)...),
		parser.WithParagraphTransformers(inOrder[parser.ParagraphTransformer](
			paragraphGuard{},
			parser.LinkReferenceParagraphTransformer,
		)...),
		parser.WithExtensions(extension.NewTableParser()),
	)
})

func inOrder[T any](values ...T) []util.PrioritizedValue[T] {
	ranked := make([]util.PrioritizedValue[T], len(values))
	for i, v := range values {
		ranked[i] = util.Prioritized(v, i)
	}
	return ranked
}

func parseMarkdown(source []byte) (ast.Node, *excess) {
	pc := parser.NewContext()
	root := markdown().Parse(source, parser.WithContext(pc))
	e, _ := pc.Get(excessKey).(*excess)
	return root, e
}

// titleParser lets an underline make a heading only of what looks like a title.
// Below a sentence, several lines or a table, authors mean --- as a rule.
type titleParser struct{ parser.BlockParser }

func (t titleParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	above, ok := pc.LastOpenedBlock().Node.(*ast.Paragraph)
	if !ok || len(above.Source()) != 1 {
		return nil, parser.NoChildren
	}
	last, _ := utf8.DecodeLastRune(bytes.TrimRight(above.Source()[0].Bytes(reader.Source()), "*_ \t\n"))
	if strings.ContainsRune(".!。！", last) {
		return nil, parser.NoChildren
	}
	return t.BlockParser.Open(parent, reader, pc)
}

// tag is the pattern of an opening or closing tag, such as <HARD-GATE> or <example id="1">.
const tag = `</?\pL[\pL\pN_:-]*(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s"'<>]+)|\s+open)*\s*/?>`

var tagLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + tag + `\s*)+$`) })

// markupParser narrows HTML blocks to what says nothing: a comment, or one line of tags.
type markupParser struct{ parser.BlockParser }

func (m markupParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	line = bytes.TrimSpace(line)
	if bytes.HasPrefix(line, []byte("<!--")) {
		if _, after, _ := bytes.Cut(line, []byte("-->")); len(after) > 0 {
			return nil, parser.NoChildren
		}
		return m.BlockParser.Open(parent, reader, pc)
	}
	placeholder := parent.Kind() == ast.KindListItem && !parent.HasChildren() // as in "- <file>"
	if placeholder || !tagLine().Match(line) || pc.BlockIndent() > 3 && !insideTags(parent) {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return ast.NewHTMLBlock(ast.HTMLBlockKind7), parser.NoChildren
}

func (m markupParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if isTagLine(node) {
		return parser.Close
	}
	return m.BlockParser.Continue(node, reader, pc)
}

func (markupParser) CanAcceptIndentedLine() bool { return true }

// taggedTextParser reads the indented text after a tag as a paragraph, not as code.
type taggedTextParser struct{ parser.BlockParser }

func (t taggedTextParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if pc.BlockIndent() <= 3 || !isTagLine(parent.LastChild()) {
		return nil, parser.NoChildren
	}
	return t.BlockParser.Open(parent, reader, pc)
}

func (taggedTextParser) CanAcceptIndentedLine() bool { return true }

// insideTags reports whether the last thing in parent is a line of tags or the paragraph after one.
func insideTags(parent ast.Node) bool {
	last := parent.LastChild()
	return isTagLine(last) || ast.IsParagraph(last) && isTagLine(last.PreviousSibling())
}

func isTagLine(n ast.Node) bool {
	block, ok := n.(*ast.HTMLBlock)
	return ok && block.HTMLBlockKind == ast.HTMLBlockKind7
}
