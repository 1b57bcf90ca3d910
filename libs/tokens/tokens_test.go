package tokens

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
)

func agreeWithLibrary(t *testing.T, name, text string) {
	t.Helper()
	want, err := encoding().Count(text)
	if err != nil {
		t.Error(err)
	}
	if got := Count(text); got != want {
		t.Errorf("Count(%s) = %d, the library counts %d", name, got, want)
	}
}

func FuzzCount(f *testing.F) {
	for _, text := range []string{
		"",
		"I'll say it's DONE, they'RE sure.\n\n## Next\n",
		"a  b \t c \n  d   ",
		"v12345.678 ½ ٣٤",
		"path/to/file.\n//comment\r\n",
		"先运行测试，再提交。camelCaseHTTPServer",
		"cafe\u0301s \u0301x\u00a0y\u2028z",
		"bad \xff\xfe bytes <|endoftext|>",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { agreeWithLibrary(t, fmt.Sprintf("%q", text), text) })
}

// Short strings over one rune of each kind that the expression tells apart try every place to cut.
func TestCountAtEveryKindOfBoundary(t *testing.T) {
	alphabet := []rune("aslLAǅʰ中\u0301'7½ \t\n\r\u00a0\u0085\u001c/.—😀")
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		runes := make([]rune, 1+random.IntN(8))
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		agreeWithLibrary(t, fmt.Sprintf("%q", string(runes)), string(runes))
	}
}

func TestCountOverCorpus(t *testing.T) {
	corpus := os.DirFS("../../../shared/corpus/skills")
	entries, err := fs.Glob(corpus, "*/*/SKILL.md")
	if err != nil || len(entries) == 0 {
		t.Skip("the corpus of public skills is not beside this checkout")
	}
	for _, entry := range entries {
		data, err := fs.ReadFile(corpus, entry)
		if err != nil {
			t.Fatal(err)
		}
		agreeWithLibrary(t, entry, string(data))
	}
}

func TestCountConcurrently(t *testing.T) {
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for i := range 500 {
				text := fmt.Sprintf("run %d of the release", 90210+i)
				agreeWithLibrary(t, text, text)
			}
		})
	}
	wg.Wait()
}

func TestShardIsBounded(t *testing.T) {
	var s shard
	for i := range 3 * maxShardParts {
		s.store(fmt.Sprint(i), 1)
	}
	if len(s.counts) > maxShardParts {
		t.Errorf("the shard holds %d parts, want at most %d", len(s.counts), maxShardParts)
	}
	long := strings.Repeat("a", maxPartBytes+1)
	s.store(long, 1)
	if _, ok := s.load(long); ok {
		t.Errorf("the shard holds a part of %d bytes", len(long))
	}
}

func BenchmarkCount(b *testing.B) {
	text := strings.Repeat("1. Run `go test ./...`, and stop if it fails.\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Count(text)
	}
}

func ExampleCount() {
	fmt.Println(Count("Run the tests first."))
	// Output: 5
}
