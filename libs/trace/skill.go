package trace

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/operation"
)

// SkillStarted reports whether a tool call loads a skill: by a client's tool for
// that, or by a read of a SKILL.md, which may be a command such as cat in the shell.
//
// The entryPath is that of the SKILL.md as the call gives it, so it may be relative or
// start with "~". It is empty if only the name is known. Of several skills, the first counts.
func SkillStarted(tool string, args []byte) (name, entryPath string, ok bool) {
	if name := skillInvoked(tool, args); name != "" {
		return name, "", true
	}
	read, _ := entriesTouched(tool, args)
	if len(read) == 0 {
		return "", "", false
	}
	if strings.Contains(read[0], expansion) {
		return skillAt(read[0]), "", true
	}
	return skillAt(read[0]), read[0], true
}

// expansion is how a word of an [operation.Op] shows a variable of the shell.
const expansion = "$"

// skillInvoked returns the skill that a call asks its client to load, if any.
func skillInvoked(tool string, args []byte) string {
	if tool != "Skill" && tool != "skill" && tool != "activate_skill" {
		return ""
	}
	return skillName(firstString(args, "skill", "name", "command"))
}

// entriesTouched returns the paths of the SKILL.md files that a call reads and of those that it changes.
func entriesTouched(tool string, args []byte) (read, edited []string) {
	// Few calls name such a file, and the others are spared the parser.
	if !bytes.Contains(args, []byte("SKILL.md")) && !bytes.Contains(args, []byte("skill.md")) {
		return nil, nil
	}
	folder := firstString(args, "workdir", "dir_path", "cwd")
	for _, op := range operation.Parse(tool, string(args)).Ops {
		switch {
		case op.Name == operation.Edit:
			edited = append(edited, entriesAmong(folder, op.Words...)...)
		case op.Name == "read" && !op.Shell:
			read = append(read, entriesAmong("", firstString(args, "file_path", "filePath", "absolute_path", "path", "target_file"))...)
		case op.Shell && op.Name == "cd" && len(op.Words) == 1:
			folder = resolve(folder, op.Words[0])
		case op.Shell && printsFile(op.Name):
			read = append(read, entriesAmong(folder, op.Words...)...)
		}
	}
	return read, edited
}

func printsFile(program string) bool {
	return slices.Contains([]string{"cat", "sed", "head", "nl", "bat", "less", "more", "Get-Content"}, program)
}

// entriesAmong returns the paths that lead, from a folder, to the SKILL.md of a skill whose name they show.
func entriesAmong(folder string, paths ...string) []string {
	var entries []string
	for _, file := range paths {
		if file = resolve(folder, file); skillAt(file) != "" {
			entries = append(entries, file)
		}
	}
	return entries
}

// resolve joins a relative path to a folder. A path may be of any system, since it was recorded elsewhere.
func resolve(folder, file string) string {
	if folder == "" || file == "" || strings.IndexByte(`/\~`+expansion, file[0]) >= 0 || strings.Index(file, ":") == 1 {
		return file
	}
	return path.Join(folder, file)
}

// skillName returns the skill that a name such as "/plugin:release" invokes, as the skill calls itself.
func skillName(invoked string) string {
	return strings.TrimPrefix(invoked[strings.LastIndexByte(invoked, ':')+1:], "/")
}

// skillAt returns the name of the skill whose SKILL.md is at a path, if any. A pattern or a variable names none.
func skillAt(file string) string {
	folder, name := path.Split(strings.ReplaceAll(file, `\`, "/"))
	skill := strings.Trim(path.Base(folder), "./~")
	if name != "SKILL.md" && name != "skill.md" || strings.ContainsAny(skill, "*?[{"+expansion) {
		return ""
	}
	return skill
}

// firstString returns the first of an object's members, among some names, that is a string with text.
func firstString(object []byte, names ...string) string {
	text := ""
	for _, name := range names {
		text = cmp.Or(text, gjson.GetBytes(object, name).Str)
	}
	return text
}
