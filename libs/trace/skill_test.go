package trace_test

import (
	"testing"

	"github.com/skillwright/skillwright/libs/trace"
)

func TestSkillStarted(t *testing.T) {
	for _, tt := range []struct{ tool, args, name, entry string }{
		{"Skill", `{"skill":"docs:release"}`, "release", ""},
		{"activate_skill", `{"name":"release"}`, "release", ""},
		{"skill", `{"name":"release"}`, "release", ""},
		{"Read", `{"file_path":"C:\\skills\\release\\SKILL.md"}`, "release", `C:\skills\release\SKILL.md`},
		{"read", `{"filePath":"/s/release/SKILL.md"}`, "release", "/s/release/SKILL.md"},
		{"read_file", `{"absolute_path":"/s/release/skill.md"}`, "release", "/s/release/skill.md"},
		{"exec_command", `{"cmd":"sed -n '1,220p' SKILL.md","workdir":"/s/release"}`, "release", "/s/release/SKILL.md"},
		{"shell", `{"command":["bash","-lc","cd s && cat release/SKILL.md | head"]}`, "release", "s/release/SKILL.md"},
		{"Bash", `{"command":"head -n 50 ~/s/release/SKILL.md ~/s/notes/SKILL.md"}`, "release", "~/s/release/SKILL.md"},
		{"Bash", `{"command":"cat \"$HOME/s/release/SKILL.md\""}`, "release", ""},
		{"Bash", `{"command":"cat s/*/SKILL.md"}`, "", ""},
		{"Bash", `{"command":"sed -i s/a/b/ release/SKILL.md"}`, "", ""},
		{"Bash", `{"command":"cat > release/SKILL.md <<EOF\nx\nEOF"}`, "", ""},
		{"Bash", `{"command":"git add release/SKILL.md"}`, "", ""},
		{"Write", `{"file_path":"release/SKILL.md"}`, "", ""},
		{"Read", `{"file_path":"SKILL.md"}`, "", ""},
		{"Skill", `{`, "", ""},
	} {
		name, entry, ok := trace.SkillStarted(tt.tool, []byte(tt.args))
		expect(t, tt.tool+tt.args, []any{name, entry, ok}, []any{tt.name, tt.entry, tt.name != ""})
	}
}
