// Package report renders a machine, its check and its replay as one HTML page.
//
// The page refers to nothing outside itself, and its Content-Security-Policy
// admits only its own style sheet and script. The script adds highlighting;
// everything can be read without it. Equal arguments give equal bytes.
//
// Skills and traces are untrusted. Their text reaches the page through
// html/template or through markup, both of which escape it, and never becomes
// part of an id or a link: anchors are made from positions in the machine.
package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/skillwright/skillwright/contracts"
)

// Render writes the page for a machine and its review. That may be of no runs, and z may be nil.
// The machine need not be valid: a page is wanted most when it is not.
func Render(w io.Writer, m *contracts.Machine, review *contracts.Review, z *Compression) error {
	p := newPage(newSource(m, review))
	p.Tokens = newTokenSection(z)
	return execute(w, "page.html", p)
}

func execute(w io.Writer, template string, data any) error {
	out := bufio.NewWriter(w)
	err := pageTemplate().ExecuteTemplate(out, template, data)
	if err == nil {
		err = out.Flush()
	}
	if err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}
