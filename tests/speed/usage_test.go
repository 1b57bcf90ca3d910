//go:build unix

package speed

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/trace"
)

const (
	transcriptBytes = 300e6
	// sessionRounds is how often a session goes through the samples, which makes it about 2 MB.
	sessionRounds = 5
)

// BenchmarkUsage scans Claude Code's sessions in a home where one in twenty uses a skill, and in one where all do.
func BenchmarkUsage(b *testing.B) {
	for _, every := range []int{20, 1} {
		b.Run(fmt.Sprintf("one-in=%d", every), func(b *testing.B) {
			run, home := runner(b), b.TempDir()
			install(b, home)
			b.SetBytes(writeSessions(b, filepath.Join(home, ".claude", "projects", "app"), every))
			for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
				b.Setenv(name, "")
			}
			b.Setenv("HOME", home)
			b.Chdir(home)
			for b.Loop() {
				run("usage")
			}
		})
	}
}

// install links the release example and twenty skills of the corpus into a home.
func install(b *testing.B, home string) {
	b.Helper()
	skills := filepath.Join(home, ".claude", "skills")
	must(b, os.MkdirAll(skills, 0o777))
	for _, skill := range append(fiftySkills()[:20], "../../examples/release") {
		dir, err := filepath.Abs(skill)
		must(b, err)
		must(b, os.Symlink(dir, filepath.Join(skills, filepath.Base(dir))))
	}
}

// writeSessions fills a folder with sessions, of which one in every so many uses the release skill throughout. It returns their size.
func writeSessions(b *testing.B, dir string, every int) (size int64) {
	b.Helper()
	must(b, os.MkdirAll(dir, 0o777))
	body := chainSamples(b, "opened")
	for i := 0; size < transcriptBytes; i++ {
		call := `"name":"Read","input":{"file_path":"go.mod"}`
		if i%every == 0 {
			call = `"name":"Skill","input":{"skill":"release"}`
		}
		// The first id differs, or the sessions would count as copies of one.
		session := fmt.Appendf(nil, `{"type":"user","sessionId":"s%[1]d","uuid":"asked%[1]d","parentUuid":null,"message":{"role":"user","content":"Cut a release."}}
{"type":"assistant","sessionId":"s%[1]d","uuid":"called","parentUuid":"asked%[1]d","message":{"role":"assistant","content":[{"type":"tool_use","id":"first",%[2]s}]}}
{"type":"user","sessionId":"s%[1]d","uuid":"opened","parentUuid":"called","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"first","content":"ok"}]}}
%[3]s`, i, call, body)
		must(b, os.WriteFile(filepath.Join(dir, fmt.Sprintf("s%d.jsonl", i)), session, 0o666))
		size += int64(len(session))
	}

	// A broken chain would be read as a rewind, and spare the command most of its work.
	calls := bytes.Count(body, []byte(`"type":"tool_use"`))
	for t, err := range trace.Read(filepath.Join(dir, "s0.jsonl")) {
		if must(b, err); t.Skill != "release" || len(t.Events) < calls {
			b.Fatalf("a session with %d calls is read as a use of %q with %d events", calls, t.Skill, len(t.Events))
		}
	}
	return size
}

// chainSamples joins the corpus's transcripts into one conversation that goes on from the record parent.
func chainSamples(b *testing.B, parent string) (body []byte) {
	b.Helper()
	samples, _ := filepath.Glob(filepath.Join(corpus, "traces", "formats", "claude-code", "*.jsonl"))
	ids := regexp.MustCompile(`"((?:uuid|parentUuid|logicalParentUuid|id|tool_use_id|requestId)":")`)
	for round := range sessionRounds {
		for _, sample := range samples {
			data, err := os.ReadFile(sample)
			must(b, err)
			data = ids.ReplaceAll(data, fmt.Appendf(nil, `"${1}%d-`, round))
			data = bytes.Replace(data, []byte(`"parentUuid":null`), fmt.Appendf(nil, `"parentUuid":%q`, parent), 1)
			for line := range bytes.Lines(data) {
				if uuid := gjson.GetBytes(line, "uuid"); uuid.Exists() {
					parent = uuid.Str
				}
			}
			body = append(body, data...)
		}
	}
	return body
}
