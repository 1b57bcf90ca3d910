package validate_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/validate"
)

func TestPublishedMachines(t *testing.T) {
	for _, want := range []struct {
		name            string
		states, longest int
		deadAt, deadTo  string
		outruns         bool
	}{
		{"livemath", 12, 24, "s6", "default edge", false},
		{"dabench", 15, 43, "s10", "default edge", false},
		{"spreadsheet", 17, 106, "s3", "edge to FALLBACK", true},
		{"sealqa", 21, 111, "s12", "default edge", true},
	} {
		t.Run(want.name, func(t *testing.T) {
			data, err := os.ReadFile(filepath.Join("../../../shared/corpus/machines", want.name+".json"))
			if err != nil {
				t.Skipf("the corpus is not beside the repository: %v", err)
			}
			spec, err := machine.Decode(data)
			if err != nil {
				t.Fatal(err)
			}
			check := validate.Machine(spec)
			if f := contracts.FirstError(check.Findings); f != nil {
				t.Fatalf("unexpected error: %+v", f)
			}
			if len(spec.States) != want.states || check.LongestRun != want.longest {
				t.Errorf("%d states and a longest run of %d, want %d and %d", len(spec.States), check.LongestRun, want.states, want.longest)
			}
			dead := withCode(check, "dead-edge")
			if len(dead) != 1 || dead[0].State != want.deadAt || !strings.Contains(dead[0].Message, want.deadTo) {
				t.Errorf("dead edges = %+v, want only the %s of %s", dead, want.deadTo, want.deadAt)
			}
			if got := len(withCode(check, "outruns-limit")) == 1; got != want.outruns {
				t.Errorf("outruns its limit = %v, want %v", got, want.outruns)
			}
		})
	}
}

func withCode(check contracts.Check, code string) []contracts.Finding {
	return slices.DeleteFunc(slices.Clone(check.Findings), func(f contracts.Finding) bool { return f.Code != code })
}
