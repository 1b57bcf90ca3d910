package report

import (
	"html/template"
	"strings"

	"github.com/skillwright/skillwright/contracts"
)

// Graph draws m as its report does, for a page that has the [Theme]. The state at position i is
// the element with the id n<i>, and an edge has the positions of its ends in data-from and data-to.
func Graph(m *contracts.Machine) (template.HTML, error) {
	var html strings.Builder
	err := pageTemplate().ExecuteTemplate(&html, "sheets", newSource(m, new(contracts.Review)).graph())
	return template.HTML(html.String()), err
}

// Theme returns the style sheet of the report's colours, type and graph, without that of its layout.
func Theme() string { return theme }

// Sources returns the Content-Security-Policy sources that admit a report's own style
// sheet and script. A page that frames a report from a blob passes its policy on to it.
func Sources() (style, script string) {
	css, js := inline()
	return hashSource(css), hashSource(js)
}
