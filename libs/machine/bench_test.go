package machine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/operation"
)

// ring returns an endless loop of 12 tool states, whose variables hold 1 KB.
// Each state sends one of them, binds the result, tests a guard and counts.
func ring(rules []contracts.Rule) *contracts.Machine {
	const states, slots, slotBytes = 12, 8, 128
	spec := &contracts.Machine{
		Initial: "s0", Fallback: "fallback", Rules: rules,
		Variables: []contracts.Variable{{Name: "ok", Type: contracts.TypeBoolean}, {Name: "calls", Type: contracts.TypeInteger, Init: []byte("0")}},
		States:    []contracts.State{{ID: "fallback", Kind: contracts.StateEnd, Terminal: "fallback"}},
		Terminals: []contracts.Terminal{{ID: "fallback", Kind: contracts.TerminalFallback}},
	}
	for i := range slots {
		spec.Variables = append(spec.Variables, contracts.Variable{Name: fmt.Sprint("v", i), Type: contracts.TypeString, Init: fmt.Appendf(nil, "%q", strings.Repeat("x", slotBytes))})
	}
	for i := range states {
		tool := fmt.Sprint("tool", i)
		spec.States = append(spec.States, contracts.State{
			ID: fmt.Sprint("s", i), Kind: contracts.StateTool,
			Call: &contracts.Call{
				Tool: tool, Operation: tool,
				Args:  map[string]contracts.Arg{"text": {Var: fmt.Sprint("v", i%slots)}, "mode": {Const: []byte(`"fast"`)}},
				Binds: map[string]string{"ok": machine.BindOK},
			},
			Edges: []contracts.Edge{{If: "ok and calls >= 0", To: fmt.Sprint("s", (i+1)%states), Inc: "calls"}, {To: "fallback"}},
		})
	}
	return spec
}

func BenchmarkStep(b *testing.B) {
	var inOrder []contracts.Rule
	for i := range 11 {
		inOrder = append(inOrder, contracts.Rule{
			Kind: contracts.RuleBefore, Origin: contracts.OriginStated,
			Needs: operation.Patterns(fmt.Sprint("tool", i)), On: operation.Patterns(fmt.Sprint("tool", i+1)),
		})
	}
	for _, rules := range [][]contracts.Rule{nil, inOrder} {
		b.Run(fmt.Sprint("rules=", len(rules)), func(b *testing.B) {
			m, err := machine.New(ring(rules))
			if err != nil {
				b.Fatal(err)
			}
			c, effect, err := m.Start(nil)
			for b.Loop() {
				if err != nil || effect.Kind != contracts.StateTool {
					b.Fatalf("the run left the loop: %v, %s", err, effect.Reason)
				}
				c, effect, err = m.Step(c, gives("done"))
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "steps/s")
		})
	}
}
