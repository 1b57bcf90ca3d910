package skill

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// frontMatter is the YAML block that opens a document.
type frontMatter struct {
	// line is that of the opening ---, or 0 if there is no front matter.
	line int
	// unclosed says that no --- ends the block.
	unclosed bool
	fields   []field
}

// A field is one top-level key of the front matter.
type field struct {
	key  string
	line int
	// value is nil if the field is not valid YAML.
	value *yaml.Node
	// source is the field as written, from its key on.
	source string
}

// keyLine matches a line that starts a top-level field.
var keyLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^["']?([\pL_][\pL\pN_.-]*)["']?[ \t]*:`)
})

// cutFrontMatter splits text into its front matter, if any, and its body.
func cutFrontMatter(name, text string) (front frontMatter, body string, err error) {
	trimmed := strings.TrimLeft(text, " \t\n")
	first, rest, _ := strings.Cut(trimmed, "\n")
	if !isDelimiter(first) || !opensWithField(rest) {
		return frontMatter{}, text, nil
	}
	front.line = 1 + strings.Count(text[:len(text)-len(trimmed)], "\n")
	block, body, closed := cutLine(rest, isDelimiter)
	if !closed {
		front.unclosed = true
		block, body, _ = cutLine(rest, func(line string) bool { return strings.TrimSpace(line) == "" })
	}
	if len(block) > maxFrontMatterBytes {
		return frontMatter{}, "", limitError(name, front.line, "front matter may hold at most %d KiB", maxFrontMatterBytes>>10)
	}
	front.fields = parseFields(block, front.line+1)
	return front, body, nil
}

func isDelimiter(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

// opensWithField tells front matter from prose that follows a horizontal rule.
func opensWithField(text string) bool {
	heading := false
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(line); {
		case strings.HasPrefix(trimmed, "#"):
			heading = true // or a YAML comment, if a field follows
		case isDelimiter(line):
			return !heading
		case trimmed != "":
			return keyLine().MatchString(strings.TrimPrefix(trimmed, "{"))
		}
	}
	return false
}

// cutLine slices text around the first line that matches.
func cutLine(text string, matches func(string) bool) (before, after string, found bool) {
	offset := 0
	for line := range strings.Lines(text) {
		if matches(line) {
			return text[:offset], text[offset+len(line):], true
		}
		offset += len(line)
	}
	return text, "", false
}

// parseFields reads a block that starts on the given line. If it is not valid
// YAML, each field is read alone, so that a bad one spoils no other.
func parseFields(block string, line int) []field {
	if fields, ok := parseYAML(block, line); ok {
		return fields
	}
	var fields []field
	for _, f := range splitFields(block, line) {
		if parsed, ok := parseYAML(f.source, f.line); ok {
			fields = append(fields, parsed...)
		} else {
			fields = append(fields, f)
		}
	}
	return fields
}

// parseYAML reads a mapping. It stops at nodes, so aliases are never expanded.
func parseYAML(block string, line int) ([]field, bool) {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(block), &doc); err != nil || len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		return nil, false
	}
	sources := map[int]string{}
	for _, f := range splitFields(block, line) {
		sources[f.line] = f.source
	}
	var fields []field
	for pair := range slices.Chunk(doc.Content[0].Content, 2) {
		key, value := pair[0], pair[1]
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		at := line + key.Line - 1
		fields = append(fields, field{key: key.Value, line: at, value: value, source: sources[at]})
	}
	return fields, true
}

// splitFields cuts a block before each unindented key.
func splitFields(block string, line int) []field {
	var fields []field
	start, end := 0, 0
	for text := range strings.Lines(block) {
		if key := keyLine().FindStringSubmatch(text); key != nil {
			fields = append(fields, field{key: key[1], line: line})
			start = end
		}
		end += len(text)
		if len(fields) > 0 {
			fields[len(fields)-1].source = block[start:end]
		}
		line++
	}
	return fields
}

// field returns the last field with the given key, as lenient YAML readers
// do. An absent field is the zero one, whose text is empty.
func (m frontMatter) field(key string) field {
	for _, f := range slices.Backward(m.fields) {
		if f.key == key {
			return f
		}
	}
	return field{}
}

// text returns the field's value as a string. One that YAML rejects, or takes
// for a list or a map, is read as if its author had quoted it.
func (f field) text() string {
	if f.value != nil && f.value.Kind == yaml.ScalarNode {
		if f.value.ShortTag() == "!!null" {
			return ""
		}
		return strings.TrimSpace(f.value.Value)
	}
	_, written, _ := strings.Cut(f.source, ":")
	words := strings.Fields(written)
	if len(words) > 0 && strings.Trim(words[0], ">|+-") == "" { // the header of a block scalar
		words = words[1:]
	}
	text := strings.Join(words, " ")
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		return text[1:last]
	}
	return text
}
