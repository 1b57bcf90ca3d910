//go:build unix

// Package speed times the binary as its users call it, on the corpus and on generated skills.
package speed

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/trace"
	"github.com/skillwright/skillwright/tests/internal/command"
)

const corpus = "../../../shared/corpus"

var binary string

func TestMain(m *testing.M) { command.Main(m, &binary) }

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func needCorpus(b *testing.B) {
	b.Helper()
	if _, err := os.Stat(corpus); err != nil {
		b.Skipf("the corpus is not beside the repository: %v", err)
	}
}

// runner returns a function that runs the command with a new store and notes its peak memory.
func runner(b *testing.B) func(args ...string) {
	b.Helper()
	needCorpus(b)
	var peak float64
	return func(args ...string) {
		state := desk{home: b.TempDir()}.run(b, args...)
		// Linux counts in KiB, and macOS in bytes.
		size := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
		if runtime.GOOS != "darwin" {
			size *= 1024
		}
		peak = max(peak, size/1e6)
		b.ReportMetric(peak, "peak-MB")
	}
}

func BenchmarkHelp(b *testing.B) {
	run := runner(b)
	for b.Loop() {
		run("--help")
	}
}

func fiftySkills() []string {
	skills, _ := filepath.Glob(filepath.Join(corpus, "skills", "[a-z]*", "*", "SKILL.md"))
	for i, entry := range skills {
		skills[i] = filepath.Dir(entry)
	}
	return skills
}

// BenchmarkZipFiftySkills starts the command for each in turn, and has it write the copy.
func BenchmarkZipFiftySkills(b *testing.B) {
	run, skills := runner(b), fiftySkills()
	for b.Loop() {
		for _, skill := range skills {
			run("zip", skill, "-o", b.TempDir())
		}
	}
}

var (
	policy = filepath.Join(corpus, "traces", "tau2-airline")
	runs   = []string{policy, filepath.Join(corpus, "traces", "tau-airline")}
)

func buildArgs(b *testing.B, traces ...string) []string {
	b.Helper()
	args := []string{"build", filepath.Join(policy, "policy.md"), "--tools", filepath.Join(policy, "tools.json"), "-o", filepath.Join(b.TempDir(), "out"), "--traces"}
	return append(args, traces...)
}

// BenchmarkBuild builds from the corpus's 345 airline runs as they are shipped, and then from one and ten copies of them in one format.
func BenchmarkBuild(b *testing.B) {
	b.Run("shipped", func(b *testing.B) {
		run := runner(b)
		for b.Loop() {
			run(buildArgs(b, runs...)...)
		}
	})
	for _, n := range []int{1, 10} {
		b.Run(fmt.Sprintf("copies=%d", n), func(b *testing.B) {
			run, file := runner(b), copies(b, n)
			for b.Loop() {
				run(buildArgs(b, file)...)
			}
		})
	}
}

// copies writes each run n times, made distinct by a last message, since the archive keeps a run only once.
func copies(b *testing.B, n int) string {
	b.Helper()
	file, err := os.Create(filepath.Join(b.TempDir(), "runs.jsonl"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	w := bufio.NewWriter(file)
	for t, err := range trace.Read(runs...) {
		for i := 0; i < n && err == nil; i++ {
			c := *t
			c.Events = append(slices.Clip(t.Events), contracts.Event{Kind: contracts.EventUser, Text: fmt.Sprint("Bye ", i)})
			var line []byte
			if line, err = contracts.Marshal(c); err == nil {
				_, err = w.Write(append(line, '\n'))
			}
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}
