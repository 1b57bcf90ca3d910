package procedure

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// A cue is a pattern of wording, in English or Chinese, matched against lower-case
// text in which each code span is one § sign. It is compiled when it is first needed.
//
// Most sentences have no word of most cues, and a search for those words is far
// quicker than the regular expression, so a cue tries that first.
type cue func() (expr *regexp.Regexp, keys []string)

func newCue(pattern string) cue {
	return sync.OnceValues(func() (*regexp.Regexp, []string) {
		expr := regexp.MustCompile(pattern)
		tree, _ := syntax.Parse(pattern, syntax.Perl) // It has just compiled.
		return expr, keysOf(tree)
	})
}

// keysOf returns strings of which every match holds at least one, or nil if it finds none.
func keysOf(re *syntax.Regexp) []string {
	var keys []string
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			keys = []string{string(re.Rune)}
		}
	case syntax.OpCapture, syntax.OpPlus:
		keys = keysOf(re.Sub[0])
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			more := keysOf(sub)
			if more == nil {
				return nil
			}
			keys = append(keys, more...)
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if other := keysOf(sub); shortest(other) > shortest(keys) {
				keys = other
			}
		}
	}
	return keys
}

func shortest(keys []string) int {
	if keys == nil {
		return 0
	}
	return len(slices.MinFunc(keys, func(a, b string) int { return len(a) - len(b) }))
}

// exprFor returns the cue's regular expression, or nil if that cannot match text.
func (c cue) exprFor(text string) *regexp.Regexp {
	expr, keys := c()
	if keys != nil && !slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(text, key) }) {
		return nil
	}
	return expr
}

func (c cue) in(text string) bool {
	expr := c.exprFor(text)
	return expr != nil && expr.MatchString(text)
}

// find returns the first match and its groups, or nil.
func (c cue) find(text string) []string {
	if expr := c.exprFor(text); expr != nil {
		return expr.FindStringSubmatch(text)
	}
	return nil
}

// index returns the offsets of the first match and of its groups, or nil.
func (c cue) index(text string) []int {
	if expr := c.exprFor(text); expr != nil {
		return expr.FindStringSubmatchIndex(text)
	}
	return nil
}

func (c cue) replace(text string, with func(match string) string) string {
	if expr := c.exprFor(text); expr != nil {
		return expr.ReplaceAllStringFunc(text, with)
	}
	return text
}

func (c cue) remove(text string) string { return c.replace(text, func(string) string { return "" }) }

// before returns the text before the first match, which is all of it if there is none.
func (c cue) before(text string) string {
	if at := c.index(text); at != nil {
		return text[:at[0]]
	}
	return text
}

// afterLast returns the text after the last match, which is all of it if there is none.
func (c cue) afterLast(text string) string {
	if expr := c.exprFor(text); expr != nil {
		if all := expr.FindAllStringIndex(text, -1); all != nil {
			return text[all[len(all)-1][1]:]
		}
	}
	return text
}
