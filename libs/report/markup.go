package report

import (
	"html"
	"html/template"
	"strconv"
	"strings"
	"unicode"

	"github.com/skillwright/skillwright/libs/excerpt"
)

// maxProse limits, in bytes, a piece of text from a skill or a trace.
const maxProse = 900

// A markup collects HTML for the parts of the page that grow with the machine,
// where html/template's reflection would dominate the time.
type markup struct{ b strings.Builder }

// A literal is a string constant in this package. A string variable does not
// convert to it implicitly, so text cannot be taken for markup by mistake.
type literal string

// add appends format, with each % replaced by the next argument. A string is
// escaped, and is safe as an element's text or inside a quoted attribute.
func (m *markup) add(format literal, args ...any) {
	rest := string(format)
	for _, arg := range args {
		var before string
		before, rest, _ = strings.Cut(rest, "%")
		m.b.WriteString(before)
		switch arg := arg.(type) {
		case int:
			var digits [20]byte
			m.b.Write(strconv.AppendInt(digits[:0], int64(arg), 10))
		case string:
			m.b.WriteString(html.EscapeString(printable(arg)))
		case template.HTML:
			m.b.WriteString(string(arg))
		default:
			panic("report: an argument of markup.add is not an int, a string or HTML")
		}
	}
	m.b.WriteString(rest)
}

func (m *markup) html() template.HTML { return template.HTML(m.b.String()) }

// printable replaces control characters, with which git would take the page for a binary file.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && !unicode.IsSpace(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// prose renders text with Markdown's code spans, fences and bold type. All else in it stays as it is.
func prose(text string) template.HTML {
	var m markup
	for text = excerpt.Start(strings.TrimSpace(text), maxProse); text != ""; {
		start := strings.IndexAny(text, "`*")
		if start < 0 {
			start = len(text)
		}
		m.add("%", text[:start])
		if text = text[start:]; text == "" {
			break
		}
		rest := strings.TrimLeft(text, text[:1])
		mark := text[:len(text)-len(rest)]
		inner, after, closed := strings.Cut(rest, mark)
		switch {
		case strings.HasPrefix(mark, "```") && strings.Contains(inner, "\n"):
			_, code, _ := strings.Cut(inner, "\n")
			m.add(`<code class="block">%</code>`, strings.TrimRight(code, " \r\n"))
			text = strings.TrimLeft(after, "\r\n")
		case closed && mark[0] == '`':
			m.add("<code>%</code>", inner)
			text = after
		case closed && mark == "**" && strings.Count(inner, "`")%2 == 0:
			m.add("<b>%</b>", prose(inner))
			text = after
		default:
			m.add("%", mark)
			text = rest
		}
	}
	return m.html()
}

// breakable renders an id so that a line may break after each of its dots.
func breakable(id string) template.HTML {
	var m markup
	for part := range strings.SplitAfterSeq(id, ".") {
		if m.b.Len() > 0 {
			m.add("<wbr>")
		}
		m.add("%", part)
	}
	return m.html()
}

// HTML renders the clause with its place.
func (q *quote) HTML() template.HTML {
	var m markup
	m.add(`<blockquote><cite>%</cite>%</blockquote>`, strings.TrimSpace(q.Place+"  "+q.ID), prose(q.Text))
	return m.html()
}

// HTML renders the link, or its bare text if it leads nowhere.
func (l link) HTML() template.HTML {
	var m markup
	if l.Href == "" {
		m.add(`<span class="ref">%</span>`, l.Text)
	} else {
		m.add(`<a class="ref" href="%">%</a>`, l.Href, breakable(l.Text))
	}
	return m.html()
}
