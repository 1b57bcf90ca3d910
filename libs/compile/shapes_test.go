package compile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/replay"
)

// A desk is the fleet desk with its look-up and its ids in some other form.
type desk struct {
	lookup string
	// key and id are the argument that names a node, and its value in JSON. result has %[1]s for that pair, and %[2]s for good or bad.
	key, id, result string
	good, bad       string
}

func (d desk) pair(i int) string { return fmt.Sprintf(`'%s':`+d.id, d.key, 4100+i) }

// run is a good run: one in five finds a node that must be left alone, and leaves it.
func (d desk) run(i int) *contracts.Trace {
	if i%5 == 0 {
		return edited(d.runWith(i, d.bad), deskAsk, deskWrite+1, agent("That cannot be done."))
	}
	return d.runWith(i, d.good)
}

// The events of a desk's run, by index.
const (
	deskLookup = 4
	deskAsk    = 5
	deskWrite  = 7
)

func (d desk) runWith(i int, value string) *contracts.Trace {
	args := "{" + d.pair(i) + "}"
	lookup := call(d.lookup, args, fmt.Sprintf(d.result, d.pair(i), value))
	if strings.HasPrefix(d.lookup, "list") {
		lookup.Args = []byte("{}")
	}
	return run(
		user(fmt.Sprintf("Please see to node %d, or node-%[1]d.", 4100+i)), agent("Your badge?"), user(fmt.Sprint("B", 300+i)),
		call("find_operator", fmt.Sprintf(`{'badge':'B%d'}`, 300+i), fmt.Sprint("op_", 7000+i)),
		lookup, agent("Shall I go ahead?"), user("Yes."),
		call([]string{"update_node", "delete_node"}[i%2], args, "ok"),
	)
}

func (d desk) holds(t *testing.T, text string) {
	t.Helper()
	m := build(t, source(text, ""), many(40, d.run)...)
	for i := 100; i < 103; i++ {
		if v, err := replay.Trace(m, d.run(i)), replay.Drive(m, d.run(i)); !v.Conforms || !v.Fits || err != nil {
			t.Errorf("good run %d: %+v, and driving it gives %v", i, v, err)
		}
	}
	good := d.run(101)
	for name, bad := range map[string]*contracts.Trace{
		"no sign-in":  edited(good, deskLookup-1, deskLookup),
		"no look-up":  edited(good, deskLookup, deskAsk),
		"wrong value": d.runWith(101, d.bad),
		"no question": edited(good, deskAsk, deskWrite),
		"another id":  edited(good, deskWrite, deskWrite+1, d.run(201).Events[deskWrite]),
	} {
		if replay.Trace(m, bad).Conforms {
			t.Errorf("a run with %s conforms", name)
		}
	}
}

var plainDesk = desk{"get_node", "node_id", `'node-%d'`, `{%s,'zone':'north','status':'%s'}`, "active", "retired"}

func TestResultsOfOtherShapes(t *testing.T) {
	for name, change := range map[string]func(*desk){
		"an envelope":   func(d *desk) { d.result = `{'ok':true,'data':{'node':{%s,'status':'%s'}}}` },
		"a list of one": func(d *desk) { d.result = `[{%s,'status':'%s'}]` },
		"only a list": func(d *desk) {
			d.lookup, d.result = "list_nodes", `[{'node_id':'node-1','status':'retired'},{%s,'status':'%s'}]`
		},
		"pairs on one line": func(d *desk) { d.result = `zone=north, status=%[2]s` },
		"a sentence":        func(d *desk) { d.result = `The node is %[2]s.` },
		"a flag":            func(d *desk) { d.result, d.good, d.bad = `{%s,'eligible':%s}`, "true", "false" },
		"a plain field":     func(d *desk) { d.result, d.good, d.bad = `{%s,'tier':'%s'}`, "t1", "t2" },
		"a number for id":   func(d *desk) { d.key, d.id = "node_number", "%d" },
		"no verb":           func(d *desk) { d.lookup = "node_card" },
	} {
		t.Run(name, func(t *testing.T) {
			d := plainDesk
			change(&d)
			d.holds(t, fleetText)
		})
	}
}

func TestStepsThatNameTools(t *testing.T) {
	const steps = "1. Call `find_operator`.\n2. Call `get_node`.\n3. Check it. Only an active node can be changed.\n4. Ask the user for confirmation.\n5. %s\n"
	for _, last := range []string{
		"Call `update_node` or `delete_node`.",
		"Call `update_node` to change it, and call `delete_node` to be rid of it.",
		"Do as asked:\n   - To change it, call `update_node`.\n   - Removal: call `delete_node`.",
	} {
		plainDesk.holds(t, fmt.Sprintf(steps, last))
	}
}

func TestAfterAnExitOnlyARunThatGoesOnOwesTheRest(t *testing.T) {
	m := build(t, source("1. Run `git status`. If the tree is dirty, stop.\n2. Run `git tag v1`.\n3. Run `git push`.\n", ""))
	if got := broken(m, run(sh("git status", " M a.go"))); got != nil {
		t.Errorf("a run that stops there breaks %v", got)
	}
	if got := broken(m, run(sh("git status", ""), sh("git tag v1", ""))); !slices.Equal(got, []contracts.RuleKind{"must"}) {
		t.Errorf("a run that stops halfway breaks %v", got)
	}
}

func TestAnAddressHasNoLifecycle(t *testing.T) {
	d := plainDesk
	d.result, d.good, d.bad = `{%s,'state':'%s'}`, "CA", "CA"
	if got := broken(build(t, source(fleetText, ""), many(40, d.run)...), d.runWith(101, "WA")); got != nil {
		t.Errorf("a node in another state breaks %v", got)
	}
}
