package operation

import (
	"path"
	"slices"
	"strings"
)

// firstOperand returns the index of the first word that is neither a flag nor a flag's value, or -1.
func firstOperand(words []string) int {
	for i := 0; i < len(words); i++ {
		switch {
		case takesValue(words[i]):
			i++
		case !isFlag(words[i]) && !strings.HasPrefix(words[i], "+"):
			return i
		}
	}
	return -1
}

// operands returns the words that are neither flags nor empty.
func operands(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "" || isFlag(word) })
}

// without returns words less that of index i, and leaves them as they are.
func without(words []string, i int) []string {
	if i == 0 {
		return words[1:]
	}
	return slices.Concat(words[:i], words[i+1:])
}

// IsScript reports whether a path names a script by its extension.
func IsScript(file string) bool {
	return scriptExtensions[path.Ext(file)] && !strings.ContainsAny(file, " \n")
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

func takesValue(word string) bool { return isFlag(word) && valueFlags[word] }

func isDuration(word string) bool {
	return word != "" && strings.Trim(word, "0123456789.smh") == "" && word[0] <= '9'
}

func isSubcommand(word string) bool {
	return word != "" && word[0] >= 'a' && word[0] <= 'z' &&
		!strings.ContainsFunc(word, func(r rune) bool { return !isLetter(r) && !isDigit(r) && r != '-' && r != ':' && r != '_' })
}

// hasFlag reports whether the words hold a flag, also within a cluster such as -rf.
func hasFlag(words []string, flag string) bool {
	letter := len(flag) == 2 && flag[1] != '-'
	return slices.ContainsFunc(words, func(w string) bool {
		return w == flag || strings.HasPrefix(w, flag+"=") || letter && isCluster(w) && strings.IndexByte(w, flag[1]) > 0
	})
}

func isCluster(word string) bool {
	return len(word) > 2 && len(word) <= 5 && word[0] == '-' && !strings.ContainsFunc(word[1:], func(r rune) bool { return !isLetter(r) })
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
func isDigit(r rune) bool  { return r >= '0' && r <= '9' }
