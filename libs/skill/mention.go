package skill

import (
	"net/url"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"
)

// A mention is something in a document that may be the path of a file.
type mention struct {
	path string
	line int
	kind ReferenceKind
	// rooted says that the path was written after a variable for the skill's folder.
	rooted bool
	// guess says that it counts only if the file exists, as a path in a code block does.
	guess bool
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

// mentions returns the relative links and the bare paths of doc, in document
// order. The folder is the name of the skill's own, or "" if it has none.
func mentions(doc *document, folder string) []mention {
	var found []mention
	link := func(n ast.Node, destination text.SingleLineValue) {
		if len(destination.Bytes(doc.source)) > maxPathBytes {
			return
		}
		if m, ok := linkMention(destination.Value(doc.source)); ok {
			m.line = doc.line(n.Pos())
			found = append(found, m)
		}
	}
	bare := func(offset int, words string, inFence bool) {
		for word := range strings.FieldsFuncSeq(words, endsPath) {
			if m, ok := bareMention(word, folder); ok {
				m.line, m.guess = doc.line(offset), m.guess || inFence
				found = append(found, m)
			}
		}
	}
	walk(doc.root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Link:
			link(n, n.Destination)
			return false // Its label often repeats the path in a shorter form.
		case *ast.Image:
			link(n, n.Destination)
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

// bareMention reads a word that could be a path within the skill: it has a slash or an extension.
func bareMention(word, folder string) (mention, bool) {
	if len(word) > maxPathBytes || !strings.Contains(word, ".") && !strings.Contains(word, "/") {
		return mention{}, false
	}
	m := mention{kind: BarePath}
	word, _, _ = strings.Cut(strings.TrimLeft(word, "*@"), "#")
	m.path, m.rooted = cutRootVariable(strings.TrimRight(word, ".:!?*"))
	// A skill may name its files by where it expects to be installed.
	if _, installed, ok := strings.Cut(m.path, "skills/"); ok && folder != "" {
		if _, rest, ok := strings.Cut("/"+installed, "/"+folder+"/"); ok {
			m.path, m.rooted, m.guess = rest, true, true
		}
	}
	// A pattern for files, such as guides/{language}.md, stands for their folder.
	if dir, base := path.Split(m.path); strings.ContainsAny(base, "*{<") {
		m.path, m.guess = dir, true
	}
	relative := strings.ContainsAny(m.path, "./") && strings.Trim(m.path, "./") != "" && m.path[0] != '/'
	return m, relative && !strings.ContainsAny(m.path, `:*?[]{}<>$~\&%`)
}

// endsPath reports whether r separates a path from the prose or the command around it.
func endsPath(r rune) bool {
	switch r {
	case ' ', '\t', '\n', '"', '\'', '`', '(', ')', ',', ';', '=', '|':
		return true
	}
	return r >= utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
}
