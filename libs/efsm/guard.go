package efsm

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/skillwright/skillwright/libs/guard"
)

var guardToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|not\s+in\b|[=!<>]=|[\pL\pN_.]+|\S`)
})

// unchain rewrites a < b < c, which Python allows and Starlark does not, as (a < b and b < c).
// The rest of the format's guard language is Starlark already.
func unchain(src string) string {
	if _, err := guard.Parse(src); err == nil || src == "" || len(src) > guard.MaxLength {
		return src
	}
	tokens := guardToken().FindAllString(src, -1)
	text, rest := unchainGroup(tokens)
	if text == "" || len(rest) > 0 {
		return src
	}
	return text
}

// unchainGroup rewrites tokens up to the bracket that closes their group, and returns those from it on.
func unchainGroup(tokens []string) (text string, rest []string) {
	// chain alternates operands and comparison operators.
	var out, chain []string
	flush := func() {
		if len(chain) > 3 && len(chain)%2 == 1 {
			var links []string
			for i := 0; i+2 < len(chain); i += 2 {
				links = append(links, strings.Join(chain[i:i+3], " "))
			}
			chain = []string{"(" + strings.Join(links, " and ") + ")"}
		}
		out, chain = append(out, chain...), nil
	}
	for len(tokens) > 0 && tokens[0] != ")" && tokens[0] != "]" {
		token := tokens[0]
		tokens = tokens[1:]
		if token == "(" || token == "[" {
			var inner string
			// Rewriting repeats an operand, so nested chains could double the text at each level.
			if inner, tokens = unchainGroup(tokens); len(tokens) == 0 || len(inner) > guard.MaxLength {
				return "", nil
			}
			token, tokens = token+inner+tokens[0], tokens[1:]
		}
		switch {
		case slices.Contains([]string{"and", "or", "not", ","}, token):
			flush()
			out = append(out, token)
		case len(chain)%2 == 1 && token[0] == '(':
			chain[len(chain)-1] += token
		default:
			chain = append(chain, token)
		}
	}
	flush()
	return strings.Join(out, " "), tokens
}
