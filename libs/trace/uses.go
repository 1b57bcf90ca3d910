package trace

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// Uses is [Read] for a search through all of a user's transcripts, some of which
// are still being written. It yields only the traces that have a Skill.
//
// A file that cannot hold a use is not parsed, so damage in it goes unreported.
// Neither a file or folder without traces nor a last line that is cut short is a problem.
// To bound memory, a use keeps only the ends of the long texts that follow its first 16 MiB.
func Uses(paths ...string) iter.Seq2[*contracts.Trace, error] {
	return func(yield func(*contracts.Trace, error) bool) {
		for src, r := range decodeDistinct(listSources(paths), true) {
			if src.closesFolder || r.foreign || r.live || r.err == nil && r.trace.Skill == "" {
				continue
			}
			if !yield(r.trace, r.err) {
				return
			}
		}
	}
}

// mayUseSkill reports whether a file has a line that may start a skill. It errs on
// the side of yes, and leaves any problem with the file for the decoder to report.
func mayUseSkill(path string) bool {
	if isSpecial(path) {
		return true // a pipe can be read only once
	}
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer f.Close()
	text, err := openText(f)
	if err != nil {
		return true
	}
	in := newWindow(text)
	defer in.release()
	for {
		if _, err := in.skipSpace(); err != nil {
			return !errors.Is(err, io.EOF)
		}
		line := in.peekLine(maxRecordSize)
		if mayStartSkill(line) {
			return true
		}
		in.consume(len(line))
	}
}

// mayStartSkill looks for the words by which the readers know that a skill starts.
// They are without their angle brackets, which some writers of JSON escape.
func mayStartSkill(line []byte) bool {
	has := func(word string) bool { return bytes.Contains(line, []byte(word)) }
	if has("command-name") && !namesBuiltinCommand(line) {
		return true
	}
	if !has("kill") && !has("KILL") {
		return false
	}
	if slices.ContainsFunc([]string{`kill"`, `kill\"`, "skill>", `skill\u003`, skillTextPrefix}, has) {
		return true
	}
	// Codex lists the SKILL.md of every installed skill among its instructions.
	return (has("SKILL.md") || has("skill.md")) && (!has(`"payload"`) || has(`_call"`))
}

// namesBuiltinCommand reports whether the first command in a line is one of Claude Code's
// own. If a skill takes the name of one, the line with the skill's text gives it away.
func namesBuiltinCommand(line []byte) bool {
	_, rest, _ := bytes.Cut(line, []byte("<command-name>/"))
	name, _, _ := bytes.Cut(rest, []byte("<"))
	return slices.Contains(builtinCommands, string(name))
}
