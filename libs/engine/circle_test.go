package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/model"
)

func TestAJudgeThatGoesInCirclesLosesItsLabel(t *testing.T) {
	const again = `{"actions":[{"action":"label","node":"a","label":"red"}]}`
	for _, steady := range [][]string{nil, {"label"}} {
		spec := desk(t, fetchTwo).Spec
		spec.States[1].Steady = steady
		w := &world{replies: []string{again, again, again, finish}}
		expect(t, w, must(w.run(t, must(machine.New(spec)), contracts.Limits{})), "done", true,
			"get_node", "get_node", "get_node", "set_label", "get_node", "set_label", "get_node", "set_label")
		for i, request := range w.requests {
			offered := strings.Contains(string(request.Schema), `"enum":["label"`)
			if want := steady == nil || i < 3; offered != want {
				t.Errorf("with %q steady, request %d offers the label: %v", steady, i, offered)
			}
		}
	}
}

func TestAPromptShowsAResultOnceAndWithoutItsSpaces(t *testing.T) {
	long := `{"load": "` + strings.Repeat("high ", 30) + `"}`
	spec := desk(t, fetchTwo).Spec
	spec.States[1].History = true
	w := &world{replies: []string{`{"actions":[{"action":"label","node":"a","label":"red"}]}`, finish}, results: map[string][]string{"get_node": {long, "idle", long}}}
	must(w.run(t, must(machine.New(spec)), contracts.Limits{}))
	first, last := w.requests[0], w.requests[1]
	if prompt := last.Messages[0].Text; strings.Count(prompt, `{"load":"high`) != 1 || !strings.Contains(prompt, "the same as before") {
		t.Errorf("the prompt is:\n%s", prompt)
	}
	if first.System != last.System || !last.Described {
		t.Error("the start of the prompt changes, so no cache can serve it")
	}
}

// The first read is the state's own.
func TestAnAgentThatReadsOneFileTwiceMustDoSomethingElse(t *testing.T) {
	const read = `@read {"file_path":"NOTES.md"}`
	w := &world{replies: []string{"$ git log", read, `@edit {"file_path":"NOTES.md"}`, "Done."}}
	must(w.run(t, compiled("1. Add the changes to `NOTES.md`.\n2. Run `git push`.\n"), contracts.Limits{}))
	for i, want := range []bool{true, true, false, true} {
		if offered := slices.ContainsFunc(w.requests[i].Tools, func(tool model.Tool) bool { return tool.Name == "read" }); offered != want {
			t.Errorf("request %d offers to read: %v", i, offered)
		}
	}
}

func TestAnAgentBeginsWithItsLooks(t *testing.T) {
	w := &world{replies: []string{`@edit {"file_path":"NOTES.md"}`, "Done."}, results: map[string][]string{"read": {"FAIL"}}}
	expect(t, w, must(w.run(t, compiled("1. Add the changes to `NOTES.md`.\n2. Run `git push`.\n"), contracts.Limits{})), "done", true, "read", "edit", "git push")
	if slices.ContainsFunc(w.requests[0].Tools, func(tool model.Tool) bool { return tool.Name == "write" }) {
		t.Error("it was offered to replace the document that it is to add to")
	}
	if turns := w.requests[0].Messages; len(turns) != 3 || turns[1].Calls[0].ID != turns[2].CallID || turns[2].Text != "FAIL" {
		t.Errorf("the model was shown %+v", turns)
	}
}
