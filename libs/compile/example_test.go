package compile_test

import (
	"fmt"
	"log"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/rule"
)

func Example() {
	text := "1. Run `go test ./...`.\n2. Push with `git push`.\n"
	draft, err := compile.NewDraft(&contracts.Source{Bundle: contracts.Bundle{
		Folder: "ship", Entry: "SKILL.md", Files: []contracts.File{{Path: "SKILL.md", Data: []byte(text)}},
	}})
	if err != nil {
		log.Fatal(err)
	}
	// Draft.Summarize would add runs to the summary. With none, the text alone makes the machine.
	m, err := draft.Machine(compile.NewSummary())
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range m.Rules {
		fmt.Println(r.Step, r.Kind+":", rule.Describe(&r))
	}
	// Output:
	// step1 before: `go test` succeeds before `git push`, and again after an edit
	// step1 evidence: ending as "done" needs the latest `go test` to have succeeded, and again after an edit
	// step2 must: `git push` succeeds before the work is done
}
