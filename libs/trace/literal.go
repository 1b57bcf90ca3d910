package trace

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

// A literalParser turns the literals of JavaScript and Python into JSON. Its methods
// return nil for what is no literal, and never go back, so its time is linear.
type literalParser struct {
	rest string
	// constants are the names that stand for literals.
	constants map[string]jsontext.Value
	depth     int
	// expanded counts the bytes that constants have stood for.
	expanded int
}

// parseLiteral returns text as JSON if all of it is a literal.
func parseLiteral(text string) jsontext.Value {
	p := literalParser{rest: text}
	return p.whole("")
}

// whole reads a literal that is not part of a longer expression: the text ends after it, or goes on with one of some bytes.
func (p *literalParser) whole(ends string) jsontext.Value {
	value := p.value()
	if p.rest = strings.TrimLeft(p.rest, " \t\r"); strings.HasPrefix(p.rest, "\n") && strings.Contains(ends, "\n") {
		return value
	}
	if p.skipSpace(); p.rest != "" && !strings.Contains(ends, p.rest[:1]) {
		return nil
	}
	return value
}

func (p *literalParser) value() jsontext.Value {
	const deepest = 100
	if p.skipSpace(); p.rest == "" || p.depth == deepest {
		return nil
	}
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.accept("{"):
		return p.list('{', '}', p.member)
	case p.accept("["):
		return p.list('[', ']', func() jsontext.Value { return p.whole(",]") })
	case isQuote(p.rest[0]):
		return quote(p.text())
	case p.rest[0] == '-' || unicode.IsDigit(rune(p.rest[0])):
		return p.number()
	case strings.HasPrefix(p.rest, "tools"):
		return nil // a call, which the reader of the script must still see
	}
	switch word := p.word(); word {
	case "true", "True", "false", "False":
		return jsontext.Value(strings.ToLower(word))
	case "null", "None":
		return jsontext.Value("null")
	default:
		return p.constant(word)
	}
}

func (p *literalParser) constant(name string) jsontext.Value {
	const most = 16 << 20 // names that stand for names can double the size with each line
	if p.expanded += len(p.constants[name]); p.expanded > most {
		return nil
	}
	return p.constants[name]
}

// list reads up to a closing bracket. An object is read without those of its members that are no literals.
func (p *literalParser) list(opening, closing byte, element func() jsontext.Value) jsontext.Value {
	out := jsontext.Value{opening}
	for !p.accept(string(closing)) {
		switch e := element(); {
		case e != nil && len(out) > 1:
			out = append(append(out, ','), e...)
		case e != nil:
			out = append(out, e...)
		case opening == '[' || !p.skipExpression():
			return nil
		}
		p.accept(",")
	}
	return append(out, closing)
}

func (p *literalParser) member() jsontext.Value {
	name := p.word()
	if name == "" && p.rest != "" && isQuote(p.rest[0]) {
		name = p.text()
	}
	var value jsontext.Value
	if p.accept(":") {
		value = p.whole(",}")
	} else {
		value = p.constant(name)
	}
	if value == nil {
		return nil
	}
	return append(append(quote(name), ':'), value...)
}

// skipExpression moves on to the end of a member. It gives up at a call of a tool, and where brackets do not match.
func (p *literalParser) skipExpression() bool {
	for depth := 0; depth >= 0; p.skipToken() {
		if p.skipSpace(); p.rest == "" || strings.HasPrefix(p.rest, "tools.") {
			return false
		}
		switch c := p.rest[0]; {
		case depth == 0 && (c == ',' || c == '}'):
			return true
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		}
	}
	return false
}

func (p *literalParser) number() jsontext.Value {
	rest := strings.TrimLeft(p.rest, "+-.0123456789eE_")
	number := jsontext.Value(strings.ReplaceAll(p.rest[:len(p.rest)-len(rest)], "_", ""))
	if p.rest = rest; !number.IsValid() {
		return nil
	}
	return number
}

// text reads a string. In a template, an expression such as ${name} stays as it is written, which a shell reads as a variable.
func (p *literalParser) text() string {
	var text strings.Builder
	stops := p.rest[:1] + `\`
	for p.rest = p.rest[1:]; ; {
		i := strings.IndexAny(p.rest, stops)
		if i < 0 {
			i = len(p.rest)
		}
		text.WriteString(p.rest[:i])
		if p.rest = p.rest[i:]; len(p.rest) < 2 || p.rest[0] != '\\' {
			p.rest = p.rest[min(1, len(p.rest)):]
			return text.String()
		}
		if r, _, rest, err := strconv.UnquoteChar(p.rest, 0); err == nil {
			text.WriteRune(r)
			p.rest = rest
		} else {
			text.WriteByte(p.rest[1])
			p.rest = p.rest[2:]
		}
	}
}

// word reads a name, if one is next.
func (p *literalParser) word() string {
	p.skipSpace()
	rest := strings.TrimLeftFunc(p.rest, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' })
	word := p.rest[:len(p.rest)-len(rest)]
	p.rest = rest
	return word
}

// accept reads a token if it is next.
func (p *literalParser) accept(token string) (ok bool) {
	p.skipSpace()
	p.rest, ok = strings.CutPrefix(p.rest, token)
	return ok
}

// skipToken moves past a string, or else one byte.
func (p *literalParser) skipToken() {
	if isQuote(p.rest[0]) {
		p.text()
	} else {
		p.rest = p.rest[1:]
	}
}

// skipSpace moves past white space and the comments of JavaScript.
func (p *literalParser) skipSpace() {
	for {
		switch p.rest = strings.TrimLeft(p.rest, " \t\r\n"); {
		case strings.HasPrefix(p.rest, "//"):
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		case strings.HasPrefix(p.rest, "/*"):
			_, p.rest, _ = strings.Cut(p.rest, "*/")
		default:
			return
		}
	}
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }
