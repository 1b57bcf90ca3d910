package operation

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/skillwright/skillwright/contracts"
)

func readTools(t *testing.T, content string) ([]contracts.Tool, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "tools.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadTools(path)
}

func TestReadTools(t *testing.T) {
	const (
		head   = `"name":"set_state","description":"Sets it.",`
		schema = `{"properties":{"to":{"type":"string","enum":["on","off"]},"at":{"type":["string","null"]}},"required":["to"]}`
	)
	for name, c := range map[string]struct {
		content string
		hint    contracts.Effect
	}{
		"OpenAI chat":      {content: `[{"type":"function","function":{` + head + `"parameters":` + schema + `}}]`},
		"OpenAI responses": {content: `[{"type":"function",` + head + `"parameters":` + schema + `}]`},
		"Anthropic":        {content: "\uFEFF{\r\n\"tools\":[{" + head + `"input_schema":` + schema + "}]\r\n}\r\n"},
		"MCP":              {`{"result":{"tools":[{` + head + `"inputSchema":` + schema + `,"annotations":{"readOnlyHint":true}}]}}`, contracts.EffectRead},
		"MCP, destructive": {`[{` + head + `"inputSchema":` + schema + `,"annotations":{"destructiveHint":true}}]`, contracts.EffectWrite},
	} {
		want := []contracts.Tool{{Name: "set_state", Description: "Sets it.", Hint: c.hint, Params: []contracts.Param{
			{Name: "at", Type: contracts.TypeAny},
			{Name: "to", Type: contracts.TypeString, Required: true, Enum: []string{"on", "off"}},
		}}}
		got, err := readTools(t, c.content)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, tools (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestReadToolsFaults(t *testing.T) {
	for content, want := range map[string]string{
		"[\r\n{\"name\":}]":           "tools.json:2: invalid JSON",
		`{"name":"a"}`:                "tools.json: expected an array of tools",
		`[{"name":"a"},{}]`:           "tools.json: tool 2 has no name",
		`[{"name":"a"},{"name":"a"}]`: `tools.json: the tool "a" is declared twice`,
	} {
		if _, err := readTools(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", content, err, want)
		}
	}
}
