package skill_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/libs/skill"
	"github.com/skillwright/skillwright/libs/tokens"
)

func TestLint(t *testing.T) {
	fields := func(yaml string) tree { return tree{"demo/SKILL.md": "---\n" + yaml + "\n---\nGo.\n"} }
	body := func(text string, others ...string) tree {
		files := tree{"demo/SKILL.md": header + text}
		for pair := range slices.Chunk(others, 2) {
			files[pair[0]] = pair[1]
		}
		return files
	}
	const valid = "name: demo\ndescription: a\n"
	for _, tc := range []struct {
		name  string
		files tree
		path  string // demo by default
		want  []string
	}{
		{name: "clean", files: body("Go.")},
		{name: "absent", want: []string{"error no-skill demo:1"}},
		{name: "binary", files: body("\x00"), want: []string{"error not-text demo/SKILL.md:5"}},
		{name: "nested too deep", files: body(strings.Repeat(">", 40)), want: []string{"error over-limit demo/SKILL.md:5"}},
		{name: "entry is a loop", files: tree{"demo/SKILL.md": "-> SKILL.md"}, want: []string{"error unreadable demo/SKILL.md:1"}},
		{name: "BOM", files: tree{"demo/SKILL.md": "\uFEFF" + header + "Go."}, want: []string{"warning encoding demo/SKILL.md:1"}},
		{name: "Latin-1", files: body("caf\xe9"), want: []string{"warning encoding demo/SKILL.md:1"}},
		{name: "lower case", files: tree{"demo/skill.md": header + "Go."}, want: []string{"warning entry-case demo/skill.md:1"}},

		{name: "no front matter", files: tree{"demo/SKILL.md": "Go."}, want: []string{"error front-matter-missing demo/SKILL.md:1"}},
		{name: "a lone file needs none", files: tree{"a.md": "Go."}, path: "a.md", want: []string{"note front-matter-missing a.md:1"}},
		{name: "unclosed", files: tree{"demo/SKILL.md": "---\n" + valid + "\nGo."}, want: []string{"error front-matter-unclosed demo/SKILL.md:1"}},
		{name: "late", files: tree{"demo/SKILL.md": "\n" + header + "Go."}, want: []string{"warning front-matter-late demo/SKILL.md:2"}},
		{name: "colon", files: fields("name: demo\ndescription: a: b"), want: []string{"warning yaml-invalid demo/SKILL.md:3"}},
		{name: "duplicate", files: fields(valid + "name: demo"), want: []string{"warning field-duplicate demo/SKILL.md:4"}},
		{name: "types", files: fields(valid + "metadata: a\nargument-hint: [file]"), want: []string{
			"warning field-type demo/SKILL.md:4", "warning field-type demo/SKILL.md:5", "note field-unknown demo/SKILL.md:5",
		}},
		{name: "required fields", files: fields("license: MIT\ndescription:"), want: []string{
			"error name-missing demo/SKILL.md:1", "error description-missing demo/SKILL.md:3",
		}},
		{name: "capital", files: fields("name: Demo\ndescription: a"), want: []string{"error name-invalid demo/SKILL.md:2"}},
		{name: "two hyphens", files: fields("name: de--mo\ndescription: a"), want: []string{"error name-invalid demo/SKILL.md:2"}},
		{name: "long name", files: fields("description: a\nname: " + strings.Repeat("a", 65)), want: []string{"error name-invalid demo/SKILL.md:3"}},
		{name: "other name", files: fields("name: 发布\ndescription: a"), want: []string{"warning name-mismatch demo/SKILL.md:2"}},
		{name: "names compare after NFKC", files: fields("name: ｄｅｍｏ\ndescription: a")},
		{name: "lengths are in characters", files: fields("name: demo\ndescription: " + strings.Repeat("发", 1024))},
		{name: "long values", files: fields("name: demo\ndescription: " + strings.Repeat("a", 1025) + "\ncompatibility: " + strings.Repeat("a", 501)), want: []string{
			"error description-too-long demo/SKILL.md:3", "warning compatibility-too-long demo/SKILL.md:4",
		}},
		{name: "hash", files: fields("name: demo\ndescription: Posts to #general"), want: []string{"warning description-cut demo/SKILL.md:3"}},
		{name: "comment", files: fields("name: demo\ndescription: Posts. # short")},
		{name: "angle brackets", files: fields("name: demo\ndescription: Reads <file>"), want: []string{"note description-brackets demo/SKILL.md:3"}},

		{name: "empty", files: body(""), want: []string{"warning body-empty demo/SKILL.md:4"}},
		{name: "long", files: body(strings.Repeat("- Go.\n", 501)), want: []string{"note body-long demo/SKILL.md:5"}},
		{name: "open fence", files: body("```\na\n```\n```sh\nb\n"), want: []string{"warning fence-unclosed demo/SKILL.md:8"}},
		{name: "awk", files: body("Fix $1.\n\n    awk '{print $2}'\n\nIt costs $5.00."), want: []string{"warning dollar-digit demo/SKILL.md:7"}},
		{name: "escaped price", files: body(`It costs \$5.00.`)},
		{name: "commands", files: body("Status: !`git status`\n\nStop!`x` and ! `y`\n\n```!\nls\n```"), want: []string{
			"note load-command demo/SKILL.md:5", "note load-command demo/SKILL.md:9",
		}},

		{name: "broken links", files: body("[a](a.md)\n![b](b.png)", "demo/a.md", "\n[c](c.md#top)"), want: []string{
			"error link-missing demo/SKILL.md:6", "error link-missing demo/a.md:2",
		}},
		{name: "links to no file", files: body("[a](https://example.com/a.md) [b](#top) [c](url) [d](/etc/d.md) [e]({name}.md) `[f](f.md)`\n```\n[g](g.md)\n```")},
		{name: "unreachable file", files: body("Go.", "demo/a.md", "[b](b.md)", "demo/README.md", ""), want: []string{
			"note file-unreferenced demo/SKILL.md:1", "warning link-missing demo/a.md:1",
		}},
		{name: "outside", files: body("[a](../a.md)\n[b](../b.md)\n[a](../a.md)", "a.md", ""), want: []string{
			"note link-outside demo/SKILL.md:5", "warning link-outside demo/SKILL.md:6",
		}},
		{name: "bare paths", files: body("Run `scripts/b.sh`.\nRead references/c.md.\nEdit src/main.go and assets/logo.png.\n```\nscripts/d.sh\n```", "demo/scripts/a.sh", ""), want: []string{
			"warning path-missing demo/SKILL.md:5", "warning path-missing demo/SKILL.md:6",
		}},
		{name: "deep", files: body("See a.md.", "demo/a.md", "See b.md.", "demo/b.md", ""), want: []string{"note reference-deep demo/SKILL.md:1"}},
		{name: "binary reference", files: body("See a.md.", "demo/a.md", "\x00"), want: []string{"warning not-text demo/a.md:1"}},
		{name: "a subskill has its own report", files: body("Go.", "demo/sub/SKILL.md", "[a](a.md)")},
		{name: "a subskill may link to its parent", files: tree{"SKILL.md": "", "demo/SKILL.md": header + "[up](../SKILL.md)"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Chdir(tc.files.write(t))
			path := cmp.Or(tc.path, "demo")
			report := skill.Lint(path)
			var got []string
			for _, f := range report.Findings {
				got = append(got, fmt.Sprintf("%s %s %s:%d", f.Severity, f.Code, f.File, f.Line))
				if f.Message == "" || f.Fix == "" {
					t.Errorf("%+v lacks a message or a fix", f)
				}
			}
			equal(t, "findings", got, tc.want)
			_, err := skill.Load(path)
			equal(t, "loaded", report.Loaded, err == nil)
		})
	}
}

func TestLintSuggestsANamesake(t *testing.T) {
	t.Chdir(tree{"demo/SKILL.md": header + "[a](forms.md) docs/", "demo/docs/FORMS.md": ""}.write(t))
	findings := skill.Lint("demo").Findings
	if len(findings) != 1 || !strings.Contains(findings[0].Fix, "docs/FORMS.md") {
		t.Errorf("got %+v, want one finding whose fix names docs/FORMS.md", findings)
	}
}

func TestReferences(t *testing.T) {
	t.Chdir(tree{
		"demo/SKILL.md": header + strings.Join([]string{
			"[a](docs/a%20b.md#top) and [again][1].",
			"Run `python ${CLAUDE_SKILL_DIR}/run.py --fast`.",
			"先读 docs/c.md。",
			"Pick from **docs/*.md**, or ~/.claude/skills/demo/run.py.",
			"[gone](gone.md), [out](../out.md)",
			"\n[1]: <docs/a b.md>",
		}, "\n"),
		"demo/docs/a b.md": "", "demo/docs/c.md": "```\n./run.py\n```\n[up](../SKILL.md), c.md", "demo/run.py": "", "out.md": "",
	}.write(t))
	equal(t, "references", skill.Lint("demo").References, []skill.Reference{
		{From: "SKILL.md", Line: 5, To: "docs/a b.md", Kind: skill.Link},
		{From: "SKILL.md", Line: 6, To: "run.py", Kind: skill.BarePath},
		{From: "SKILL.md", Line: 7, To: "docs/c.md", Kind: skill.BarePath},
		{From: "SKILL.md", Line: 8, To: "docs", Kind: skill.BarePath},
		{From: "SKILL.md", Line: 8, To: "run.py", Kind: skill.BarePath},
		{From: "SKILL.md", Line: 9, To: "gone.md", Kind: skill.Link, Missing: true},
		{From: "SKILL.md", Line: 9, To: "../out.md", Kind: skill.Link, Outside: true},
		{From: "docs/c.md", Line: 2, To: "run.py", Kind: skill.BarePath},
		{From: "docs/c.md", Line: 4, To: "SKILL.md", Kind: skill.Link},
	})
}

func TestTiers(t *testing.T) {
	const body, notes, script = "Read notes.md, then run it.\n", "Tag the commit first.\n", "git push --tags\n"
	dir := tree{"SKILL.md": header + body, "notes.md": notes, "run.sh": script, "logo.png": "PNG\x00", "skillwright.yaml": "rules: []"}.write(t)
	equal(t, "tokens", skill.Lint(dir).Tokens, &skill.Tiers{
		Catalog:    tokens.Count("demo") + tokens.Count("Cuts a release."),
		Activation: tokens.Count(body),
		OnDemand:   tokens.Count(notes) + tokens.Count(script),
	})
}
