package operation

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
)

// A Matcher matches the operations that any of some patterns match.
type Matcher []pattern

type pattern struct {
	contracts.Pattern
	matches, unless *regexp.Regexp
}

// Patterns returns the patterns that match some operations by name alone.
func Patterns(names ...string) []contracts.Pattern {
	var patterns []contracts.Pattern
	for _, name := range names {
		patterns = append(patterns, contracts.Pattern{Operation: name})
	}
	return patterns
}

// NewMatcher prepares patterns for matching.
func NewMatcher(patterns []contracts.Pattern) (Matcher, error) {
	m := make(Matcher, len(patterns))
	for i, p := range patterns {
		matches, err1 := compileOptional(p.Matches)
		unless, err2 := compileOptional(p.Unless)
		if err := errors.Join(err1, err2); err != nil {
			return nil, fmt.Errorf("pattern for %q: %w", p.Operation, err)
		}
		if p.Operation == "" {
			return nil, errors.New("a pattern names no operation")
		}
		m[i] = pattern{p, matches, unless}
	}
	return m, nil
}

func compileOptional(expr string) (*regexp.Regexp, error) {
	if expr == "" {
		return nil, nil
	}
	return regexp.Compile(expr)
}

// Match reports whether op, of a call with the arguments args, matches.
func (m Matcher) Match(op *Op, args string) bool {
	for i := range m {
		p := &m[i]
		if !Covers(p.Operation, op) || slices.ContainsFunc(p.With, func(word string) bool { return !op.has(word) }) {
			continue
		}
		if p.matches == nil && p.unless == nil || p.admits(op, args) {
			return true
		}
	}
	return false
}

// admits tries the regular expressions on the words of a command or an edit, and on any other call's arguments.
func (p *pattern) admits(op *Op, args string) bool {
	if op.Shell || op.Name == Edit {
		args = strings.Join(op.Words, " ")
	}
	return (p.matches == nil || p.matches.MatchString(args)) && (p.unless == nil || !p.unless.MatchString(args))
}

// Covers reports whether name is op's own, or stands for a family that op belongs to.
func Covers(name string, op *Op) bool {
	if rest, ok := strings.CutPrefix(op.Name, name); ok && (rest == "" || rest[0] == ' ') {
		// A dry run or a listing is not the command.
		return !strings.HasSuffix(rest, ")")
	}
	return name == Any || name == Shell && op.Shell || name == Tests && RunsTests(*op)
}

// IsWildcard reports whether a name covers operations of many families.
func IsWildcard(name string) bool { return name == Any || name == Shell || name == Tests }

// Family returns the first word of a name. Unless it is a wildcard, a name covers only operations of its family.
func Family(name string) string {
	family, _, _ := strings.Cut(name, " ")
	return family
}

// has reports whether a command has a word: a flag in any of its spellings, or an operand, which may end a path.
func (op *Op) has(word string) bool {
	switch {
	case word == "--force" || word == "-f":
		return hasFlag(op.Words, "--force") || hasFlag(op.Words, "-f")
	case isCluster(word) && !hasFlag(op.Words, word):
		return !strings.ContainsFunc(word[1:], func(letter rune) bool { return !hasFlag(op.Words, "-"+string(letter)) })
	case isFlag(word):
		return hasFlag(op.Words, word)
	}
	return slices.ContainsFunc(op.Words, func(w string) bool { return w == word || strings.HasSuffix(w, "/"+word) })
}

// Describe words patterns for a person, joined by "or".
func Describe(patterns []contracts.Pattern) string { return describe(patterns, true) }

// Noun is Describe without articles, to stand after a word such as "no" or "latest".
func Noun(patterns []contracts.Pattern) string { return describe(patterns, false) }

func describe(patterns []contracts.Pattern, articles bool) string {
	names := make([]string, len(patterns))
	for i, p := range patterns {
		var article string
		switch with := strings.Join(p.With, " "); {
		case p.Operation == Any:
			article, names[i] = "a ", "call"
		case p.Operation == Tests:
			article, names[i] = "an", "other test command"
		case p.Operation == Edit && with == "":
			article, names[i] = "an ", "edit"
		case p.Operation == Edit:
			article, names[i] = "an ", "edit of "+with
		case p.Operation == Shell && with != "":
			article, names[i] = "a ", "command with `"+with+"`"
		default:
			names[i] = "`" + strings.TrimSpace(p.Operation+" "+with) + "`"
		}
		if articles {
			names[i] = article + names[i]
		}
		if p.Matches != "" {
			names[i] += " matching /" + p.Matches + "/"
		}
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}
