package validate_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/validate"
)

type dice struct{ *rand.Rand }

func pick[T any](d dice, among ...T) T { return among[d.IntN(len(among))] }

// machine returns a small machine. Each edge leads through a model state of its own, so that a run shows which it takes.
func (d dice) machine() *contracts.Machine {
	n := 2 + d.IntN(4)
	var states, markers []contracts.State
	for i := range n {
		s := d.state()
		s.ID = fmt.Sprint("s", i)
		count := 1 + d.IntN(3)
		for j := range count {
			e, target := contracts.Edge{To: fmt.Sprintf("%s/%d", s.ID, j), Inc: pick(d, "", "", "m")}, fmt.Sprint("s", i+1)
			if i == n-1 {
				target = "done"
			}
			if j < count-1 || d.IntN(3) == 0 {
				e.If = d.guard(&s)
			}
			if j > 0 {
				target = pick(d, target, target, "stopped", fmt.Sprint("s", d.IntN(i+1)))
			}
			if strings.HasPrefix(target, "s") && target <= s.ID {
				e.If, e.Inc = pick(d, "n < 2", "n < 2 and ("+d.guard(&s)+")"), "n"
			}
			s.Edges, markers = append(s.Edges, e), append(markers, model(e.To, "", target))
		}
		states = append(states, s)
	}
	spec := newMachine(append(states, markers...)...)
	for _, v := range [][2]string{{"ok", "false"}, {"label", `"no"`}, {"text", `"a"`}, {"level", "0"}, {"field", `"open"`}} {
		if d.IntN(4) > 0 {
			variable(spec, v[0]).Init = []byte(v[1])
		}
	}
	text := variable(spec, "text")
	text.Among, text.Closed = []contracts.Field{{Operation: "get", Path: "id"}}, d.IntN(3) == 0
	variable(spec, "level").Optional = d.IntN(4) == 0
	for range 4 {
		withRules(spec, d.rule())
	}
	return spec
}

func (d dice) state() contracts.State {
	program := contracts.State{Kind: contracts.StateProgram, Set: []contracts.Assignment{pick(d, contracts.Assignment{Var: "text", To: "text + 'x'"}, contracts.Assignment{Var: "level", To: "m + 1"})}}
	key := pick(d, "text", "text", "request", "m", "")
	command := pick(d, "go test", "go test", "git push", "go test && git push", "git push; go test", "echo x > a.go", "go test ${text}", "git push ${text}")
	return pick(d, tool("get", key), tool("get", key), tool("put", key), tool("put", key), shell("", command), shell("", command),
		model("", pick(d, "text", "level", "text level")), judge(""), user(""), agent(""), program)
}

func (d dice) guard(s *contracts.State) string {
	if s.Call != nil && d.IntN(2) == 0 {
		return pick(d, "ok", "ok", "not ok", "ok and field == 'open'")
	}
	atom := func() string {
		return pick(d, "ok", "label == 'yes'", "label != 'no'", "text == 'a'", "text", "text == request", "level > 1", "level < 2", "level in [0, 2]",
			"field == 'open'", "field > 1", "empty(field)", "n >= 1", "n == 3", "m < 2", "m > n")
	}
	return pick(d, atom(), "not "+atom(), atom()+" and "+atom(), atom()+" or "+atom())
}

func (d dice) rule() contracts.Rule {
	on, needs := ops(pick(d, "put", "put", "git push")), ops(pick(d, "get", "get", "go test", "go"))
	voids, key := pick(d, nil, nil, ops("edit"), ops("put")), pick(d, nil, &contracts.Key{Arg: "id"})
	return pick(d, []contracts.Rule{
		{Kind: contracts.RuleBefore, On: on, Needs: needs, VoidedBy: voids, Key: key},
		{Kind: contracts.RuleBefore, On: on, Needs: needs, Key: key},
		{Kind: contracts.RuleCondition, On: on, Needs: ops("get"), If: "field == 'open'", Key: key},
		{Kind: contracts.RuleUserTurn, On: on, Needs: pick(d, nil, needs), VoidedBy: voids},
		{Kind: contracts.RuleSeen, On: on, Arg: "id"},
		{Kind: contracts.RuleMust, Needs: needs, VoidedBy: voids},
		{Kind: contracts.RuleNever, On: on},
		{Kind: contracts.RuleAtMost, On: on, Max: 1 + d.IntN(2), Key: key},
		{Kind: contracts.RuleEvidence, Terminal: "done", Needs: needs, VoidedBy: voids},
	}...)
}

func (d dice) result() operation.Result {
	return operation.Result{
		Text:   pick(d, `{"id": "a", "field": "open"}`, `{"id": "b", "field": "open"}`, `{"id": "a", "field": 2}`, `{"field": ""}`, `{"field": 0}`, "FAIL\nfield: shut"),
		Failed: d.IntN(4) == 0,
	}
}

// event returns an answer for any kind of state, which a closed variable may refuse.
func (d dice) event() machine.Event {
	return machine.Event{Result: d.result(), Text: pick(d, "yes", "no", "unsure"), Values: map[string]guard.Value{
		"text":  pick(d, "a", "b", "", "; git push", "; go test", "; echo x > a.go"),
		"level": pick[guard.Value](d, int64(0), 1.5, int64(2), int64(7), nil),
	}}
}

func (d dice) call() *operation.Call {
	return new(pick(d, operation.Parse(pick(d, "get", "put", "Edit"), pick(d, `{"id": "a"}`, `{"id": "b"}`)),
		operation.Parse("shell", pick(d, `{"command": "go test"}`, `{"command": "git push"}`))))
}

// claims is what a check says that no run does.
type claims struct {
	contracts.Check
	// untaken holds the markers of the edges that are never taken.
	untaken []string
}

// run drives a machine at random, and returns a claim that the run belies, or "".
func (d dice) run(m *machine.Machine, said *claims) string {
	c, effect, err := m.Start(map[string]guard.Value{"request": pick(d, "a", "c")})
	if err != nil {
		return err.Error()
	}
	for range 200 {
		for _, b := range effect.Refused {
			if slices.Contains(said.Proved, b.Rule.ID) {
				return "the proved rule " + b.Rule.ID + " refused: " + b.Message
			}
		}
		switch {
		case c.Steps > said.LongestRun:
			return fmt.Sprintf("a run took %d steps, and the longest is %d", c.Steps, said.LongestRun)
		case slices.Contains(said.untaken, effect.ID):
			return "a run took the edge " + effect.ID
		case strings.HasPrefix(effect.Reason, "no edge") && len(withCode(said.Check, "no-default-edge")) == 0:
			return effect.Reason
		case effect.Kind == contracts.StateEnd:
			return ""
		}
		if name := unwritten(m, c, effect.State); name != "" {
			return fmt.Sprintf("%s was read unwritten around %s", name, effect.ID)
		}
		for effect.Kind == contracts.StateAgent && d.IntN(3) > 0 {
			if call := d.call(); len(m.Propose(c, call)) == 0 {
				c = m.Record(c, call, d.result())
			}
		}
		if next, then, err := m.Step(c, d.event()); err == nil {
			c, effect = next, then
		}
	}
	return ""
}

// unwritten returns a variable without a value that a state needs or, at a marker, that the guards before it have read.
// Only field can be written None, by a call that fails.
func unwritten(m *machine.Machine, c machine.Config, s *machine.State) string {
	names := s.Needs
	for _, from := range m.States {
		if strings.HasPrefix(s.ID, from.ID+"/") {
			for _, e := range from.Edges {
				if e.Guard != nil {
					names = slices.Concat(names, e.Guard.Names())
				}
			}
		}
	}
	for _, name := range names {
		if m.Value(c, name) == nil && !m.Variable(name).Optional && name != "field" {
			return name
		}
	}
	return ""
}

func TestClaimsHoldOnRandomRuns(t *testing.T) {
	tested := map[string]int{}
	for seed := range uint64(700) {
		d := dice{rand.New(rand.NewPCG(seed, 0))}
		spec := d.machine()
		m, err := machine.New(spec)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		said := claims{Check: validate.Machine(spec)}
		if said.LongestRun == 0 || len(withCode(said.Check, "read-before-write")) > 0 {
			continue
		}
		for _, f := range slices.Concat(withCode(said.Check, "dead-edge"), withCode(said.Check, "shadowed-edge")) {
			_, rest, _ := strings.Cut(f.Message, "edge to ")
			said.untaken = append(said.untaken, strings.Fields(rest)[0])
			tested[f.Code]++
		}
		for _, r := range spec.Rules {
			if slices.Contains(said.Proved, r.ID) {
				tested[string(r.Kind)]++
			}
		}
		for range 15 {
			if belied := d.run(m, &said); belied != "" {
				data, _ := contracts.Marshal(spec)
				t.Fatalf("seed %d: %s\n%s", seed, belied, data)
			}
		}
	}
	if len(tested) != 10 || slices.Min(slices.Collect(maps.Values(tested))) < 10 {
		t.Errorf("some kinds of rule or of untaken edge were hardly tested: %v", tested)
	}
}
