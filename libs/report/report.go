// Package report renders a machine, its check and its replay as one HTML page.
package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"sync"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/rule"
)

//go:embed page.html
var source string

var parsed = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{"describe": rule.Describe}).Parse(source))
})

// Render writes the page for m and its check c. The replay r may be nil or hold no traces.
func Render(w io.Writer, m *contracts.Machine, c *contracts.Check, r *contracts.Replay) error {
	err := parsed().Execute(w, struct {
		Machine *contracts.Machine
		Check   *contracts.Check
		Replay  *contracts.Replay
	}{m, c, r})
	if err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}
