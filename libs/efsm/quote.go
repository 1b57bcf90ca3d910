package efsm

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

func isString(token string) bool {
	return len(token) >= 2 && (strings.HasSuffix(token, `'`) || strings.HasSuffix(token, `"`))
}

var escape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\(?:[\n\\'"abfnrtv]|[0-7]{1,3}|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})`)
})

// unquote returns the value of a Python string literal. There an escape gives a
// character, never a byte, and a backslash that starts no escape stays.
func unquote(token string) string {
	quoted := strings.TrimLeft(token, "rRuU")
	quotes := 1
	if len(quoted) >= 6 && quoted[1] == quoted[0] {
		quotes = 3
	}
	body := quoted[quotes : len(quoted)-quotes]
	if token[0] == 'r' || token[0] == 'R' {
		return body
	}
	return escape().ReplaceAllStringFunc(body, func(e string) string {
		switch c := e[1]; {
		case c == '\n':
			return ""
		case c >= '0' && c <= '7':
			return character(e[1:], 8)
		case len(e) > 2:
			return character(e[2:], 16)
		default:
			return string("\\'\"\a\b\f\n\r\t\v"[strings.IndexByte(`\'"abfnrtv`, c)])
		}
	})
}

func character(digits string, base int) string {
	code, _ := strconv.ParseInt(digits, base, 32) // One out of range becomes the replacement character.
	return string(rune(code))
}
