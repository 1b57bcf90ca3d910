package hook

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

func TestADrainedLedgerJudgesAsAWholeOne(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	get, shut, key := operation.Patterns("get_job"), operation.Patterns("close_job"), &contracts.Key{Arg: "job"}
	rules, err := rule.NewSet([]contracts.Rule{
		{Origin: contracts.OriginStated, Kind: contracts.RuleBefore, On: shut, Needs: get, Key: key},
		{Origin: contracts.OriginStated, Kind: contracts.RuleCondition, On: shut, Needs: get, Key: key, If: `state == "open"`},
		{Origin: contracts.OriginStated, Kind: contracts.RuleAtMost, On: shut, Max: 3, Key: key},
		{Origin: contracts.OriginStated, Kind: contracts.RuleSeen, On: shut, Arg: "note"},
	}, nil)
	check(err)

	h, random := history(filepath.Join(t.TempDir(), "1")), rand.New(rand.NewPCG(1, 2))
	whole, drained := rules.NewLedger(), rules.NewLedger()
	for i := range 600 {
		job := fmt.Sprint([]string{"", "a \"b\"\n0 "}[random.IntN(2)], random.IntN(30))
		call := operation.Parse([]string{"get_job", "close_job"}[random.IntN(2)], fmt.Sprintf(`{"job":%q,"note":"n%d"}`, job, random.IntN(600)))
		result := operation.Result{Text: fmt.Sprintf("{\"state\":%q,\n\"note\":\"n%d\"}", []string{"open", "shut"}[random.IntN(2)], i)}
		h.answerFor(&drained)
		if got, want := rules.Finish(&drained, &call, result), rules.Finish(&whole, &call, result); !slices.EqualFunc(got, want, sameFault) {
			t.Fatalf("call %d: got %v, want %v", i, got, want)
		}
		check(h.drain(&drained))
	}
	state, err := json.Marshal(drained)
	if check(err); strings.Count(string(state), `"count"`) > 32 {
		t.Errorf("the state still holds most of the 120 records: %s", state)
	}
}

func TestTextIsFoundAcrossBlocks(t *testing.T) {
	const content = "abcdefghijklmnopqrstuvwxyz"
	name := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	for from := range len(content) {
		for to := from + 1; to <= len(content); to++ {
			if text := content[from:to]; !holds(name, []byte(text), make([]byte, 7)) || holds(name, []byte(text+"a"), make([]byte, 7)) {
				t.Errorf("%q is not found, or is found before an a", text)
			}
		}
	}
}
