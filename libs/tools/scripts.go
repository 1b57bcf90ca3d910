package tools

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// runners are the programs, less any version, that run or show the first file that they are given, and do not change it.
var runners = []string{
	"python", "uv", "bash", "sh", "zsh", "source", "node", "npx", "tsx", "deno", "bun", "ruby", "perl", "php", "Rscript", "pwsh", "go",
	"env", "exec", "timeout", "cat", "head", "tail",
}

// withSkillScripts points the commands that run one of the skill's files by a
// relative path at that file. Links in the work folder would do too, but would end up in the user's commits.
func (w *workspace) withSkillScripts(script string) string {
	if w.skill == "" {
		return script
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		// The shell has the last word on syntax.
		return script
	}
	var words []*syntax.Word
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			if word := w.skillScript(call.Args); word != nil {
				words = append(words, word)
			}
		}
	}
	// Going backwards keeps the offsets of the rest valid.
	slices.SortFunc(words, func(a, b *syntax.Word) int { return cmp.Compare(b.Pos().Offset(), a.Pos().Offset()) })
	for _, word := range words {
		at := word.Pos().Offset()
		script = script[:at] + quote(filepath.ToSlash(w.skill)+"/") + script[at:]
	}
	return script
}

// skillScript returns the word of a command that is the skill's file to run, or nil.
func (w *workspace) skillScript(argv []*syntax.Word) *syntax.Word {
	program := literal(argv[0])
	if strings.Contains(program, "/") && w.skillFile(program) != "" {
		return argv[0]
	}
	if program != "." && !slices.Contains(runners, strings.TrimRight(path.Base(program), "0123456789.")) {
		return nil
	}
	for _, word := range argv[1:] {
		// Whatever follows the first file belongs to that file's program.
		if name := literal(word); path.Ext(name) != "" && !strings.HasPrefix(name, "-") || strings.Contains(name, "/") {
			if w.skillFile(name) == "" {
				return nil
			}
			return word
		}
	}
	return nil
}

// literal returns the text of a word that is bare or in one pair of quotes, or else "".
func literal(word *syntax.Word) string {
	if len(word.Parts) == 1 {
		switch part := word.Parts[0].(type) {
		case *syntax.SglQuoted:
			return part.Value
		case *syntax.DblQuoted:
			return (&syntax.Word{Parts: part.Parts}).Lit()
		}
	}
	return word.Lit()
}
