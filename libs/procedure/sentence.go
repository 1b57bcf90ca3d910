package procedure

import (
	"slices"
	"strconv"
	"strings"
)

// span stands for a code span in the text that cues are matched against.
const span = "§"

// A sentence of more bytes or more spans than these is not read. Each span is judged by the text around it, which is quadratic.
const (
	maxSentence = 2000
	maxSpans    = 24
)

// A sentence is one sentence of a clause, or one half of a sentence split by a semicolon.
type sentence struct {
	// raw is the text as written. In text it is lower case, without emphasis, and each of spans is a § sign.
	raw, text string
	spans     []string
}

// sentences splits Markdown source. Nothing within a code span ends a sentence.
func sentences(source string) []sentence {
	var all []sentence
	var text strings.Builder
	var spans []string
	start := 0
	end := func(at int) {
		if t := strings.TrimSpace(text.String()); t != "" && len(t) <= maxSentence && len(spans) <= maxSpans {
			all = append(all, sentence{strings.TrimSpace(source[start:at]), strings.ToLower(t), spans})
		}
		text.Reset()
		spans, start = nil, at
	}
	for i := 0; i < len(source); {
		rest := source[i:]
		if code, n := codeSpan(rest); n > 0 {
			spans = append(spans, code)
			text.WriteString(span)
			i += n
			continue
		}
		switch n := strings.IndexAny(rest, "`*.!?;§。；"); {
		case n != 0:
			if n < 0 {
				n = len(rest)
			}
			text.WriteString(rest[:n])
			i += n
		case strings.HasPrefix(rest, span):
			i += len(span)
		case strings.HasPrefix(rest, "。"), strings.HasPrefix(rest, "；"):
			i += len("。")
			end(i)
		case rest[0] == '*', rest[0] == '`':
			i = len(source) - len(strings.TrimLeft(rest, rest[:1]))
		default:
			text.WriteByte(rest[0])
			if i++; endsSentence(source[:i], source[i:]) {
				end(i)
			}
		}
	}
	end(len(source))
	return all
}

// codeSpan returns the content and the length of the code span that text starts with, if it does.
func codeSpan(text string) (code string, length int) {
	if text[0] != '`' {
		return "", 0
	}
	text = text[:min(len(text), maxSentence)]
	rest := strings.TrimLeft(text, "`")
	ticks := text[:len(text)-len(rest)]
	code, _, closed := strings.Cut(rest, ticks)
	if !closed {
		return "", 0
	}
	return strings.TrimSpace(code), len(code) + 2*len(ticks)
}

func endsSentence(before, after string) bool {
	if !strings.HasPrefix(strings.TrimLeft(after, "*"), " ") {
		return false
	}
	return !slices.ContainsFunc([]string{"e.g.", "i.e.", "vs.", "E.g."}, func(s string) bool { return strings.HasSuffix(before, s) })
}

// around returns the text before and after the span of index i.
func (s sentence) around(i int) (before, after string) {
	at := 0
	for range i {
		at += strings.Index(s.text[at:], span) + len(span)
	}
	at += strings.Index(s.text[at:], span)
	return s.text[:at], s.text[at+len(span):]
}

// slice returns the part of the sentence between two offsets of its text.
func (s sentence) slice(from, to int) sentence {
	first := strings.Count(s.text[:from], span)
	return sentence{s.raw, s.text[from:to], s.spans[first : first+strings.Count(s.text[from:to], span)]}
}

// plain returns Markdown source as cues read it.
func plain(source string) string { return join(sentences(source)) }

func join(all []sentence) string {
	texts := make([]string, len(all))
	for i, s := range all {
		texts[i] = s.text
	}
	return strings.Join(texts, " ")
}

// number reads a small number, in digits or in words, and returns 0 for anything else.
func number(text string) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return numerals[text]
}

var numerals = map[string]int{
	"once": 1, "one": 1, "twice": 2, "two": 2, "three": 3, "four": 4, "five": 5, "ten": 10,
	"一": 1, "二": 2, "三": 3, "四": 4, "五": 5, "六": 6, "七": 7, "八": 8, "九": 9, "十": 10,
}
