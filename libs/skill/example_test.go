package skill_test

import (
	"fmt"
	"log"

	"github.com/skillwright/skillwright/libs/skill"
)

func ExampleLoad() {
	s, err := skill.Load("testdata/release")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Name, "-", s.Description)
	for c := range s.Clauses() {
		fmt.Printf("%-6s %s:%-2d %s\n", c.ID, c.File, c.Line, c.Text)
	}
	// Output:
	// release - Cuts a release. Use when: a version is ready.
	// S1     SKILL.md:5  Release
	// S1.1   SKILL.md:7  Run `go test ./...`.
	// S1.1.1 SKILL.md:8  If it fails, stop.
	// S1.2   SKILL.md:9  Write the notes in [our style](style.md).
}

func ExampleLint() {
	for _, f := range skill.Lint("testdata/release").Findings {
		fmt.Printf("%s:%d %s: %s\n  %s\n", f.File, f.Line, f.Severity, f.Message, f.Fix)
	}
	// Output:
	// testdata/release/SKILL.md:3 warning: `description` is not valid YAML, so strict clients drop the skill
	//   put the value in quotes, or indent it under `>-`
	// testdata/release/SKILL.md:9 error: style.md does not exist
	//   add the file, or correct the link
}
