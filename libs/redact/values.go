package redact

import (
	"slices"
	"strings"
)

const digits = "0123456789"

// fillers stand where a secret could, in code, schemas and messages.
var fillers = strings.Fields(`true false null none undefined string bool boolean number integer bytes text object
	int32 int64 uint8 uint32 uint64 optional required missing invalid expired empty unset hidden redacted
	enabled disabled include omit same-origin write read bearer basic`)

// stockPasswords are also the names of programs, users and databases, which must stay readable.
var stockPasswords = strings.Fields("password postgres postgresql rabbitmq keycloak localhost database development production")

// secretIn returns the offset in value, which was given to a name, at which a secret starts and runs to its end.
func secretIn(value string, name secrecy) (offset int, ok bool) {
	if offset = schemeLen(value); offset > 0 {
		if value = value[offset:]; strings.Contains(value, " ") || !looksRandom(value) && !encodesLogin(value) {
			return 0, false
		}
	}
	const shortest = 4
	switch {
	case name == public, len(value) < shortest, !isLiteral(value), isPath(value):
		return 0, false
	case strings.ContainsAny(value, " \n") && !strings.HasPrefix(value, "-----BEGIN"):
		// A passphrase has spaces, but so has "Password is too short".
		speaksOfIt := slices.ContainsFunc(strings.Fields(value), func(word string) bool { return secrecyOf(word) != public })
		return 0, name == secret && value == strings.TrimSpace(value) && !speaksOfIt
	case name == ambiguous:
		return offset, len(value) >= 12 || len(value) >= 6 && isAlnum(value[0]) && strings.ContainsAny(value, digits)
	default:
		return offset, true
	}
}

// schemeLen returns the length of the "Bearer " or the like that value starts with.
func schemeLen(value string) int {
	for _, scheme := range [...]string{"bearer ", "basic ", "token "} {
		if len(value) > len(scheme) && strings.EqualFold(value[:len(scheme)], scheme) {
			return len(scheme)
		}
	}
	return 0
}

// isLiteral reports whether value is a value itself, and not a reference to one, a mask or a blank to fill in.
func isLiteral(value string) bool {
	first, last := value[0], value[len(value)-1]
	lower := strings.ToLower(value)
	switch {
	case first == '$' && isVariable(value[1:]),
		first == '%' && (last == '%' || len(value) == 2),
		first == '<' && last == '>', first == '{' && last == '}', first == '[' && last == ']',
		strings.Contains(value, "${"), strings.Contains(value, "$("), strings.Contains(value, "{{"), strings.Contains(value, "`"),
		strings.Contains(value, placeholderPrefix), strings.HasSuffix(value, "..."),
		strings.Trim(lower, "x*•.-_ ") == "",
		strings.HasPrefix(lower, "your") && !strings.ContainsAny(value, digits),
		isConstantName(value), slices.Contains(fillers, lower):
		return false
	}
	return true
}

// isVariable reports whether what follows a dollar sign names a variable, as in $1, $token and $env:TOKEN.
func isVariable(name string) bool {
	return len(name) == 1 || isIdentifier(strings.TrimPrefix(name, "env:"))
}

// isConstantName matches API_KEY and the like.
func isConstantName(value string) bool {
	return strings.Contains(value, "_") && strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}

func isPath(value string) bool {
	if strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../") || strings.HasPrefix(value, "~/") {
		return true
	}
	// A secret in base64 can start with a slash too.
	top, _, nested := strings.Cut(value[1:], "/")
	return value[0] == '/' && nested && isIdentifier(top) && top[1:] == strings.ToLower(top[1:]) && !strings.ContainsAny(top, digits)
}

// distinctive reports whether an occurrence of a secret, with no name beside it, can be taken for that secret.
// Replacing every "test" because it is someone's password would wreck the text.
func distinctive(secret string) bool {
	if isIdentifier(secret) && !strings.ContainsAny(secret, digits) {
		return len(secret) >= 8 && !slices.Contains(stockPasswords, strings.ToLower(secret))
	}
	return len(secret) >= 6
}

// isIdentifier reports whether s could be a variable or a chain of fields in a program.
func isIdentifier(s string) bool {
	for field := range strings.SplitSeq(s, ".") {
		if field == "" || strings.IndexByte(digits, field[0]) >= 0 {
			return false
		}
		for i := range len(field) {
			if !isAlnum(field[i]) && field[i] != '_' {
				return false
			}
		}
	}
	return true
}

func isAlnum(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

// byteAt returns text[i], or a newline outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return '\n'
	}
	return text[i]
}

// startsWord reports whether a word can start at an offset. The letter of an escape such as \n is not part of one.
func startsWord(text string, at int) bool {
	return !isAlnum(byteAt(text, at-1)) || byteAt(text, at-2) == '\\'
}
