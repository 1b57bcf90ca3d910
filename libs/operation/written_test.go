package operation

import (
	"slices"
	"strings"
	"testing"
)

func TestParseWritten(t *testing.T) {
	for text, want := range map[string]string{
		"go test ./...":            "known go test, literal",
		"git tag":                  "known git tag, literal",
		"git tag <version>":        "known git tag",
		"pytest {{path}} [-k ...]": "known pytest",
		"mvn clean test":           "known mvn test, literal",
		"make lint || true":        "optional known make lint, optional true, literal",
		"./scripts/check":          "known check, literal",
		"docker":                   "docker, literal",
		"<command>":                "",
	} {
		commands, literal := ParseWritten(text)
		var parts []string
		for _, c := range commands {
			parts = append(parts, map[bool]string{true: "optional "}[c.Optional]+map[bool]string{true: "known "}[c.Known]+c.Name)
		}
		if literal {
			parts = append(parts, "literal")
		}
		if got := strings.Join(parts, ", "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

var blocks = map[string][]Statement{
	"# Test\ngo test <pkg>\ngit push # last": {{"go test <pkg>", "Test"}, {"git push", "last"}},
	"$ make \\\n  test\nok (1s)\n$ ls":       {{Text: "make \\\n  test"}, {Text: "ls"}},
	"cd a; make":                             {{Text: "cd a; make"}},
	"func main() {":                          nil,
}

func TestStatements(t *testing.T) {
	for block, want := range blocks {
		if got := Statements(block); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", block, got, want)
		}
	}
}

// FuzzStatements requires that statements are the author's own text, none of it twice.
func FuzzStatements(f *testing.F) {
	for block := range blocks {
		f.Add(block)
	}
	f.Fuzz(func(t *testing.T, block string) {
		rest := strings.Join(codeLines(block), "\n")
		for _, s := range Statements(block) {
			var found bool
			if _, rest, found = strings.Cut(rest, s.Text); !found {
				t.Fatalf("%q does not come next in the block", s.Text)
			}
			ParseWritten(s.Text)
		}
	})
}
