package operation

import (
	"slices"
	"strings"
)

// Most scripts that agents write are plain: words and simple quotes, joined by
// && and |. Splitting those at spaces is several times quicker than parsing
// them, and must give the operations that the parser would.

// plain adds the operations of a script if it is plain, and otherwise adds none and returns false.
func (w *walker) plain(src string) bool {
	words, ok := plainWords(src)
	if !ok {
		return false
	}
	w.depth++
	defer func() { w.depth-- }()
	var at position
	for len(words) > 0 {
		end := slices.IndexFunc(words, isOperator)
		if end < 0 {
			w.command(words, nil, at)
			break
		}
		var left position
		if words[end] == "|" {
			left, at = at.pipe(false)
		} else {
			left, at = at.and()
		}
		w.command(words[:end:end], nil, left)
		words = words[end+1:]
	}
	return true
}

// plainWords returns the words and operators of a plain script, without its quotes.
func plainWords(src string) (words []string, ok bool) {
	words = make([]string, 0, min(strings.Count(src, " ")+1, 16))
	atCommand := true
	for src = strings.TrimLeft(src, " "); src != ""; src = strings.TrimLeft(src, " ") {
		var word string
		if isQuote(src[0]) {
			word, src, ok = cutQuoted(src)
			if !ok || isOperator(word) {
				return nil, false
			}
			words, atCommand = append(words, word), false
			continue
		}
		switch word, src, _ = strings.Cut(src, " "); {
		case !atCommand && word == "2>&1":
		case !atCommand && isOperator(word):
			words, atCommand = append(words, word), true
		case !isPlainWord(word), atCommand && (keywords[word] || strings.Contains(word, "=")):
			return nil, false
		default:
			words, atCommand = append(words, word), false
		}
	}
	// The shell's options change what an operator means.
	return words, !atCommand && !slices.Contains(words, "set")
}

// cutQuoted cuts off a whole word in quotes that has nothing to expand.
func cutQuoted(src string) (word, rest string, ok bool) {
	word, rest, closed := strings.Cut(src[1:], src[:1])
	special := func(r rune) bool { return r < ' ' || r > '~' || r == '$' || r == '`' || r == '\\' }
	return word, rest, closed && (rest == "" || rest[0] == ' ') && !strings.ContainsFunc(word, special)
}

func isPlainWord(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool {
		// From + to : are the digits and the punctuation of paths and flags.
		return !isLetter(r) && (r < '+' || r > ':') && r != '_' && r != '=' && r != '@'
	})
}

func isQuote(b byte) bool         { return b == '"' || b == '\'' }
func isOperator(word string) bool { return word == "&&" || word == "|" }
