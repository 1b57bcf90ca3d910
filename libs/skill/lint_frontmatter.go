package skill

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"
)

// The specification's limits, in characters.
const (
	maxName          = 64
	maxDescription   = 1024
	maxCompatibility = 500
)

var (
	// specFields are the fields of the Agent Skills specification.
	specFields = []string{"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
	// stringFields are those for which some client drops a skill unless they are strings.
	stringFields = []string{"name", "description", "license", "compatibility", "argument-hint"}
)

func (l *linter) checkFrontMatter() {
	front := l.doc.front
	switch {
	case front.line == 0:
		l.report(1, l.required(frontMatterMissing), "there is no front matter, so most clients will not list the skill")
		return
	case front.unclosed:
		l.report(front.line, frontMatterUnclosed, "the front matter is never closed")
	case front.line > 1:
		l.report(front.line, frontMatterLate, "clients look for front matter only on the first line")
	}
	l.checkFields()
	l.checkName()
	l.checkDescription()
}

// required turns a demand of the specification into advice for a lone file, which no client installs as it is.
func (l *linter) required(c check) check {
	if l.lone() {
		return c.as(advice)
	}
	return c
}

func (l *linter) checkFields() {
	var unknown []string
	lines := map[string]int{}
	for _, f := range l.doc.front.fields {
		if line, ok := lines[f.key]; ok {
			l.report(f.line, fieldDuplicate, "`%s` is also set on line %d", f.key, line)
			continue
		}
		lines[f.key] = f.line
		if !slices.Contains(specFields, f.key) {
			unknown = append(unknown, f.key)
		}
		l.checkValue(f)
	}
	if len(unknown) > 0 {
		l.report(lines[unknown[0]], fieldUnknown, "strict validators reject fields outside the specification: %s", some(unknown))
	}
}

func (l *linter) checkValue(f field) {
	switch {
	case f.value == nil:
		l.report(f.line, yamlInvalid, "`%s` is not valid YAML, so strict clients drop the skill", f.key)
	case f.text() == "": // as if it were absent
	case slices.Contains(stringFields, f.key) && f.value.Kind != yaml.ScalarNode:
		l.report(f.line, fieldType, "YAML reads `%s` as a list or a map, not as a string", f.key)
	case f.key == "metadata" && f.value.Kind != yaml.MappingNode:
		l.report(f.line, fieldType.fixedBy("write `key: value` lines, indented under it"), "`metadata` is not a map")
	case f.key == "compatibility":
		if n := utf8.RuneCountInString(f.text()); n > maxCompatibility {
			l.report(f.line, compatibilityTooLong, "`compatibility` has %d characters, over the limit of %d", n, maxCompatibility)
		}
	}
}

func (l *linter) checkName() {
	f := l.doc.front.field("name")
	switch name := norm.NFKC.String(f.text()); {
	case name == "":
		l.report(max(f.line, l.doc.front.line), l.required(nameMissing), "the skill has no name")
	case !validName(name):
		l.report(f.line, l.required(nameInvalid), "%q is not a valid name", f.text())
	case !l.lone() && name != norm.NFKC.String(l.folder):
		l.report(f.line, nameMismatch, "the name %q differs from that of the folder, %q", f.text(), l.folder)
	}
}

func validName(name string) bool {
	foreign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	for word := range strings.SplitSeq(name, "-") {
		if word == "" || strings.ContainsFunc(word, foreign) {
			return false
		}
	}
	return name == strings.ToLower(name) && utf8.RuneCountInString(name) <= maxName
}

func (l *linter) checkDescription() {
	f := l.doc.front.field("description")
	text := f.text()
	if text == "" {
		l.report(max(f.line, l.doc.front.line), l.required(descriptionMissing), "the skill has no description, so no agent will know when to use it")
		return
	}
	if n := utf8.RuneCountInString(text); n > maxDescription {
		l.report(f.line, l.required(descriptionTooLong), "the description has %d characters, over the limit of %d", n, maxDescription)
	}
	// A comment that is meant as one has a space after its #, unlike "#12" or "#general".
	if v := f.value; v != nil && v.Style == 0 && v.LineComment != "" && !strings.HasPrefix(v.LineComment, "# ") {
		l.report(f.line, descriptionCut, "YAML drops %q from the description as a comment", v.LineComment)
	}
	if strings.ContainsAny(text, "<>") {
		l.report(f.line, descriptionBrackets, "some validators reject a description with angle brackets")
	}
}
