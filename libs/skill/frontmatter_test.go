package skill_test

import "testing"

func TestFrontMatter(t *testing.T) {
	for _, tc := range []struct{ name, fields, description string }{
		{"plain", "description: Cuts it.", "Cuts it."},
		{"quoted", `description: "Say \"go\": now"`, `Say "go": now`},
		{"unquoted colon", "description: Use when: tagging", "Use when: tagging"},
		{"colon on a continuation line", "description: Cuts it.\n  Use when: tagging", "Cuts it. Use when: tagging"},
		{"only on a continuation line", "description:\n  Use when: tagging", "Use when: tagging"},
		{"keywords line", "description: Cuts it.\n\n  Keywords: tag, ship", "Cuts it. Keywords: tag, ship"},
		{"wrapped", "description: Cuts\n  it.", "Cuts it."},
		{"wrapped without indentation", "description: Cuts\nit.", "Cuts it."},
		{"folded", "description: >-\n  Cuts\n  it.", "Cuts it."},
		{"literal", "description: |\n  Cuts\n  it.", "Cuts\nit."},
		{"block scalar indented with a tab", "description: >\n\tCuts it.", "Cuts it."},
		{"unescaped quotes", `description: "Say "go" now"`, `Say "go" now`},
		{"starts with a backtick", "description: `git tag` helper", "`git tag` helper"},
		{"brackets", "description: [TODO]", "[TODO]"},
		{"dashes in a value", "description: a --- b", "a --- b"},
		{"a bad field spoils no other", "argument-hint: [a] [b]\ndescription: |\n  Cuts\n  it.", "Cuts\nit."},
		{"nested maps", "metadata:\n  a:\n    description: no\ndescription: yes", "yes"},
		{"alias", "summary: &s Cuts it.\ndescription: *s", "Cuts it."},
		{"duplicate", "description: a\ndescription: b", "b"},
		{"null", "description: ~", "First paragraph."},
		{"absent", "# a comment", "First paragraph."},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s, err := open("---\nname: release\n" + tc.fields + "\n---\n# Title\n\nFirst paragraph.\n\n---\n")
			must(t, err)
			equal(t, "name", s.Name, "release")
			equal(t, "description", s.Description, tc.description)
			equal(t, "first clause", s.Outline[0].Text, "Title")
		})
	}
}

func TestFrontMatterBounds(t *testing.T) {
	for _, tc := range []struct {
		name, text, wantName string
		line                 int
	}{
		{"none", "Go.\n", "demo", 1},
		{"empty", "---\n---\nGo.\n", "demo", 3},
		{"after blank lines", "\n\n---\nname: a\n---\nGo.\n", "a", 6},
		{"spaces after the dashes", "--- \nname: a\n---\t\nGo.\n", "a", 4},
		{"unclosed", "---\nname: a\n\nGo.\n", "a", 4},
		{"JSON", "---\n{\"name\": \"a\"}\n---\nGo.\n", "a", 4},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s, err := open(tc.text)
			must(t, err)
			equal(t, "name", s.Name, tc.wantName)
			equal(t, "description", s.Description, "Go.")
			equal(t, "line", s.Outline[0].Line, tc.line)
		})
	}
}
