package validate_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/validate"
)

// chain returns a machine of many states in a row.
func chain(length int, state func(id, next string) contracts.State) *contracts.Machine {
	states := make([]contracts.State, length)
	for i := range states {
		states[i] = state(fmt.Sprint("s", i), fmt.Sprint("s", i+1))
	}
	states[length-1] = state(states[length-1].ID, "done")
	return newMachine(states...)
}

func plain(id, next string) contracts.State { return model(id, "", next) }

// withCounters declares a counter for each state, of the state's name.
func withCounters(spec *contracts.Machine) *contracts.Machine {
	for _, s := range spec.States {
		spec.Variables = append(spec.Variables, contracts.Variable{Name: s.ID, Type: contracts.TypeInteger, Init: []byte("0")})
	}
	return spec
}

func retrying(id, next string) contracts.State {
	return tool(id, "", fmt.Sprintf("%s+%[1]s if not ok and %[1]s < 3", id), next)
}

// oversized returns machines that are each too large to search in another way.
func oversized(states int) map[string]*contracts.Machine {
	return map[string]*contracts.Machine{
		"huge counter": newMachine(tool("a", "", "a+n if not ok and n < 1000000000000", "done")),
		"counters that multiply": withCounters(chain(200, func(id, next string) contracts.State {
			return judge(id, fmt.Sprintf("s0+%s if label == 'no' and %[1]s < 3", id), next)
		})),
		"many counters":   withCounters(chain(states, retrying)),
		"many long paths": chain(states, func(id, next string) contracts.State { return tool(id, "", next+" if ok") }),
	}
}

func TestOversizedMachinesAreRefused(t *testing.T) {
	for name, spec := range oversized(500) {
		if check := validate.Within(spec, 500_000); len(check.Findings) != 1 || check.Findings[0].Code != "too-large" || check.LongestRun != 0 {
			t.Errorf("%s: %d findings and a longest run of %d", name, len(check.Findings), check.LongestRun)
		}
	}
	expect(t, chain(machine.MaxStates, plain), "error too-large")
}

func TestLargeMachinesAreFinished(t *testing.T) {
	for want, spec := range map[int]*contracts.Machine{
		machine.MaxStates - 1: chain(machine.MaxStates-2, plain),
		// A counter that no later guard reads is forgotten, so loops in a row do not multiply.
		4*100 + 1: withCounters(chain(100, retrying)),
	} {
		if got := expect(t, spec).LongestRun; got != want {
			t.Errorf("longest run = %d, want %d", got, want)
		}
	}
}

func TestNoBudgetGivesAFalseClaim(t *testing.T) {
	spec := withRules(newMachine(shell("a", "go test", "a+n if n < 9 and not ok", "b"), shell("b", "git push", "done")), contracts.Rule{Kind: contracts.RuleNever, On: ops("rm")}, testFirst)
	var outcomes []string
	for work := 0; work < 8000; work += 20 {
		check := validate.Within(spec, work)
		f := check.Findings[len(check.Findings)-1]
		outcomes = append(outcomes, fmt.Sprint(len(check.Findings), " ", f.Severity, " ", f.Code, " ", check.LongestRun, " ", check.Proved))
	}
	want := []string{"1 error too-large 0 []", "1 warning too-large 12 []", "1 warning too-large 12 [r1]", "1 error rule-broken 12 [r1]"}
	if got := slices.Compact(outcomes); !slices.Equal(got, want) {
		t.Errorf("as the budget grows:\n got %q\nwant %q", got, want)
	}
}

func BenchmarkRefusal(b *testing.B) {
	for name, spec := range oversized(15_000) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if f := contracts.FirstError(validate.Machine(spec).Findings); f == nil || f.Code != "too-large" {
					b.Fatalf("first error = %+v", f)
				}
			}
		})
	}
}
