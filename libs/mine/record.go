package mine

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// Limits on how much of one value is looked at.
const (
	maxLeaves = 2000
	maxDepth  = 6
	// An object with more members than maxFields is a table, whatever its keys look like.
	maxFields = 40
)

// A leaf is a scalar, or a list as a whole, at a path that holds no data.
type leaf struct {
	path  string
	value gjson.Result
}

// leaves flattens a value. Keys that are data, such as ids, become * like the indexes of a list.
func leaves(root gjson.Result) []leaf {
	var all []leaf
	var walk func(v gjson.Result, path string, depth int)
	walk = func(v gjson.Result, path string, depth int) {
		if v.Type != gjson.JSON || v.IsArray() {
			all = append(all, leaf{path, v})
		}
		if v.Type != gjson.JSON || depth == maxDepth {
			return
		}
		named := isRecord(v)
		if path != "" {
			path += "."
		}
		for key, child := range v.ForEach {
			switch {
			case len(all) >= maxLeaves:
				return
			case named && operation.IsFieldName(key.Str):
				walk(child, path+key.Str, depth+1)
			default:
				walk(child, path+"*", depth+1)
			}
		}
	}
	walk(root, "", 0)
	return all
}

// isRecord reports whether a value is an object whose keys are, by and large, the names of fields.
func isRecord(v gjson.Result) bool {
	members, named := 0, 0
	for key := range v.ForEach {
		if members++; !v.IsObject() || members > maxFields {
			return false
		}
		if operation.IsFieldName(key.Str) {
			named++
		}
	}
	return 4*named >= 3*members
}

// isField reports whether a leaf is one that a guard can name: the result, a field, or a field of a field.
func (l leaf) isField() bool { return !strings.Contains(l.path, "*") && strings.Count(l.path, ".") < 2 }

// id returns the text of a leaf that can identify something, and "" for any other.
func (l leaf) id() string {
	if text := l.value.String(); (l.value.Type == gjson.String || l.value.Type == gjson.Number) && len(text) <= 200 {
		return text
	}
	return ""
}

// looksLikeID reports whether a leaf is the kind of value that one copies and cannot work out.
func (l leaf) looksLikeID() bool {
	text := l.id()
	if text == "" || strings.ContainsAny(text, " \n") {
		return false
	}
	if operation.NamesID(l.path) {
		return true
	}
	isDate := len(text) >= len("2006-01-02") && text[4] == '-' && text[7] == '-'
	isCode := len(text) >= 5 && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	isNamed := slices.Contains([]string{"number", "no", "ref", "reference", "key", "token", "uuid"}, lastWord(l.path))
	return isNamed && (len(text) >= 3 && digits(text) > 0 || isCode) || l.value.Type == gjson.String && len(text) >= 4 && strings.ContainsAny(text, "0123456789@") && !isDate
}

func lastWord(name string) string {
	words := append([]string{""}, operation.Words(name)...)
	return words[len(words)-1]
}

func digits(text string) int {
	n := 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			n++
		}
	}
	return n
}

// label returns a leaf as Starlark source if it could be one of a fixed set of values, and otherwise anyValue.
func (l leaf) label() string {
	switch v := l.value; v.Type {
	case gjson.Null, gjson.True, gjson.False:
		return guard.Literal(v.Value())
	case gjson.String:
		if len(v.Str) <= 40 && digits(v.Str) <= 1 && !strings.ContainsAny(v.Str, "@/\n[") {
			return guard.Literal(v.Str)
		}
	}
	return anyValue
}

// test returns the comparison that a leaf passes, with %s for the leaf, or anyValue. It holds no quantity but 0.
func (l leaf) test() string {
	switch v := l.value; {
	case v.Type == gjson.Number && v.Num == 0:
		return "%s == 0"
	case v.Type == gjson.Number:
		return "%s not in [0, None]"
	case v.IsArray() && !v.Get("0").Exists():
		return "empty(%s)"
	case v.IsArray():
		return "nonempty(%s)"
	case l.label() == anyValue:
		return anyValue
	}
	return "%s == " + l.label()
}

// fieldExpr returns the expression for a field in a guard and the name that it starts from, or false if it has none.
func fieldExpr(path string) (expr, name string, ok bool) {
	name, member, nested := strings.Cut(path, ".")
	switch {
	case path == "":
		return rule.WholeResult, rule.WholeResult, true
	case nested:
		expr = name + ".get(" + guard.Literal(member) + ")"
	default:
		expr = name
	}
	return expr, name, guard.IsName(name) && name != rule.WholeResult && name != "ok"
}

func hash(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64() >> 16
}
