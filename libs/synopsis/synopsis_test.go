package synopsis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/synopsis"
)

// verdict is that of a run by its number. Every second breaks a stated rule, every third leaves
// the graph, every fourth meets a guardrail, and run 1 alone breaks a mined rule.
func verdict(n int) *contracts.Verdict {
	v := &contracts.Verdict{ID: fmt.Sprint("run-", n), Outcome: contracts.OutcomeSuccess, Conforms: n%2 != 0 && n != 1, Fits: n%3 != 0}
	if n%2 == 0 {
		v.Findings = slices.Repeat([]contracts.Deviation{{Rule: "common", Step: "s1", Origin: contracts.OriginStated}}, 2)
	} else if n == 1 {
		v.Findings = []contracts.Deviation{{Rule: "rare", Origin: contracts.OriginMined}}
	}
	if !v.Fits {
		v.Misfit = &contracts.Deviation{Message: "astray"}
	}
	if v.Firings = []contracts.Firing{{Guardrail: "shy", Kind: contracts.FiringAbstained}}; n%4 == 0 {
		v.Outcome, v.Guardrails = contracts.OutcomeFailure, []string{"bold"}
		v.Firings = slices.Repeat([]contracts.Firing{{Guardrail: "bold", Kind: contracts.FiringHeld}}, 2)
	}
	return v
}

func sum(numbers []int) contracts.Synopsis {
	b := synopsis.NewBuilder()
	for _, n := range numbers {
		b.Add(contracts.DigestOf(fmt.Append(nil, n)), verdict(n))
	}
	return b.Synopsis()
}

func TestEveryRunIsCountedAndFewAreKept(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	got := sum(random.Perm(1200))
	if diff := cmp.Diff(got, sum(random.Perm(1200))); diff != "" {
		t.Errorf("the order of the runs shows:\n%s", diff)
	}

	var stated, mined, astray, met int
	for _, v := range got.Examples {
		if met += len(v.Guardrails); v.BreaksStated() {
			stated++
		} else if !v.Conforms {
			mined++
		}
		if !v.Fits {
			astray++
		}
	}
	const most = synopsis.Deviating + 1 + synopsis.PerMisfit + synopsis.PerGuardrail
	if stated < synopsis.Deviating || mined != 1 || astray < synopsis.PerMisfit || met < synopsis.PerGuardrail || len(got.Examples) > most {
		t.Errorf("of %d examples, %d break a stated rule, %d a mined one, %d leave the graph and %d meet a guardrail", len(got.Examples), stated, mined, astray, met)
	}

	want := contracts.Synopsis{
		Runs: contracts.Outcomes{Success: 900, Failure: 300}, Good: 600, Conforming: 599, Fitting: 800, Contrary: 300,
		Steps: map[string]int{"s1": 600}, Rules: map[string]int{"common": 600, "rare": 1}, Misfits: map[string]int{"astray": 400},
		Guardrails: map[string]contracts.Activity{"bold": {Runs: contracts.Outcomes{Failure: 300}, Firings: 600}},
		Examples:   got.Examples,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNamesOfOneTaskEachDoNotPileUp(t *testing.T) {
	const known, short = "the graph cannot run `a-rather-long-name-of-a-known-tool` at this point", contracts.MisfitNoState + "`make`"
	sum := func(seed uint64) contracts.Synopsis {
		b := synopsis.NewBuilder()
		for _, n := range rand.New(rand.NewPCG(seed, 1)).Perm(3000) {
			message := []string{known, short, fmt.Sprintf("%s`./try_%d.sh`", contracts.MisfitNoState, n/6)}[n%3]
			b.Add(contracts.DigestOf(fmt.Append(nil, n)), &contracts.Verdict{Misfit: &contracts.Deviation{Message: message}})
		}
		return b.Synopsis()
	}
	got := sum(1)
	if diff := cmp.Diff(got, sum(2)); diff != "" {
		t.Errorf("the order of the runs shows:\n%s", diff)
	}
	if m := got.Misfits; len(m) != synopsis.MaxStrange+1 || m[known] != 1000 || m[short] != 1000 || len(got.Examples) > synopsis.PerMisfit*len(m) {
		t.Errorf("%d examples of %v", len(got.Examples), m)
	}
}
