package engine_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/engine"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/tools"
)

// A depot is a made-up desk. Operator n has the racks n1 and n2, which are live, and n3, which is retired.
// Its results are those of calls that fail.
type depot struct{ world }

func (*depot) Find(name string) (tools.Tool, bool) { return tools.Tool{Name: name}, true }

func (d *depot) Call(_ context.Context, name string, args jsontext.Value) (operation.Result, error) {
	if !strings.HasPrefix(name, "get_") && !strings.HasPrefix(name, "find_") {
		d.calls = append(d.calls, name+" "+string(args))
	}
	if queued := d.results[name]; len(queued) > 0 {
		d.results[name] = queued[1:]
		return operation.Result{Text: queued[0], Failed: true}, nil
	}
	return operation.Result{Text: depotResult(name, gjson.ParseBytes(args))}, nil
}

func depotResult(tool string, args gjson.Result) string {
	_, n, _ := strings.Cut(strings.TrimSuffix(args.Get("*").Str, "@depot.example"), "-")
	switch tool {
	case "find_operator":
		return fmt.Sprintf(`{"racks":["rack-%s1","rack-%[1]s2","rack-%[1]s3"]}`, n)
	case "get_rack":
		state := map[bool]string{true: "retired", false: "live"}[strings.HasSuffix(n, "3")]
		return fmt.Sprintf(`{"rack_id":"rack-%s","state":%q,"site":{"city":"Oslo"},"disks":[`+
			`{"name":"Scratch","model_id":"model-%[1]s1","disk_id":"disk-%[1]s10","size":"1 TB"},`+
			`{"name":"Archive","model_id":"model-%[1]s2","disk_id":"disk-%[1]s20","size":"1 TB"}]}`, n, state)
	case "get_model":
		return fmt.Sprintf(`{"parts":[{"disk_id":"disk-%s1","size":"2 TB","spare":true},`+
			`{"disk_id":"disk-%[1]s2","size":"4 TB","spare":true},{"disk_id":"disk-%[1]s3","size":"8 TB","spare":false},`+
			`{"disk_id":"disk-%[1]s4","size":"9 TB","spare":false}]}`, n)
	case "stop_rack":
		return `{"state":"retired"}`
	}
	return "Done."
}

// depotMachine is compiled from runs that replace a disk, and stop a rack. If stray, one of them fits a disk that is no spare.
func depotMachine(stray bool) *machine.Machine {
	d := must(compile.NewDraft(&contracts.Source{Bundle: contracts.Bundle{
		Folder: "depot", Entry: "SKILL.md", Files: []contracts.File{{Path: "SKILL.md", Data: []byte("# Depot\n\nLook after the operators' racks. Fit only a spare disk.\n")}},
	}}))
	summary := compile.NewSummary()
	for i := range 24 {
		run := &contracts.Trace{Outcome: contracts.OutcomeSuccess}
		say := func(agent, user string) {
			run.Events = append(run.Events, contracts.Event{Kind: contracts.EventAssistant, Text: agent}, contracts.Event{Kind: contracts.EventUser, Text: user})
		}
		call := func(tool, format string, values ...any) {
			args := fmt.Sprintf(format, values...)
			run.Events = append(run.Events, contracts.Event{Kind: contracts.EventTool, Name: tool, Args: jsontext.Value(args), Result: depotResult(tool, gjson.Parse(args))})
		}
		n, rack, disk, spare := 100+i, 1+i%2, 1+i/2%2, 1+i/4%2
		if stray && i == 0 {
			spare = 3
		}
		say("Hello.", fmt.Sprintf("I am op-%d@depot.example.", n))
		call("find_operator", `{"email":"op-%d@depot.example"}`, n)
		for r := range 3 {
			call("get_rack", `{"rack_id":"rack-%d%d"}`, n, r+1)
		}
		if i%4 != 3 {
			call("get_model", `{"model_id":"model-%d%d%d"}`, n, rack, disk)
			say("Shall I replace it?", "Yes.")
			call("update_disks", `{"rack_id":"rack-%d%d","disk_ids":["disk-%[1]d%[2]d%d0"],"new_disk_ids":["disk-%[1]d%[2]d%[3]d%d"]}`, n, rack, disk, spare)
		} else {
			say("Shall I stop it?", "Yes.")
			call("stop_rack", `{"rack_id":"rack-%d%d"}`, n, rack)
		}
		d.Summarize(run, summary)
	}
	return must(machine.New(must(d.Machine(summary))))
}

// serve runs the depot's machine until it ends or the user has no more to say.
func (d *depot) serve(t *testing.T, m *machine.Machine, request string) *engine.Run {
	t.Helper()
	spec := engine.Spec{Machine: m, Inputs: map[string]any{"request": "I am op-777@depot.example. " + request}}
	r, again := must(engine.Start(spec)), must(engine.Start(spec))
	for task := r.Next(); task.Kind != engine.Done && (task.Kind != engine.AskUser || len(d.answers) > 0); task = r.Next() {
		var o contracts.StepOutcome
		if task.Kind == engine.AskUser {
			o.Text, d.answers = d.answers[0], d.answers[1:]
		} else {
			o = must((&engine.Performer{Model: d, Tools: d}).Perform(t.Context(), r))
		}
		r.Apply(o)
		again.Apply(*must(roundTrip(o)))
	}
	if status := r.Status(); len(d.replies) > 0 || status.Reason != "" || again.Status().Steps != status.Steps {
		t.Fatalf("the run is at %+v with the replies %q left, and its outcomes lead to %+v", status, d.replies, again.Status())
	}
	return r
}

const (
	stopFirst  = `{"rack_id":"rack-7771","action":"stop_rack"}`
	stopSecond = `{"rack_id":"rack-7772","action":"stop_rack"}`
	replace    = `{"rack_id":"rack-7772","action":"update_disks"}`
	sure       = `{"message":"Sure?"}`
	bothDisks  = `{"answer":{"Archive":"requested","Scratch":"requested"}}`
)

func actions(list ...string) string { return `{"actions":[` + strings.Join(list, ",") + `]}` }

func TestAPlanIsCarriedOutOnceAndInOrder(t *testing.T) {
	d := &depot{world{
		replies: []string{actions(stopSecond, stopFirst, stopSecond), sure, sure, actions(stopFirst), `{"message":"Both are stopped."}`},
		answers: []string{"Yes.", "Yes."},
	}}
	r := d.serve(t, depotMachine(false), "Stop rack-7772 and rack-7771.")
	if want := []string{`stop_rack {"rack_id":"rack-7772"}`, `stop_rack {"rack_id":"rack-7771"}`}; !slices.Equal(d.calls, want) || !r.Status().Succeeded {
		t.Errorf("the writes are %q", d.calls)
	}
	for _, form := range gjson.GetBytes(d.requests[0].Schema, "properties.actions.items.anyOf").Array() {
		if form.Get("properties.action.enum.0").Str == "stop_rack" && form.Get("properties.rack_id.enum").Raw != `["rack-7771","rack-7772"]` {
			t.Errorf("a retired rack can be stopped, or a live one cannot: %s", form)
		}
	}
	if prompt := d.requests[0].Messages[0].Text; strings.Contains(prompt, "Oslo") || strings.Contains(prompt, "retired") || !strings.Contains(prompt, "state: live; disks: Scratch") {
		t.Errorf("want outlines of the named racks alone:\n%s", prompt)
	}
}

func TestANoVoidsThePlan(t *testing.T) {
	d := &depot{world{replies: []string{actions(stopSecond, stopFirst), sure, finish}, answers: []string{"No."}}}
	if d.serve(t, depotMachine(false), "Stop both."); len(d.calls) > 0 {
		t.Errorf("the writes are %q", d.calls)
	}
}

func TestAJudgeSeesWholeWhatItAsksFor(t *testing.T) {
	d := &depot{world{replies: []string{actions(`{"action":"get_rack","rack_id":"rack-7771"}`), finish}}}
	d.serve(t, depotMachine(false), "Where is my first rack?")
	if prompt := d.requests[1].Messages[0].Text; strings.Count(prompt, "Oslo") != 1 || strings.Contains(prompt, "nothing new") {
		t.Errorf("the prompt is:\n%s", prompt)
	}
}

func TestRecordsAreChosenInWordsAndRecited(t *testing.T) {
	d := &depot{world{replies: []string{actions(replace), bothDisks, `{"answer":{"Archive":"size: 4 TB","Scratch":"size: 2 TB"}}`, sure, finish}, answers: []string{"Yes."}}}
	r := d.serve(t, depotMachine(false), "In rack-7772, make Archive 4 TB and the other 2 TB.")
	if want := `update_disks {"disk_ids":["disk-777220","disk-777210"],"new_disk_ids":["disk-777222","disk-777211"],"rack_id":"rack-7772"}`; !slices.Equal(d.calls, []string{want}) {
		t.Errorf("the writes are %q", d.calls)
	}
	if offered := string(d.requests[2].Schema); strings.Contains(offered, "8 TB") {
		t.Errorf("a disk that is no spare is offered: %s", offered)
	}
	if !slices.ContainsFunc(r.Events(), func(e contracts.Event) bool {
		return strings.HasPrefix(e.Text, "update disks:") && strings.Contains(e.Text, "new disk ids: disk-777222 = size: 4 TB") && strings.HasSuffix(e.Text, "Sure?")
	}) {
		t.Error("the user was not told which disks they agreed to")
	}
}

func TestIfNothingOnAMenuSuitsTheUserIsAsked(t *testing.T) {
	d := &depot{world{replies: []string{actions(replace), bothDisks, `{"answer":{"Archive":"none","Scratch":"size: 2 TB"}}`, actions(replace), `{"message":"There is no such disk."}`}}}
	if r := d.serve(t, depotMachine(false), "In rack-7772, make Archive 8 TB."); len(d.calls) > 0 || r.Next().Question != "There is no such disk." {
		t.Errorf("the writes are %q, and the next task is %+v", d.calls, r.Next())
	}
}

func TestOneRunAgainstAFlagRemovesIt(t *testing.T) {
	for stray, want := range map[bool]string{false: "spare", true: ""} {
		if menu := depotMachine(stray).Variable("new_disk_ids").Menu; menu == nil || menu.Flag != want {
			t.Errorf("with a stray run %v, the menu is %+v", stray, menu)
		}
	}
}

func TestARecordThatNeedsNothingDoesNotEndThePlan(t *testing.T) {
	for action, asks := range map[string]bool{"finish": false, "not_possible": true} {
		d := &depot{world{replies: []string{actions(`{"rack_id":"rack-7773","action":"`+action+`"}`, stopFirst), sure, finish}, answers: []string{"Yes."}}}
		if asks {
			d.replies[2] = `{"message":"The third is retired."}`
		}
		if r := d.serve(t, depotMachine(false), "See to rack-7773, and stop rack-7771."); len(d.calls) != 1 || asks != (r.Next().Kind == engine.AskUser) {
			t.Errorf("after %s the writes are %q, and the next task is %+v", action, d.calls, r.Next())
		}
	}
}

func TestAYesMayAskForMoreOfTheSame(t *testing.T) {
	only := func(name, other string) []string {
		return []string{actions(replace), fmt.Sprintf(`{"answer":{%q:"requested",%q:"not requested"}}`, name, other), fmt.Sprintf(`{"answer":{%q:"size: 2 TB"}}`, name), sure}
	}
	d := &depot{world{
		replies: slices.Concat(only("Archive", "Scratch"), []string{`{"answer":"yes"}`}, only("Scratch", "Archive"), []string{actions(replace, `{"action":"finish","message":"Done."}`)}),
		answers: []string{"Yes. After that make Scratch 2 TB too.", "Yes."},
	}}
	if d.serve(t, depotMachine(false), "In rack-7772, make Archive 2 TB."); len(d.calls) != 2 {
		t.Errorf("the writes are %q", d.calls)
	}
}

func TestAWriteThatClosesItsRecordWaitsForTheOthers(t *testing.T) {
	d := &depot{world{replies: []string{actions(stopSecond, replace), bothDisks, `{"answer":{"Archive":"size: 4 TB","Scratch":"size: 2 TB"}}`, sure, sure, finish}, answers: []string{"Yes.", "Yes."}}}
	if d.serve(t, depotMachine(false), "Stop rack-7772, and change its disks."); len(d.calls) != 2 || !strings.HasPrefix(d.calls[1], "stop_rack") {
		t.Errorf("the writes are %q", d.calls)
	}
}

func TestAYesToACallThatFailsAsBeforeIsNothingNew(t *testing.T) {
	for errs, offered := range map[[3]string]bool{{"locked", "locked", "locked"}: false, {"locked", "locked", "busy"}: true} {
		d := &depot{world{
			replies: append(slices.Repeat([]string{actions(stopFirst), sure}, 3), finish),
			answers: []string{"Yes.", "Yes.", "Yes."},
			results: map[string][]string{"stop_rack": errs[:]},
		}}
		d.serve(t, depotMachine(false), "Stop rack-7771.")
		if schema := string(d.requests[6].Schema); strings.Contains(schema, "stop_rack") != offered {
			t.Errorf("after the errors %q the judge is offered %s", errs, schema)
		}
	}
}
