package efsm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/skillwright/skillwright/libs/guard"
)

// translate rewrites a guard of the format, which is Python, as Starlark. Starlark
// has no chained comparisons, tells a tuple from a list, and spells some literals
// otherwise; and the format's `and` and `or` give booleans. Text outside the format's
// grammar is returned as it is, for the validator to judge.
func translate(src string) string {
	if len(src) > guard.MaxLength {
		return src
	}
	p := parser{tokens: token().FindAllString(src, -1)}
	if e := p.or(); !p.failed && len(p.tokens) == 0 {
		return e.text
	}
	return src
}

var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)[rRuU]?(?:'''.*?'''|""".*?"""|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")` +
		`|(?:\d[\d_]*\.?|\.\d)[\d_]*[eE][+-]\d+|\.?\d[\w.]*|not\s+in\b|[=!<>]=|[\pL\pN_]+|\S`)
})

// A parser has a method for each rule of the format's grammar.
type parser struct {
	tokens []string
	failed bool
}

// An expr is Starlark text.
type expr struct {
	text string
	// logical says that its value is that of an operand of `and` or `or`, where the format wants a boolean.
	logical bool
}

// value returns the text to use where more than the truth matters.
func (e expr) value() string {
	if e.logical {
		return "(not not (" + e.text + "))"
	}
	return e.text
}

func (p *parser) peek() string {
	if p.failed || len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0]
}

func (p *parser) next() string {
	t := p.peek()
	if p.failed = t == ""; !p.failed {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) accept(t string) bool { return p.peek() == t && p.next() == t }

func (p *parser) or() expr  { return p.series("or", p.and) }
func (p *parser) and() expr { return p.series("and", p.not) }

func (p *parser) series(operator string, operand func() expr) expr {
	e := operand()
	for p.accept(operator) {
		e = expr{e.text + " " + operator + " " + operand().text, true}
	}
	return e
}

func (p *parser) not() expr {
	if p.accept("not") {
		return expr{text: "not " + p.not().text}
	}
	return p.compare()
}

var comparisons = []string{"==", "!=", "<", "<=", ">", ">=", "in", "not in"}

func (p *parser) compare() expr {
	var links []string
	left := p.atom()
	for {
		operator := strings.Join(strings.Fields(p.peek()), " ")
		if !slices.Contains(comparisons, operator) {
			break
		}
		p.next()
		right := p.atom()
		links, left = append(links, left.value()+" "+operator+" "+right.value()), right
	}
	switch len(links) {
	case 0:
		return left
	case 1:
		return expr{text: links[0]}
	}
	text := "(" + strings.Join(links, " and ") + ")"
	// A chain repeats its inner operands, so nested chains double the text at each level.
	if len(text) > guard.MaxLength {
		p.failed, text = true, ""
	}
	return expr{text: text}
}

func (p *parser) atom() expr {
	switch t := p.next(); {
	case t == "[":
		items, _ := p.items("]")
		return list(items)
	case t == "(":
		items, comma := p.items(")")
		if len(items) != 1 || comma {
			return list(items)
		}
		return expr{"(" + items[0].text + ")", items[0].logical}
	case (t == "empty" || t == "nonempty") && p.accept("("):
		arg := p.or()
		p.failed = !p.accept(")")
		return expr{text: t + "(" + arg.value() + ")"}
	case isString(t):
		// Python joins strings that stand side by side.
		parts := []string{unquote(t)}
		for isString(p.peek()) {
			parts = append(parts, unquote(p.next()))
		}
		return expr{text: guard.Literal(strings.Join(parts, ""))}
	case t == "True" || t == "False" || t == "None" || guard.IsName(t):
		return expr{text: t}
	default:
		return expr{text: p.number(t)}
	}
}

// items parses up to a closing bracket, and reports whether a comma came just before it.
func (p *parser) items(closing string) (items []expr, comma bool) {
	for !p.failed && !p.accept(closing) {
		items = append(items, p.or())
		comma = p.accept(",")
		p.failed = !comma && p.peek() != closing
	}
	return items, comma
}

func list(items []expr) expr {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.value()
	}
	return expr{text: "[" + strings.Join(texts, ", ") + "]"}
}

// number rewrites a number, whose syntax in Python is that of Go.
func (p *parser) number(t string) string {
	if n, err := strconv.ParseInt(t, 0, 64); err == nil {
		return guard.Literal(n)
	}
	x, err := strconv.ParseFloat(t, 64)
	p.failed = p.failed || err != nil || !strings.ContainsAny(t, ".eE")
	return guard.Literal(x)
}
