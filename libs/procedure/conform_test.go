package procedure_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/rule"
	"github.com/skillwright/skillwright/libs/validate"
)

// TestConformance compiles each skill in testdata from its text alone, and replays its runs.
//
// A case is a skill, a blank line, and lines that start with "good: " or "bad: ".
// Each is a run, whose events are joined by →. An event is a shell command, or
// "edit FILE", "call TOOL" or "ask" (a question and the user's yes). After it
// may come its output in «», and ✗ if the client reported an error. ⏎ breaks a line.
func TestConformance(t *testing.T) {
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) {
			m := build(t, c.skill)
			for _, run := range c.runs {
				verdict, events, _ := strings.Cut(run, ": ")
				for _, a := range agents {
					if got := replay.Trace(m, a.trace(events)); got.Conforms != (verdict == "good") {
						t.Errorf("%s\nby the %s agent: %s", run, a.name, explain(m, got))
						break
					}
				}
			}
		})
	}
}

type testCase struct {
	name, skill string
	runs        []string
}

func readCases(tb testing.TB) []testCase {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no cases in testdata: %v", err)
	}
	var cases []testCase
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		for _, file := range archive.Files {
			c := testCase{name: strings.TrimSuffix(filepath.Base(path), ".txtar") + "/" + file.Name}
			for line := range strings.Lines(string(file.Data)) {
				if strings.HasPrefix(line, "good: ") || strings.HasPrefix(line, "bad: ") {
					c.runs = append(c.runs, strings.TrimSpace(line))
				} else {
					c.skill += line
				}
			}
			if len(c.runs) == 0 {
				tb.Fatalf("%s has no runs", c.name)
			}
			cases = append(cases, c)
		}
	}
	return cases
}

func bundle(text string) contracts.Bundle {
	data := "---\nname: sample\ndescription: A sample.\n---\n\n" + text
	return contracts.Bundle{Folder: "sample", Entry: "SKILL.md", Files: []contracts.File{{Path: "SKILL.md", Data: []byte(data)}}}
}

// build compiles a skill with no traces, and requires a valid machine.
func build(t *testing.T, text string) *machine.Machine {
	t.Helper()
	draft, err := compile.NewDraft(&contracts.Source{Bundle: bundle(text)})
	if err != nil {
		t.Fatal(err)
	}
	spec, err := draft.Machine(compile.NewSummary())
	if err != nil {
		t.Fatal(err)
	}
	if fault := contracts.FirstError(validate.Machine(spec).Findings); fault != nil {
		t.Errorf("the machine is not valid: %+v", *fault)
	}
	m, err := machine.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func explain(m *machine.Machine, v contracts.Verdict) string {
	var b strings.Builder
	for _, f := range v.Findings {
		fmt.Fprintf(&b, "%s; ", f.Message)
	}
	b.WriteString("the rules are")
	for i := range m.Spec.Rules {
		fmt.Fprintf(&b, "\n  %s", rule.Describe(&m.Spec.Rules[i]))
	}
	return b.String()
}

// An agent is one manner of carrying out a run. No manner may change the verdict.
type agent struct {
	name, tool, argument, prefix string
	// browses makes it read and search around every event.
	browses bool
}

var agents = []agent{
	{name: "plain", tool: "Bash", argument: "command"},
	{name: "browsing", tool: "Bash", argument: "command", browses: true},
	{name: "roaming", tool: "exec_command", argument: "cmd", prefix: "cd /repo && "},
}

func (a agent) trace(events string) *contracts.Trace {
	t := &contracts.Trace{Events: []contracts.Event{{Kind: contracts.EventUser, Text: "Go on."}}}
	for event := range strings.SplitSeq(events, " → ") {
		t.Events = append(t.Events, a.events(strings.ReplaceAll(event, "⏎", "\n"))...)
		if a.browses {
			t.Events = append(t.Events,
				call("Read", "file_path", "ci.log", "FAIL\n1 failed"),
				call("Grep", "pattern", "npm test", "README.md:3:npm test"),
				call(a.tool, a.argument, `git log --oneline | head; git tag -l; grep -rn "go test" . | wc -l`, "FAIL"),
			)
		}
	}
	t.Events = append(t.Events, contracts.Event{Kind: contracts.EventAssistant, Text: "Done. All tests pass."})
	return t
}

func (a agent) events(event string) []contracts.Event {
	event, failed := strings.CutSuffix(event, " ✗")
	event, output, _ := strings.Cut(strings.TrimSuffix(event, "»"), " «")
	var e contracts.Event
	switch verb, object, _ := strings.Cut(event, " "); verb {
	case "ask":
		return []contracts.Event{{Kind: contracts.EventAssistant, Text: "Shall I go ahead?"}, {Kind: contracts.EventUser, Text: "Yes."}}
	case "edit":
		e = call("Edit", "file_path", "/repo/"+object, output)
	case "call":
		e = call(object, "id", "7", output)
	default:
		e = call(a.tool, a.argument, a.prefix+event, output)
	}
	e.Error = failed
	return []contracts.Event{e}
}

func call(tool, argument, value, result string) contracts.Event {
	args, _ := contracts.Marshal(map[string]string{argument: value}) // A map of strings always encodes.
	return contracts.Event{Kind: contracts.EventTool, Name: tool, Args: args, Result: result}
}
