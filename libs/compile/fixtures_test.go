package compile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/validate"
)

func source(text, config string, tools ...contracts.Tool) *contracts.Source {
	files := []contracts.File{{Path: "SKILL.md", Data: []byte(text)}}
	if config != "" {
		files = append(files, contracts.File{Path: contracts.ConfigFile, Data: []byte(config)})
	}
	return &contracts.Source{Bundle: contracts.Bundle{Folder: "sample", Entry: "SKILL.md", Files: files}, Tools: tools}
}

func draft(t *testing.T, s *contracts.Source) *compile.Draft {
	t.Helper()
	d, err := compile.NewDraft(s)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func summarize(d *compile.Draft, runs []*contracts.Trace) *compile.Summary {
	summary := compile.NewSummary()
	for _, run := range runs {
		d.Summarize(run, summary)
	}
	return summary
}

// build compiles a source, and fails if the validator has anything to say of the machine.
func build(t *testing.T, s *contracts.Source, runs ...*contracts.Trace) *machine.Machine {
	t.Helper()
	d := draft(t, s)
	spec, err := d.Machine(summarize(d, runs))
	if err != nil {
		t.Fatal(err)
	}
	if findings := validate.Machine(spec).Findings; len(findings) > 0 {
		t.Fatalf("the validator found %+v", findings)
	}
	m, err := machine.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func user(text string) contracts.Event { return contracts.Event{Kind: contracts.EventUser, Text: text} }

func agent(text string) contracts.Event {
	return contracts.Event{Kind: contracts.EventAssistant, Text: text}
}

// call returns a tool event. Single quotes in args and result stand for double ones.
func call(name, args, result string) contracts.Event {
	quote := strings.NewReplacer("'", `"`).Replace
	return contracts.Event{Kind: contracts.EventTool, Name: name, Args: jsontext.Value(quote(args)), Result: quote(result), Error: strings.HasPrefix(result, "Error")}
}

func sh(command, result string) contracts.Event {
	return call("Bash", fmt.Sprintf(`{'command':%q}`, command), result)
}

func run(events ...contracts.Event) *contracts.Trace {
	return &contracts.Trace{Outcome: contracts.OutcomeSuccess, Events: events}
}

func many(n int, nth func(i int) *contracts.Trace) []*contracts.Trace {
	var runs []*contracts.Trace
	for i := range n {
		runs = append(runs, nth(i))
	}
	return runs
}

// edited returns a copy of a run with some of its events replaced.
func edited(t *contracts.Trace, from, to int, with ...contracts.Event) *contracts.Trace {
	return run(slices.Replace(slices.Clone(t.Events), from, to, with...)...)
}

// broken lists the kinds of the rules that a run breaks.
func broken(m *machine.Machine, t *contracts.Trace) []contracts.RuleKind {
	var kinds []contracts.RuleKind
	for _, d := range replay.Trace(m, t).Findings {
		kinds = append(kinds, m.Spec.Rules[slices.IndexFunc(m.Spec.Rules, func(r contracts.Rule) bool { return r.ID == d.Rule })].Kind)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

func states(m *machine.Machine, kind contracts.StateKind) []machine.State {
	return slices.DeleteFunc(slices.Clone(m.States), func(s machine.State) bool { return s.Kind != kind })
}

const fleetText = "# Fleet desk\n\nHelp operators look after their nodes.\n"

// The events of a fleetRun, by index.
const (
	atSignIn = 1
	atLookup = 3
	atAsk    = 4
	atWrite  = 6
)

// fleetRun is a run of a made-up desk: find the operator, look a node up, ask, and then drain it if it is active or retire it if it is drained.
func fleetRun(i int) *contracts.Trace {
	operator, node := fmt.Sprintf("op_%d", 7000+i), fmt.Sprintf("node-%d", 4100+i)
	signIn := call("find_operator_by_badge", fmt.Sprintf(`{'badge':'B%d'}`, 300+i), operator)
	if i%3 == 0 {
		signIn = call("find_operator_by_phone", fmt.Sprintf(`{'phone':'555%d'}`, 300+i), operator)
	}
	write, was, now := "update_node_drain", "active", "drained"
	if i%2 == 0 {
		write, was, now = "delete_node", "drained", "retired"
	}
	record := `{'node_id':'%s','owner':'%s','zone':'north','size':'large','phase':'%s'}`
	return run(
		user(fmt.Sprintf("I am B%d, on 555%d. Please see to my node.", 300+i, 300+i)),
		signIn,
		call("list_nodes", fmt.Sprintf(`{'operator_id':'%s'}`, operator), fmt.Sprintf(`{'nodes':['%s','node-%d']}`, node, 9100+i)),
		call("get_node", fmt.Sprintf(`{'node_id':'%s'}`, node), fmt.Sprintf(record, node, operator, was)),
		agent("Shall I go ahead?"),
		user("Yes."),
		call(write, fmt.Sprintf(`{'node_id':'%s'}`, node), fmt.Sprintf(record, node, operator, now)),
		agent("Done."),
	)
}
