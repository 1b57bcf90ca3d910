package accuracy

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/hook"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/trace"
)

// TestHookAgreesWithReplay sends every run in the corpus through the hook, event by event.
func TestHookAgreesWithReplay(t *testing.T) {
	for _, name := range domainNames {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := loadDomain(t, name)
			agree(t, learn(t, d.draft, d.runs), d.runs)
		})
	}
	t.Run("transcripts", func(t *testing.T) {
		t.Parallel()
		needCorpus(t)
		text := "1. Run `ls` and `git status`.\n2. Run the tests with `pytest` or `npm test`.\n3. Add a note to `README.md`.\n4. Run `git commit`.\n\nNever run `rm -rf`.\n"
		config := "rules: {add: [{kind: before, on: [edit], needs: [git status]}, {kind: at_most, on: [cat, read], max: 1}]}"
		draft := must(compile.NewDraft(&contracts.Source{Bundle: contracts.Bundle{Folder: "x", Entry: "SKILL.md", Files: []contracts.File{
			{Path: "SKILL.md", Data: []byte(text)}, {Path: contracts.ConfigFile, Data: []byte(config)},
		}}}))
		var runs []*contracts.Trace
		for run, err := range trace.Read(filepath.Join(corpus, "traces", "formats")) {
			if err == nil {
				runs = append(runs, run)
			}
		}
		agree(t, learn(t, draft, nil), runs)
	})
}

// agree requires of each run that the hook objects to a call just where replay finds a new fault,
// and leaves open at the end just what replay finds open.
func agree(t *testing.T, m *machine.Machine, runs []*contracts.Trace) {
	t.Helper()
	h := &hook.Hook{Client: must(hook.ClientNamed("claude-code")), Home: t.TempDir(), Builds: []string{filepath.Join(t.TempDir(), "machine.json")}}
	if err := os.WriteFile(h.Builds[0], must(contracts.Marshal(m.Spec)), 0o666); err != nil {
		t.Fatal(err)
	}
	objections := 0
	for n, run := range runs {
		send := func(name string, fields map[string]any) []byte {
			fields["hook_event_name"], fields["session_id"] = name, fmt.Sprint(n)
			return must(h.Handle(bytes.NewReader(must(contracts.Marshal(fields)))))
		}
		f := m.Follow()
		var told []string
		for i, e := range run.Events {
			var out []byte
			switch {
			case e.Kind == contracts.EventUser:
				send("UserPromptSubmit", map[string]any{"prompt": e.Text})
			case e.Kind == contracts.EventAssistant:
				send("Stop", map[string]any{"last_assistant_message": e.Text})
			case e.Denied:
			case e.Error || e.Unfinished:
				out = send("PostToolUseFailure", map[string]any{"tool_name": e.Name, "tool_input": e.Args, "error": e.Result})
			default:
				out = send("PostToolUse", map[string]any{"tool_name": e.Name, "tool_input": e.Args, "tool_response": e.Result})
			}
			fresh := false
			for _, b := range f.Event(&run.Events[i]) {
				fresh, told = fresh || !slices.Contains(told, b.Rule.ID+b.Message), append(told, b.Rule.ID+b.Message)
			}
			if (len(out) > 0) != fresh {
				t.Errorf("%s, event %d: the hook said %q, and replay finds a new fault: %v", run.ID, i, out, fresh)
			}
			objections += min(len(out), 1)
		}
		send("SessionEnd", map[string]any{})
		want := replay.Trace(m, run)
		for _, files := range must(hook.Spooled(h.Home)) {
			for recorded, err := range trace.Read(files...) {
				if got := replay.Trace(m, must(recorded, err)); !slices.Equal(rulesOf(got), rulesOf(want)) || got.Fits != want.Fits {
					t.Errorf("%s: the hook's trace gives %+v, and the run itself %+v", run.ID, got, want)
				}
			}
		}
		if err := os.RemoveAll(hook.Spool(h.Home)); err != nil {
			t.Fatal(err)
		}
	}
	if objections == 0 {
		t.Error("no run drew an objection, so nothing was compared")
	}
	t.Logf("%d runs, %d objections", len(runs), objections)
}

func rulesOf(v contracts.Verdict) []string {
	var rules []string
	for _, d := range v.Findings {
		rules = append(rules, d.Rule)
	}
	return rules
}
