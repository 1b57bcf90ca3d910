package redact

import "strings"

// A syntax is a way of giving a name a value in plain text.
type syntax int

const (
	tight  syntax = iota // NAME=value, --name=value
	spaced               // name = value, name := value, name => value
	colon                // name: value
	phrase               // --name value, name is value
)

// An assignment is a name that has been given a value.
type assignment struct {
	name    string
	secrecy secrecy
	syntax  syntax
	// ownLine says that the name is the first thing on its line.
	ownLine bool
}

const (
	longestName  = 128
	longestValue = 8 << 10
)

// findAssigned is the finder for the names of secrets.
func findAssigned(text string, at int) (secrets []span, next int) {
	start, end := at, at
	for at-start < longestName && isNameByte(byteAt(text, start-1)) {
		start--
	}
	for end-at < longestName && isNameByte(byteAt(text, end)) {
		end++
	}
	a := assignment{name: text[start:end], ownLine: startsLine(text[:start])}
	// After a slash it is a file's name, as in the output of grep, and after a brace it is being read: ${TOKEN:-none}.
	if byteAt(text, start-1) == '/' || strings.HasSuffix(text[:start], "${") || strings.HasSuffix(a.name, ".") {
		return nil, at
	}
	rest, ok := a.cutOperator(text[end:min(end+longestValue, len(text))])
	if !ok {
		return nil, at
	}
	if a.secrecy = secrecyOf(a.name); a.secrecy == public {
		return nil, at
	}
	from := min(end+longestValue, len(text)) - len(rest)
	value, ok := a.value(rest)
	if !ok {
		return nil, at
	}
	offset, ok := secretIn(rest[value.start:value.end], a.secrecy)
	if !ok {
		return nil, at
	}
	return []span{{from + value.start + offset, from + value.end}}, end
}

// cutOperator notes the syntax of what follows the name, and returns the text from the value on.
func (a *assignment) cutOperator(text string) (rest string, ok bool) {
	text = strings.TrimPrefix(text[len(quoteAt(text)):], "]")
	rest = strings.TrimLeft(text, " \t")
	gap := len(rest) < len(text)
	switch {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "=~"):
		return "", false
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"):
		a.syntax, rest = spaced, rest[2:]
	case strings.HasPrefix(rest, "=") && gap:
		a.syntax, rest = spaced, rest[1:]
	case strings.HasPrefix(rest, "="):
		a.syntax = tight
		return rest[1:], true
	case strings.HasPrefix(rest, ":"):
		a.syntax, rest = colon, rest[1:]
	case gap && strings.HasPrefix(rest, "is "):
		a.syntax, rest = phrase, rest[2:]
	case gap && (strings.HasPrefix(a.name, "-") || strings.ContainsAny(a.name, "_")) && !strings.HasPrefix(rest, "-"):
		a.syntax = phrase
	default:
		return "", false
	}
	return strings.TrimLeft(rest, " \t"), true
}

// value returns the place of the literal that text starts with, without its quotes.
func (a *assignment) value(text string) (span, bool) {
	line, _, _ := strings.Cut(text, "\n")
	line = strings.TrimRight(line, " \t\r")
	if quote := quoteAt(line); quote != "" {
		return quoted(line, quote)
	}
	scheme := schemeLen(line)
	line = line[scheme:]
	end := strings.IndexAny(line, " \t\"'`\\;&|,<>()[]{}")
	// In a file of settings, a value runs to the end of its line whatever it holds.
	if end < 0 || a.ownLine && a.syntax != spaced && isSetting(line) {
		end = len(line)
	}
	word := line[:end]
	if a.syntax == phrase || a.syntax == colon && !a.ownLine {
		word = strings.TrimRight(word, ".:")
	}
	return span{0, scheme + len(word)}, word != "" && (scheme > 0 || !a.isCodeOrProse(word, byteAt(line, end)))
}

// isCodeOrProse tells "token = next" and "the password is wrong" from a secret without quotes. The byte after the word is next.
func (a *assignment) isCodeOrProse(word string, next byte) bool {
	switch environment := a.name == strings.ToUpper(a.name); {
	case strings.IndexByte("([{<", next) >= 0:
		return true
	case a.syntax == tight && (environment || a.name[0] == '-'):
		return false
	}
	word = strings.TrimRight(strings.TrimLeft(word, "*&!@"), "!?")
	if !isIdentifier(strings.ReplaceAll(word, "-", "_")) {
		return a.syntax == phrase && !strings.ContainsAny(word, digits)
	}
	field := word[strings.LastIndexByte(word, '.')+1:]
	switch {
	case field != word && secrecyOf(field) != public:
		return true
	case strings.ContainsAny(field, digits):
		// Unlike "tok2" or "sha256", a secret is long or ends the statement.
		return len(word) < 6 || len(word) < 12 && a.syntax != tight && (next == ',' || next == ')' || next == ';')
	case field != word, strings.EqualFold(word, a.name):
		return true
	case a.syntax == tight:
		return next == ',' || next == ')'
	case a.syntax == colon:
		return !a.ownLine || next != '\n' || word != strings.ToLower(word)
	case a.syntax == phrase:
		return a.name[0] != '-' || len(word) < 8 || word == strings.ToUpper(word)
	default:
		return true
	}
}

// quoteAt returns the quote that text starts with. Inside another string it is escaped.
func quoteAt(text string) string {
	for _, quote := range [...]string{`"`, `'`, `\"`} {
		if strings.HasPrefix(text, quote) {
			return quote
		}
	}
	return ""
}

// quoted returns the inside of the string that line starts with.
func quoted(line, quote string) (span, bool) {
	start := len(quote)
	// In print("Token: ", x, "\n") the quote closes a string, and what follows is code.
	if strings.IndexByte(" ,;)|+", byteAt(line, start)) >= 0 {
		return span{}, false
	}
	for i := start; i < len(line); i++ {
		if strings.HasPrefix(line[i:], quote) {
			return span{start, i}, true
		}
		if line[i] == '\\' && quote == `"` {
			i++
		}
	}
	return span{}, false
}

// isSetting reports whether the rest of a line is one value, and no part of a program, a command or a query.
func isSetting(rest string) bool {
	_, afterAmpersand, _ := strings.Cut(rest, "&")
	return !strings.ContainsAny(rest, " \t\"'`\\;|()[]{}<>") && !strings.ContainsAny(afterAmpersand, "&=") && !strings.HasSuffix(rest, ",")
}

// startsLine reports whether only indentation, a list's dash or a line's number comes after the last newline.
func startsLine(before string) bool {
	margin := before[max(len(before)-longestName, 0):]
	margin = strings.TrimRight(strings.TrimSuffix(margin, "export "), " \t-+→"+digits)
	return margin == "" || margin[len(margin)-1] == '\n'
}

func isNameByte(c byte) bool { return isAlnum(c) || c == '_' || c == '-' || c == '.' }
