package skill

import (
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	extast "github.com/yuin/goldmark/v2/extension/ast"
)

// outline returns the top-level clauses of doc, which is the bundle's file rel.
func outline(doc *document, rel string) []*Clause {
	o := outliner{document: doc, file: rel}
	o.blocks(nil, doc.root.FirstChild())
	return o.top
}

type outliner struct {
	*document
	file string
	top  []*Clause
}

// add numbers c as the next child of parent, or of the top level if that is nil.
func (o *outliner) add(parent, c *Clause) {
	siblings, prefix := &o.top, "S"
	if parent != nil {
		siblings, prefix = &parent.Children, parent.ID+"."
	}
	*siblings = append(*siblings, c)
	c.ID, c.File, c.Parent = prefix+strconv.Itoa(len(*siblings)), o.file, parent
}

// blocks adds first and its later siblings below owner. The sections that they
// open end with them, so a heading in a quote or an item captures nothing outside.
func (o *outliner) blocks(owner *Clause, first ast.Node) {
	section := owner
	for n := first; n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Heading:
			for section != owner && section.Level >= n.Level {
				section = section.Parent
			}
			c := o.prose(Heading, n)
			c.Level = n.Level
			o.add(section, c)
			section = c
		case *ast.Paragraph:
			if c := o.prose(Paragraph, n); c.Text != "" {
				o.add(section, c)
			}
		case *ast.CodeBlock:
			o.add(section, o.fence(n))
		case *ast.List:
			o.list(section, n)
		case *extast.Table:
			o.table(section, n)
		case *ast.Blockquote:
			o.blocks(section, n.FirstChild())
		}
	}
}

func (o *outliner) prose(kind Kind, n ast.BlockNode) *Clause {
	c := &Clause{Kind: kind}
	c.Text, c.Code = o.inline(n)
	c.Line = o.line(n.Pos())
	c.EndLine = c.Line
	if lines := n.Source(); len(lines) > 0 {
		c.Line, c.EndLine = o.line(lines[0].Start), o.line(lines[len(lines)-1].Start)
	}
	return c
}

func (o *outliner) list(parent *Clause, list *ast.List) {
	next := list.Start
	for item := range list.Children() {
		c, rest := &Clause{Kind: Item}, item.FirstChild()
		if rest != nil && (rest.Kind() == ast.KindParagraph || rest.Kind() == ast.KindHeading) {
			c, rest = o.prose(Item, rest.(ast.BlockNode)), rest.NextSibling()
		}
		c.Line = o.line(item.Pos())
		c.EndLine = max(c.EndLine, c.Line)
		c.Text, c.Checkbox = cutCheckbox(c.Text)
		if list.IsOrdered() {
			// Authors refer to the numbers that they wrote, unless they wrote 1 throughout.
			c.Ordinal = max(next, leadingNumber(o.body[item.Pos():]))
			next = c.Ordinal + 1
		}
		o.add(parent, c)
		o.blocks(c, rest)
	}
}

func cutCheckbox(text string) (rest string, found bool) {
	box, rest, _ := strings.Cut(text, "]")
	if (box == "[ " || box == "[x" || box == "[X") && text != box && (rest == "" || rest[0] == ' ') {
		return strings.TrimSpace(rest), true
	}
	return text, false
}

func leadingNumber(s string) int {
	n := 0
	for i := 0; i < len(s) && '0' <= s[i] && s[i] <= '9'; i++ {
		n = 10*n + int(s[i]-'0')
	}
	return n
}

func (o *outliner) table(parent *Clause, table *extast.Table) {
	header, _ := o.cells(table.FirstChild())
	body := table.FirstChild().NextSibling()
	if body == nil {
		return
	}
	for row := range body.Children() {
		c := &Clause{Kind: Row, Header: header}
		c.Cells, c.Code = o.cells(row)
		if !slices.ContainsFunc(c.Cells, func(cell string) bool { return cell != "" }) {
			continue
		}
		c.Text = strings.Join(c.Cells, " | ")
		c.Line = o.line(row.Pos())
		c.EndLine = c.Line
		o.add(parent, c)
	}
}

func (o *outliner) cells(row ast.Node) (cells, code []string) {
	for cell := range row.Children() {
		text, spans := o.inline(cell.(ast.BlockNode))
		cells = append(cells, strings.ReplaceAll(text, `\|`, "|"))
		for _, span := range spans {
			code = append(code, strings.ReplaceAll(span, `\|`, "|"))
		}
	}
	return cells, code
}

func (o *outliner) fence(n *ast.CodeBlock) *Clause {
	c := &Clause{Kind: Fence}
	lang, _ := n.Language(o.source)
	c.Lang = strings.ToLower(lang)
	c.Text = strings.TrimRight(string(n.Value.Bytes(o.source)), "\n")
	c.Line = o.line(n.Pos())
	c.EndLine, _ = o.fenceEnd(n)
	return c
}

// fenceEnd returns the last line of a code block, and whether a fence that opens it is closed.
func (d *document) fenceEnd(n *ast.CodeBlock) (line int, closed bool) {
	line = d.line(n.Pos()) + len(n.Value.Segments())
	if n.CodeBlockKind == ast.CodeBlockKindIndented {
		return line - 1, true
	}
	closing := strings.Trim(d.lineText(line+1), " \t>")
	if len(closing) >= 3 && strings.Trim(closing, "`~") == "" {
		return line + 1, true
	}
	return line, false
}
