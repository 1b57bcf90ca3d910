package skill

import (
	"net/url"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
)

// A mention is something in a document that may be the path of a file.
type mention struct {
	path string
	line int
	kind ReferenceKind
	// rooted says that the path was written after a variable for the skill's folder.
	rooted bool
	// sample says that it is in a code block, where it may well be an example.
	sample bool
}

// rootVariables are the ways in which clients let an author name the skill's folder.
var rootVariables = []string{"${CLAUDE_SKILL_DIR}/", "$CLAUDE_SKILL_DIR/", "{baseDir}/"}

// candidates returns what m may mean in the file from, the likeliest first.
// Markdown makes a path relative to its file, and the specification to the skill's folder.
func (m mention) candidates(from string) []string {
	fromRoot := path.Clean(m.path)
	fromFile := path.Join(path.Dir(from), m.path)
	if m.rooted || fromFile == fromRoot {
		return []string{fromRoot}
	}
	return []string{fromFile, fromRoot}
}

// mentions returns the relative links and the bare paths of doc, in document order.
func mentions(doc *document) []mention {
	var found []mention
	link := func(n ast.Node, destination string) {
		if m, ok := linkMention(destination); ok {
			m.line = doc.line(n.Pos())
			found = append(found, m)
		}
	}
	bare := func(offset int, text string, sample bool) {
		for _, m := range barePaths(text) {
			m.line, m.sample = doc.line(offset), sample
			found = append(found, m)
		}
	}
	walk(doc.root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Link:
			link(n, n.Destination.Value(doc.source))
			return false // Its label often repeats the path in a shorter form.
		case *ast.Image:
			link(n, n.Destination.Value(doc.source))
			return false
		case *ast.Text:
			bare(n.Pos(), n.Value.Str(doc.source), false)
		case *ast.CodeSpan:
			// A span that the table extension rewrote has no position, but its cell has.
			bare(max(n.Pos(), n.Parent().Pos()), n.Value.Str(doc.source), false)
		case *ast.CodeBlock:
			for _, line := range n.Value.Segments() {
				bare(line.Start, line.Str(doc.source), true)
			}
		}
		return true
	})
	return found
}

// linkMention reads a link's destination, unless it is a URL, an anchor, an absolute path or a template.
func linkMention(destination string) (mention, bool) {
	m := mention{kind: Link}
	m.path, m.rooted = cutRootVariable(destination)
	if i := strings.IndexAny(m.path, "#?"); i >= 0 {
		m.path = m.path[:i]
	}
	if unescaped, err := url.PathUnescape(m.path); err == nil {
		m.path = unescaped
	}
	return m, m.path != "" && !strings.ContainsAny(m.path[:1], "/~") && !strings.ContainsAny(m.path, ":{}<>$*")
}

func cutRootVariable(s string) (rest string, found bool) {
	for _, variable := range rootVariables {
		if rest, ok := strings.CutPrefix(s, variable); ok {
			return rest, true
		}
	}
	return s, false
}

// barePaths returns the words of text that could be relative paths: they have a slash or an extension.
func barePaths(text string) []mention {
	if !strings.ContainsAny(text, "./") {
		return nil
	}
	var found []mention
	for word := range strings.FieldsFuncSeq(text, endsPath) {
		m := mention{kind: BarePath}
		word, _, _ = strings.Cut(strings.TrimLeft(word, "*@"), "#")
		m.path, m.rooted = cutRootVariable(strings.TrimRight(word, ".:!?*"))
		if strings.ContainsAny(m.path, "./") && m.path[0] != '/' && !strings.ContainsFunc(m.path, foreignToPath) {
			found = append(found, m)
		}
	}
	return found
}

// endsPath reports whether r separates a path from the prose or the command around it.
func endsPath(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || strings.IndexByte("\"'`(),;=|", byte(r)) >= 0
	}
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}

// foreignToPath reports whether r makes a word a URL, a pattern or a template rather than a path.
func foreignToPath(r rune) bool { return strings.ContainsRune(`:*?[]{}<>$~\&%`, r) }
