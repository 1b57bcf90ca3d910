package machine_test

import (
	_ "embed"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/operation"
)

//go:embed testdata/triage.json
var triageFile []byte

type values = map[string]guard.Value

// edited returns a file with each of some texts replaced by the one after it.
func edited(tb testing.TB, file []byte, edits ...string) []byte {
	tb.Helper()
	text := string(file)
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(text, edits[i]) {
			tb.Fatalf("the file has no %s", edits[i])
		}
		text = strings.Replace(text, edits[i], edits[i+1], 1)
	}
	return []byte(text)
}

func load(tb testing.TB, file []byte, edits ...string) *machine.Machine {
	tb.Helper()
	spec, err := machine.Decode(edited(tb, file, edits...))
	if err != nil {
		tb.Fatal(err)
	}
	m, err := machine.New(spec)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

var inputs = values{"queue": "nightly", "service": "search"}

// drive starts a run and gives it some answers.
func drive(t *testing.T, m *machine.Machine, events ...machine.Event) (machine.Config, machine.Effect) {
	t.Helper()
	c, effect, err := m.Start(inputs)
	for i := 0; err == nil && i < len(events); i++ {
		c, effect, err = m.Step(c, events[i])
	}
	if err != nil {
		t.Fatal(err)
	}
	return c, effect
}

func gives(text string) machine.Event { return machine.Event{Result: operation.Result{Text: text}} }
func fails(text string) machine.Event {
	return machine.Event{Result: operation.Result{Text: text, Failed: true}}
}

func picks(job, reason guard.Value) machine.Event {
	return machine.Event{Values: values{"job": job, "reason": reason, "detail": int64(1<<53 + 1)}}
}

// triageRun goes through all seven kinds of state.
var triageRun = []machine.Event{
	gives(`[{"id": "j1"}, {"id": "j2"}, {"id": "j1"}]`), picks("j2", "stale"),
	{Text: "go on"},
	{Text: "yes"},
	gives("closed"),
	{Values: values{"summary": "Closed j2."}},
}

func encode(t *testing.T, v any) string {
	t.Helper()
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func decode[T any](t *testing.T, text string) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestEveryKindOfState(t *testing.T) {
	m := load(t, triageFile)
	for i, want := range []string{`list{"queue":"nightly"}`, "pick", "ask", "agreed", `close{"job":"j2","note":"stale in nightly"}`, "report", "done"} {
		if _, effect := drive(t, m, triageRun[:i]...); effect.ID+effect.Args != want {
			t.Errorf("effect %d = %s%s, want %s", i, effect.ID, effect.Args, want)
		}
	}
	c, _ := drive(t, m, triageRun...)
	for name, want := range (values{"answer": "go on", "verdict": "yes", "closed": []guard.Value{"j2"}, "summary": "Closed j2.", "limit": nil}) {
		if got := m.Value(c, name); !reflect.DeepEqual(got, want) {
			t.Errorf("%s = %#v, want %#v", name, got, want)
		}
	}
	if got := encode(t, c.Offered); got != `{"job":["j1","j2"]}` || c.Steps != 8 {
		t.Errorf("offered %s in %d steps", got, c.Steps)
	}
	if _, _, err := m.Step(c, machine.Event{}); !errors.Is(err, machine.ErrEnded) {
		t.Errorf("a step from the end gave %v", err)
	}
}

func TestConfigSurvivesJSON(t *testing.T) {
	m := load(t, triageFile)
	want, _ := drive(t, m, triageRun...)
	c, _ := drive(t, m)
	for _, ev := range triageRun {
		var err error
		if c, _, err = m.Step(decode[machine.Config](t, encode(t, c)), ev); err != nil {
			t.Fatal(err)
		}
	}
	if encode(t, c) != encode(t, want) {
		t.Errorf(" got %s\nwant %s", encode(t, c), encode(t, want))
	}
	if _, _, err := deployMachine().Step(c, machine.Event{}); !errors.Is(err, machine.ErrForeignConfig) {
		t.Errorf("another machine's step gave %v", err)
	}
}

// Each configuration of a looping run is given two answers, so that any slice or map which its successors share is written twice.
func TestOldConfigsStayValid(t *testing.T) {
	m := load(t, triageFile, `"edges": [{"to": "done"}]`, `"edges": [{"to": "list"}]`)
	answer := func(c machine.Config, round int, word string) machine.Event {
		job := fmt.Sprint("j", round)
		ev := picks(job, "stale")
		ev.Result.Text, ev.Text, ev.Values["summary"] = fmt.Sprintf(`[{"id": %q}, {"id": "%s%d"}]`, job, word, round), word, word
		if m.States[c.State].Kind == contracts.StateJudge {
			ev.Text = "yes"
		}
		return ev
	}
	var configs []machine.Config
	var encoded []string
	c, _ := drive(t, m)
	for i := range 25 * len(triageRun) {
		from := c
		for _, word := range []string{"left", "right"} {
			var err error
			if c, _, err = m.Step(from, answer(from, i/len(triageRun), word)); err != nil {
				t.Fatal(err)
			}
			configs, encoded = append(configs, c), append(encoded, encode(t, c))
		}
		m.Record(from, new(operation.Parse("close_job", `{"job": "aside"}`)), operation.Result{Text: "aside"})
	}
	for i, c := range configs {
		if got := encode(t, c); got != encoded[i] {
			t.Fatalf("configuration %d changed:\n got %s\nwant %s", i, got, encoded[i])
		}
	}
}

func TestBadInputs(t *testing.T) {
	for want, given := range map[string]values{
		`the input "queue" is missing`:            {},
		"the input queue must be of type string":  {"queue": nil},
		"the input limit must be of type integer": {"queue": "q", "limit": 1.5},
	} {
		if _, _, err := load(t, triageFile).Start(given); err == nil || err.Error() != want {
			t.Errorf("error = %v, want %s", err, want)
		}
	}
}

func TestBadAnswersLeaveTheRunWhereItIs(t *testing.T) {
	m := load(t, triageFile, `"answer", "type": "string"`, `"answer", "type": "string", "enum": ["go on"]`)
	for _, tc := range []struct {
		after int
		event machine.Event
		want  string
	}{
		{1, picks(int64(2), "stale"), "job must be of type string"},
		{1, picks("j3", "stale"), "job must come from an earlier result, and j3 does not"},
		{1, picks("j1", "old"), `reason must be one of ["stale" "duplicate"]`},
		{1, machine.Event{Values: values{"job": "j1", "reason": "stale"}}, "the answer lacks detail"},
		{2, machine.Event{Text: "later"}, `answer must be one of ["go on"]`},
		{3, machine.Event{Text: "Yes!"}, `the answer must be one of ["yes" "no" "unsure"]`},
	} {
		c, _ := drive(t, m, triageRun[:tc.after]...)
		before := encode(t, c)
		if after, _, err := m.Step(c, tc.event); err == nil || err.Error() != tc.want || encode(t, after) != before {
			t.Errorf("error = %v, want %s; the configuration is %s", err, tc.want, encode(t, after))
		}
	}
}

func TestRefusedCallIsNotMade(t *testing.T) {
	m := load(t, triageFile, `"edges": [{"to": "ask"}]`, `"edges": [{"to": "close"}]`)
	c, effect := drive(t, m, triageRun[:2]...)
	if effect.ID != "stopped" || effect.Args != "" || len(effect.Refused) != 1 || effect.Refused[0].Rule.ID != "agreed" || m.Value(c, "ok") != false {
		t.Errorf("at %s%s, having refused %+v", effect.ID, effect.Args, effect.Refused)
	}
}

func TestCommandMustRunItsOperation(t *testing.T) {
	if _, effect := drive(t, load(t, deployFile, `{"const": "go test ./..."}`, `{"var": "service"}`)); effect.ID != "mend" {
		t.Errorf("the command `search` led to %s%s", effect.ID, effect.Args)
	}
}

func TestAgentsCallsAreJudgedAndOffered(t *testing.T) {
	m := load(t, triageFile)
	c, _ := drive(t, m, triageRun[:5]...)
	closeOther := new(operation.Parse("close_job", `{"job": "j9"}`))
	if breaches := m.Propose(c, closeOther); len(breaches) != 1 || breaches[0].Rule.ID != "known" {
		t.Errorf("an invented id breaks %+v", breaches)
	}
	c = m.Record(c, new(operation.Parse("list_jobs", `{}`)), operation.Result{Text: `[{"id": "j9"}]`})
	if breaches, offered := m.Propose(c, closeOther), encode(t, c.Offered["job"]); len(breaches) > 0 || offered != `["j1","j2","j9"]` {
		t.Errorf("once listed, it breaks %+v, and the offer is %s", breaches, offered)
	}
}

func TestFallback(t *testing.T) {
	const must = `"rules": [{"id": "notes", "kind": "must", "origin": "stated", "needs": [{"operation": "edit"}]},`
	for _, tc := range []struct {
		m      *machine.Machine
		events []machine.Event
		steps  int
		reason string
	}{
		{load(t, deployFile), []machine.Event{fails(""), {}, fails(""), {}, gives("--- FAIL: TestX")}, 6, "state test gave up"},
		{load(t, deployFile, `"initial"`, `"max_steps": 2, "initial"`), []machine.Event{fails(""), {}}, 3, "the run reached its limit after 2 steps"},
		{load(t, deployFile, `"tries < 2"`, `"service < 2"`), []machine.Event{fails("")}, 2, "state test, guard `service < 2`: cannot order string and integer"},
		{load(t, deployFile, `, {"to": "fallback"}]},`, `]},`, `"tries < 2"`, `"False"`), []machine.Event{fails("")}, 2, "no edge of state test applies"},
		{load(t, deployFile, `"rules": [`, must), []machine.Event{{}, {}}, 3, "the run ended without an edit"},
		{load(t, triageFile, `"closed + [job]"`, `"job"`), triageRun[:5], 7, "state count: closed must be of type array"},
		{load(t, triageFile, `"closed + [job]"`, `"closed"`, `{"to": "report"}`, `{"to": "count"}`), triageRun[:5], 100_006, "the run reached its limit after 100005 steps"},
	} {
		if c, effect := drive(t, tc.m, tc.events...); effect.ID != "fallback" || effect.Reason != tc.reason || c.Steps != tc.steps {
			t.Errorf("at %s after %d steps: %s; want the fallback after %d: %s", effect.ID, c.Steps, effect.Reason, tc.steps, tc.reason)
		}
	}
}

func TestTemplates(t *testing.T) {
	for template, want := range map[string]string{
		`"${closed}"`:                    `[]`,
		`"${limit}"`:                     `null`,
		`"${queue}:${closed}${limit}"`:   `"a\"<${limit}:[]"`,
		`{"${key}": ["${queue}", 1.5]}`:  `{"${key}":["a\"<${limit}",1.5]}`,
		`"$queue ${queue:-x} ${closed}"`: `"$queue ${queue:-x} []"`,
	} {
		_, effect, err := load(t, triageFile, `{"var": "queue"}`, `{"template": `+template+`}`).Start(values{"queue": `a"<${limit}`})
		if want = `{"queue":` + want + `}`; err != nil || effect.Args != want {
			t.Errorf("%s gives %s, %v; want %s", template, effect.Args, err, want)
		}
	}
}

func TestBinds(t *testing.T) {
	const record = `{"runs": [{"id": 7}]}`
	for _, tc := range []struct {
		part  string
		event machine.Event
		want  guard.Value
	}{
		{"exit_code", gives("exit code 3"), int64(0)},
		{"exit_code", fails("Exit code 3"), int64(3)},
		{"exit_code", fails("boom"), int64(1)},
		{"output", fails("boom"), "boom"},
		{"error", fails("boom"), "boom"},
		{"error", gives("fine"), ""},
		{"result", gives("fine"), "fine"},
		{"result.runs.*.id", gives(record), int64(7)},
		{"result.absent", gives(record), nil},
		{"result.runs.*.id", fails(record), nil},
	} {
		m := load(t, triageFile, `{"ok": "ok"}`, fmt.Sprintf(`{"ok": "ok", "detail": %q}`, tc.part))
		if c, _ := drive(t, m, tc.event); m.Value(c, "detail") != tc.want {
			t.Errorf("%s of %+v = %#v, want %#v", tc.part, tc.event.Result, m.Value(c, "detail"), tc.want)
		}
	}
}
