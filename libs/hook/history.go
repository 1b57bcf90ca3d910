package hook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/skillwright/skillwright/libs/rule"
)

// A history is the stem of the files that hold what grows in a use's ledger: its tokens and its
// records. They are read only when a rule asks, so a late event costs what an early one does.
type history string

func (h history) seen() string    { return string(h) + seenFile }
func (h history) records() string { return string(h) + recordsFile }

func (h history) remove() error {
	return errors.Join(os.RemoveAll(h.seen()), os.RemoveAll(h.records()))
}

// drain moves what has grown from a ledger to the files.
func (h history) drain(l *rule.Ledger) error {
	var seen, records []byte
	if tokens := l.Seen.Drain(); len(tokens) > 0 {
		seen = []byte(" " + strings.Join(tokens, " ") + " ")
	}
	for watch := range l.Watches {
		for key, r := range l.Watches[watch].Drain() {
			records = fmt.Appendf(records, "%s%d %q", recordPrefix(watch, key), r.Count, r.Result)
		}
	}
	return errors.Join(appendTo(h.seen(), seen), appendTo(h.records(), records))
}

// recordPrefix opens each line about one key. The count and the quoted result follow.
func recordPrefix(watch int, key string) []byte { return fmt.Appendf(nil, "\n%d %q ", watch, key) }

// answerFor lets a ledger ask about what has been drained from it.
func (h history) answerFor(l *rule.Ledger) {
	block := sync.OnceValue(func() []byte { return make([]byte, searchBlock) })
	l.Seen.Drained = func(token string) bool { return holds(h.seen(), []byte(" "+token+" "), block()) }

	records := sync.OnceValue(func() []byte {
		data, _ := os.ReadFile(h.records()) // There is no file before the first record.
		return data
	})
	l.Drained = func(watch int, key string) (sum rule.Record) {
		for _, rest := range bytes.Split(records(), recordPrefix(watch, key))[1:] {
			line, _, _ := bytes.Cut(rest, []byte("\n"))
			count, result, _ := strings.Cut(string(line), " ")
			// Of a line that a killed process left half written, what can be read counts.
			n, _ := strconv.Atoi(count)
			result, _ = strconv.Unquote(result)
			sum = sum.Then(rule.Record{Count: n, Result: result})
		}
		return sum
	}
}

const searchBlock = 16 << 10

// holds reports whether a file holds some text. It searches from the end, since a call mostly uses what was seen lately.
func holds(name string, text, block []byte) bool {
	f, err := os.Open(name)
	if err != nil {
		return false // There is no file before the first token.
	}
	defer f.Close()
	if len(block) < 2*len(text) {
		block = make([]byte, 2*len(text))
	}
	// Blocks overlap, so that the text lies whole in one.
	step := int64(len(block) - len(text))
	for end, _ := f.Seek(0, io.SeekEnd); end > 0; end -= step {
		n, _ := f.ReadAt(block, max(0, end-int64(len(block)))) // A short file ends before the block does.
		if bytes.Contains(block[:n], text) {
			return true
		}
	}
	return false
}
