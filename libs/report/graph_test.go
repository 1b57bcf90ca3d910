package report_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
)

// tangle returns a machine that may have hubs, loops, unreachable states and edges to nowhere.
func tangle(seed uint64) *contracts.Machine {
	r := rand.New(rand.NewPCG(seed, 0))
	n := 1 + r.IntN(40)
	name := func() string { return fmt.Sprint("state", r.IntN(n+1)) }
	m := &contracts.Machine{Initial: name(), Fallback: name()}
	for i := range 3 {
		m.Steps = append(m.Steps, contracts.Step{ID: fmt.Sprint(i), Number: i + 1})
	}
	for i := range n {
		st := contracts.State{ID: fmt.Sprint("state", i), Kind: contracts.StateModel, Step: fmt.Sprint(r.IntN(4))}
		degree := r.IntN(3)
		if r.IntN(12) == 0 {
			degree = 12
		}
		if degree == 0 {
			st.Kind = contracts.StateEnd
		}
		for range degree {
			st.Edges = append(st.Edges, contracts.Edge{If: strings.Repeat("ok ", r.IntN(3)), To: name()})
		}
		m.States = append(m.States, st)
	}
	return m
}

func set(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

func TestEveryStateAndEdgeIsDrawn(t *testing.T) {
	machines := []*contracts.Machine{{}, chain(5), hub(15)}
	for seed := range uint64(200) {
		machines = append(machines, tangle(seed))
	}
	for i, m := range machines {
		var states, edges []string
		for from, st := range m.States {
			states = append(states, fmt.Sprint(from))
			for _, e := range st.Edges {
				to := slices.IndexFunc(m.States, func(s contracts.State) bool { return s.ID == e.To })
				edges = append(edges, fmt.Sprintf(`data-from="%d" data-to="%d"`, from, to))
			}
		}
		page := render(t, m, new(contracts.Check), nil)
		if got := captures(`id="n(\d+)"`, page); len(got) != len(states) || !slices.Equal(set(got), set(states)) {
			t.Fatalf("machine %d: states %v are drawn, want %v", i, got, states)
		}
		if got := captures(`(data-from="\d+" data-to="-?\d+")`, page); !slices.Equal(set(got), set(edges)) {
			t.Fatalf("machine %d: edges %v are drawn, want %v", i, got, edges)
		}
	}
}

func TestEdgesToOneTargetShareAnArrow(t *testing.T) {
	m := skeleton("either", "ask")
	m.States = append(m.States, contracts.State{ID: "ask", Kind: contracts.StateUser, Edges: []contracts.Edge{
		{If: "a", To: "fallback", Inc: "n"}, {If: "b", To: "fallback"}, {To: "fallback"},
	}})
	says(t, render(t, m, new(contracts.Check), nil), "a +1 n or b or otherwise → fallback")
}

func TestBranchesOfAHubAreDrawnApartAndReturnByStubs(t *testing.T) {
	page := render(t, hub(15), new(contracts.Check), nil)
	says(t, page, "15 branches of route")
	if n := strings.Count(page, `<svg class="sheet"`); n != 16 {
		t.Errorf("%d sheets, want the main one and 15 branches", n)
	}
	if n := strings.Count(page, ">→ route</text>"); n != 60 {
		t.Errorf("%d stubs lead to the hub, want one from each of the 60 states of its branches", n)
	}
}

func TestStepsAreBandsAndTheFallbackIsReachedByStubs(t *testing.T) {
	page := render(t, chain(4), new(contracts.Check), archive(8))
	says(t, page, "STEP 1 Build part 1 2 of 8 runs deviated STEP 2 Build part 2 STEP 3")
	for _, class := range []string{"band", "edge back", "edge stub faint"} {
		if n := strings.Count(page, `class="`+class+`"`); n != 4 {
			t.Errorf("%d of %q, want one for each of the 4 steps", n, class)
		}
	}
}

func TestAStepBeginsBelowTheRetryLoopOfTheOneBefore(t *testing.T) {
	m := chain(2)
	m.States[3].Edges[1].To = "mend"
	m.States = append(m.States, contracts.State{ID: "mend", Kind: contracts.StateAgent, Step: "step1", Edges: []contracts.Edge{{To: "build1"}}})
	page := render(t, m, new(contracts.Check), nil)
	top := func(id string) int {
		y, err := strconv.Atoi(captures(`<title>`+id+`</title><g transform="translate\(\d+ (\d+)`, page)[0])
		if err != nil {
			t.Fatal(err)
		}
		return y
	}
	if mend, next := top("mend"), top("prepare2"); mend >= next {
		t.Errorf("step 1 ends at y = %d, and step 2 begins at %d", mend, next)
	}
}
