package trace_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/libs/trace"
)

func TestUses(t *testing.T) {
	use := func(skill string) string { return session{command(skill, ""), skillText, says("Done")}.String() }
	enterFolder(t, map[string]string{
		"all/a.jsonl":      use("live") + `{"type":"assist`,
		"all/b.jsonl.gz":   gzipped(strings.ReplaceAll(use("escaped"), "<", `\u003c`)),
		"all/c.jsonl":      session{command("clear", ""), user("Hi")}.String() + "damage\n",
		"all/d.jsonl":      lines(codexStart, codexSays("developer", "/s/release/SKILL.md"), "damage"),
		"all/e.json":       `{"id":"e","skill":"own","events":[{"kind":"user"}]}`,
		"all/f.json":       `{"skill":"not a trace"}`,
		"all/g.jsonl":      `{"type":"user","message":{"content":"<command-name>/new-`,
		"damaged/a.jsonl":  use("a") + "{\"type\":\"assist\n{}\n",
		"empty/notes.json": "{}",
	})
	uses, problems := collect(trace.Uses("all", "empty", "damaged", "missing"))
	expect(t, "ids", ids(uses), []string{"s:live", "s:escaped", "e", "s:a"})
	expectProblems(t, problems, "damaged/a.jsonl:5: the record is cut short", "missing: ")
}

func TestUsesAbridgesAVeryLongUse(t *testing.T) {
	long := "first" + strings.Repeat("é", 1<<20) + "last"
	s := session{command("a", ""), skillText}
	for i := range 9 {
		s = append(s, calls(fmt.Sprint("n", i), "Read", "{}"), result(fmt.Sprint("n", i), long, false))
	}
	script := `{"command":"` + strings.Repeat("true; ", 100) + `"}`
	s = append(s, calls("w", "Write", `{"file_path":"a.go","content":"`+long+`"}`), calls("b", "Bash", script))
	enterFolder(t, map[string]string{"s.jsonl": s.String()})

	events := mustCollect(t, trace.Uses("."))[0].Events
	short := "first" + strings.Repeat("é", 61) + "\n[…]\n" + strings.Repeat("é", 62) + "last"
	expect(t, "an early result is whole", events[1].Result == long, true)
	expect(t, "a late result", events[9].Result, short)
	expect(t, "late arguments", string(events[10].Args), fmt.Sprintf(`{"file_path":"a.go","content":%q}`, short))
	expect(t, "a late command", string(events[11].Args), script)
	expect(t, "Read keeps it whole", mustCollect(t, trace.Read("."))[0].Events[9].Result == long, true)
}

// A long transcript is cut into uses while it is being read. Nothing may be lost or counted twice where its parts meet.
func TestLongTranscripts(t *testing.T) {
	const turns, turnsPerUse, secret = 32, 2, "hunter" + "2x9"
	padding := fmt.Sprintf(`"padding":"%s",`, strings.Repeat("x", 1<<20))
	claude := session{user("PASSWORD=" + secret)}
	codex := []string{codexStart, codexSays("user", "PASSWORD="+secret)}
	gemini := []string{geminiStart, `{"id":"secret","type":"user","content":"PASSWORD=` + secret + `"}`}
	for i := range turns {
		id, tool := fmt.Sprint("n", i), "Grep"
		if i%turnsPerUse == 0 {
			tool = "Skill"
		}
		claude = append(claude, padding+user(secret), calls(id, tool, `{"skill":"a"}`), result(id, "", false))
		codex = append(codex, "{"+padding+codexSays("user", secret)[1:], codexCalls(id, tool, `{"skill":"a"}`), codexGets(id, ""), codexCounts(i+1, 10))
		gemini = append(gemini, fmt.Sprintf(`{%s"id":"u%d","type":"user","content":%q}`, padding, i, secret),
			fmt.Sprintf(`{"id":%q,"type":"gemini","tokens":{"input":10},"toolCalls":[{"name":%q,"args":{"skill":"a"},"status":"success"}]}`, id, tool))
	}
	for client, text := range map[string]string{"Claude Code": claude.String(), "Codex": lines(codex...), "Gemini": lines(gemini...)} {
		in := strings.NewReader(text)
		var unread []int
		for use, err := range trace.Decode(client, in) {
			if err != nil {
				t.Fatal(err)
			}
			var got totals
			got.add(use)
			got.OutputTokens = 0
			expect(t, client+" "+use.ID, got, totals{Runs: 1, UserEvents: turnsPerUse, Calls: turnsPerUse, InputTokens: 10 * turnsPerUse})
			expect(t, "redacted", strings.HasPrefix(use.Events[0].Text, "[REDACTED:"), true)
			unread = append(unread, in.Len())
		}
		expect(t, client+" uses", len(unread), turns/turnsPerUse)
		expect(t, client+" yields before the end of the input", unread[0] > 0, true)
	}
}
