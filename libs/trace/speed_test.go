package trace_test

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/libs/trace"
)

// A client says how to make transcripts of any length from recorded ones.
type client struct {
	samples string
	// start returns the lines that begin a use.
	start func(id string) string
}

var clients = map[string]client{
	"claude": {"formats/claude-code/[psc]*.jsonl", func(id string) string {
		return lines(`{"parentUuid":"none","uuid":"`+id+`",`+command("release", "")+"}", `{"parentUuid":"`+id+`",`+skillText+"}")
	}},
	"codex": {"formats/codex/[ps]*.jsonl", func(id string) string {
		return lines(codexTurn(id), codexSays("user", "$release"), codexSkill("release"))
	}},
}

// synthesise writes files of about a size, and returns their folder, their total size and the number of
// uses in them. Each repeats the samples under new ids, and starts a use every so many times if that is not 0.
func (c client) synthesise(b *testing.B, files, size, every int) (folder string, total int64, uses int) {
	b.Helper()
	var samples []string
	for _, path := range corpus(b, c.samples) {
		text, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		// A prompt without a parent would read as a rewind to the beginning.
		sample := strings.ReplaceAll(string(text), `"parentUuid":null`, `"parentUuid":"none"`)
		samples = append(samples, regexp.MustCompile(`"[0-9a-f]{8}-|"msg_|"toolu_`).ReplaceAllString(sample, "$0\x00"))
	}
	folder, round := b.TempDir(), 0
	for file := range files {
		f, err := os.Create(filepath.Join(folder, fmt.Sprint(file, ".jsonl")))
		if err != nil {
			b.Fatal(err)
		}
		w := bufio.NewWriter(f) // it keeps its first error for Flush
		for i, written := 0, 0; written < size; i++ {
			round++
			text := strings.ReplaceAll(samples[round%len(samples)], "\x00", fmt.Sprint(round))
			if every > 0 && i%every == 0 {
				text, uses = c.start(fmt.Sprint("start", round))+text, uses+1
			}
			n, _ := w.WriteString(text)
			written, total = written+n, total+int64(n)
		}
		if err := errors.Join(w.Flush(), f.Close()); err != nil {
			b.Fatal(err)
		}
	}
	return folder, total, uses
}

func BenchmarkUses(b *testing.B) {
	for name, c := range clients {
		for _, shape := range []struct {
			name               string
			files, size, every int
		}{
			{"many-files", 5000, 1, 1},
			{"no-skill", 5000, 1, 0},
			{"long-files", 20, 25 << 20, 10},
			{"one-file", 1, 500 << 20, 10},
			{"one-use", 1, 500 << 20, math.MaxInt},
		} {
			b.Run(name+"/"+shape.name, func(b *testing.B) {
				folder, total, want := c.synthesise(b, shape.files, shape.size, shape.every)
				b.SetBytes(total)
				for b.Loop() {
					got := 0
					for _, err := range trace.Uses(folder) {
						if got++; err != nil {
							b.Fatal(err)
						}
					}
					if got != want {
						b.Fatalf("got %d uses, want %d", got, want)
					}
				}
			})
		}
	}
}
