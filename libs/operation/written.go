package operation

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// placeholders matches what authors write where a value belongs: <name>, {name}, {{name}}, [name] and an ellipsis.
var placeholders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<[\pL][^<>\n]*>|\{\{[^{}\n]*\}\}|\B\{[\pL_][\w-]*\}|\B\[[\pL-][^\[\]\n]*\]|…|\B\.\.\.(?:\s|$)|\bv?[Xx]\.[Yy]\.[Zz]\b`)
})

// A Written is a command as the author of a skill wrote it.
type Written struct {
	Op
	// Optional says that the script does not always run it, or goes on when it fails.
	Optional bool
	// Known says that the text is a command beyond doubt: its program is a well-known one, or a script.
	Known bool
}

// ParseWritten returns the commands in one line or statement of a skill, and
// whether it can be run as it stands, with no placeholder or variable to fill.
func ParseWritten(text string) (commands []Written, literal bool) {
	filled := placeholders().ReplaceAllString(text, "$$_ ")
	filled = strings.NewReplacer("$_ /", "$_/", `$_ "`, `$_"`).Replace(filled)
	for _, op := range appendScript(nil, filled) {
		if op.Name == Shell || strings.HasPrefix(op.Name, "$") {
			continue
		}
		if len(op.Words) == 0 {
			// An author who says `git tag` means the command, not its listing.
			op.Name = strings.TrimSuffix(op.Name, listing)
		}
		family := Family(op.Name)
		known := knownPrograms[family] && (family != op.Name || family == "make") || IsScript(family) ||
			plainPrograms[family] && (len(op.Words) > 0 || IsCheck(op))
		commands = append(commands, Written{Op: op, Optional: op.masked, Known: known})
	}
	return commands, !strings.Contains(filled, "$")
}

// Qualifiers returns the words of a written command that are neither placeholders nor quoted text.
func (w *Written) Qualifiers() []string {
	return slices.DeleteFunc(slices.Clone(w.Words), func(word string) bool { return word == "" || strings.ContainsAny(word, "$ ") })
}
