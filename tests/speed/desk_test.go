//go:build unix

package speed

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
)

var seed = flag.Uint64("seed", 1, "the seed of the generated skills and traces")

// A desk is a working folder and a store.
type desk struct{ dir, home string }

func (d desk) command(b *testing.B, args ...string) *exec.Cmd {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), binary, args...)
	cmd.Dir, cmd.Env = d.dir, append(os.Environ(), "SKILLWRIGHT_HOME="+d.home, "SKILLWRIGHT_NATS_URL=", "SKILLWRIGHT_REDIS_URL=")
	return cmd
}

// run runs a command that must succeed. Only those that judge may have findings.
func (d desk) run(b *testing.B, args ...string) *os.ProcessState {
	b.Helper()
	cmd := d.command(b, args...)
	if out, err := cmd.CombinedOutput(); err != nil && (cmd.ProcessState.ExitCode() != 1 || args[0] != "check" && args[0] != "replay") {
		b.Fatalf("%q: %v\n%s", args, err, out)
	}
	return cmd.ProcessState
}

func (d desk) write(b *testing.B, name, text string) {
	b.Helper()
	name = filepath.Join(d.dir, name)
	must(b, os.MkdirAll(filepath.Dir(name), 0o777))
	must(b, os.WriteFile(name, []byte(text), 0o777))
}

// A size says how large the generated skill is, and how many of the corpus's skills are stored beside it.
type size struct {
	name                         string
	steps, pages, traces, others int
}

// BenchmarkUse times each command and each MCP tool on a generated skill. Another -seed gives inputs that nothing has seen.
func BenchmarkUse(b *testing.B) {
	needCorpus(b)
	for _, s := range []size{{"small", 3, 2, 10, 0}, {"large", 40, 100, 1000, 50}} {
		b.Run(s.name, func(b *testing.B) {
			d := s.furnish(b)
			b.Run("mcp", d.benchMCP)
			b.Run("cli", d.benchCommands)
		})
	}
}

// furnish returns a desk with the skill "made", its traces in runs.jsonl, and its build in "built" and in the store.
func (s size) furnish(b *testing.B) desk {
	b.Helper()
	d, random, words := desk{b.TempDir(), b.TempDir()}, rand.New(rand.NewPCG(*seed, 0)), corpusWords(b)
	sentence := func() string {
		at := random.IntN(len(words) - 12)
		return strings.Join(words[at:at+12], " ") + "."
	}

	var text strings.Builder
	text.WriteString("---\nname: made\ndescription: Mark each stage of a job as done.\n---\n\n")
	for i := range s.steps {
		fmt.Fprintf(&text, "%d. Run `%s`.\n", i+1, stage(i))
		d.write(b, "work/"+stage(i), "#!/bin/sh\n")
	}
	text.WriteString("\n## Background\n\n")
	common := "## Terms\n\n" + sentence() + " " + sentence() + "\n"
	for i := range s.pages {
		fmt.Fprintf(&text, "- [Page %d](pages/%d.md)\n", i, i)
		var page strings.Builder
		for range 8 {
			fmt.Fprintf(&page, "## %s\n\n%s %s\n\n- %s\n- %s\n\n", sentence(), sentence(), sentence(), sentence(), sentence())
		}
		d.write(b, fmt.Sprintf("made/pages/%d.md", i), page.String()+common)
	}
	d.write(b, "made/SKILL.md", text.String())

	var runs []byte
	for i := range s.traces {
		t := contracts.Trace{Format: contracts.TraceFormat, ID: fmt.Sprint(i), Outcome: contracts.OutcomeSuccess, Events: []contracts.Event{{Kind: contracts.EventUser, Text: sentence()}}}
		for step := range s.steps {
			t.Events = append(t.Events, contracts.Event{Kind: contracts.EventTool, Name: "Bash", Args: fmt.Appendf(nil, `{"command":%q}`, stage(step)), Result: sentence()})
		}
		if skipped := 1 + random.IntN(s.steps); i%5 == 0 {
			t.Events, t.Outcome = slices.Delete(t.Events, skipped, skipped+1), contracts.OutcomeFailure
		}
		line, err := contracts.Marshal(t)
		must(b, err)
		runs = append(append(runs, line...), '\n')
	}
	d.write(b, "runs.jsonl", string(runs))

	for _, skill := range fiftySkills()[:s.others] {
		desk{home: d.home}.run(b, "build", skill, "-o", b.TempDir())
	}
	d.run(b, "build", "made", "-o", "untaught")
	d.run(b, "build", "made", "--traces", "runs.jsonl", "-o", "built")
	// This waits for the evolver, whose epoch would otherwise fall to the first command that is timed.
	d.run(b, "traces", "publish", "--skill", "made", "runs.jsonl")
	return d
}

// stage names the script of a step. The compiler would take a number in it for a sample, which needs a model.
func stage(i int) string { return fmt.Sprintf("./stage-%c%c.sh", 'a'+i/26, 'a'+i%26) }

// corpusWords returns the plain words of the corpus's skills, in their order.
func corpusWords(b *testing.B) (words []string) {
	b.Helper()
	for _, skill := range fiftySkills() {
		text, err := os.ReadFile(filepath.Join(skill, "SKILL.md"))
		must(b, err)
		words = append(words, strings.Fields(string(text))...)
	}
	return slices.DeleteFunc(words, func(word string) bool {
		return strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
	})
}
