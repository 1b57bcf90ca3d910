//go:build unix

package speed

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/model/modeltest"
)

// benchCommands times whole processes. Those that change the store come last.
func (d desk) benchCommands(b *testing.B) {
	d.run(b, "zip", "made", "-o", "zipped")
	d.run(b, "backup", "saved")
	d.write(b, "tasks.yaml", "format: skillwright.tasks/1\ntasks:\n  - {id: all, inputs: {request: Go.}, setup: cp $TASKS_DIR/work/* ., checks: [{run: 'true'}]}\n")
	// Eval wants a model, though this machine asks it nothing.
	b.Setenv("OPENAI_BASE_URL", modeltest.Serve(b, func(*model.Request) (*model.Reply, error) {
		b.Error("the model was asked")
		return new(model.Reply), nil
	}))
	n := 0
	// A # in a line becomes a new number each time, and a fresh line gets an empty store.
	for _, c := range []struct {
		name, line string
		fresh      bool
	}{
		{name: "check", line: "check made"},
		{name: "check-build", line: "check built"},
		{name: "build", line: "build made --traces runs.jsonl -o out#", fresh: true},
		{name: "replay", line: "replay built runs.jsonl"},
		{name: "traces-show", line: "traces show runs.jsonl"},
		{name: "zip", line: "zip made -o out#"},
		{name: "unzip", line: "unzip zipped -o out#"},
		{name: "audit", line: "audit made zipped"},
		{name: "view", line: "view made --task file"},
		{name: "diff", line: "diff untaught built"},
		{name: "guardrails", line: "guardrails"},
		{name: "hook-install", line: "hook install --client codex --project --dry-run"},
		{name: "evolve", line: "evolve built --traces runs.jsonl -o out#", fresh: true},
		{name: "export", line: "export made -o out#"},
		{name: "versions", line: "versions made"},
		{name: "bank-search", line: "bank search file"},
		{name: "dead-list", line: "dead list"},
		{name: "backup", line: "backup out#"},
		{name: "restore", line: "restore saved", fresh: true},
		{name: "run", line: "run made --input request=Go#. --workdir work"},
		{name: "runs-list", line: "runs list"},
		{name: "eval", line: "eval built --tasks tasks.yaml --model openai/none --arms machine --fresh"},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				n++
				on := d
				if c.fresh {
					on.home = b.TempDir()
				}
				on.run(b, strings.Fields(strings.ReplaceAll(c.line, "#", fmt.Sprint(n)))...)
			}
		})
	}
	b.Run("patch", func(b *testing.B) {
		for b.Loop() {
			n++
			d.write(b, "note.diff", fmt.Sprintf("--- /dev/null\n+++ b/note%d.md\n@@ -0,0 +1 @@\n+A note.\n", n))
			d.run(b, "patch", "made", "note.diff")
		}
	})
	b.Run("rollback", func(b *testing.B) {
		listed, err := d.command(b, "versions", "made", "--json").Output()
		must(b, err)
		versions := gjson.GetBytes(listed, "versions.#.version").Array()
		for i := 1; b.Loop(); i++ {
			d.run(b, "rollback", "made", versions[i%2].Str)
		}
	})
}
