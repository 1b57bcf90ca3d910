package rule_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

func allRules(t *testing.T) *rule.Set {
	t.Helper()
	return newSet(t, testFirst, readFirst, newWrites, whileOpen, askFirst, knownJobs, mustTest, noForce, closeOnce, pushTwice, freshRead)
}

func randomRun(seed uint64, length int) []event {
	r := rand.New(rand.NewPCG(seed, 0))
	run := make([]event, length)
	for i := range run {
		job := r.IntN(40)
		pool := []event{
			test, push, edit, getA.gives(open), getA.gives(shut), getB.gives(open), closeA, closeB, ask, yes,
			shell("go test && git push"), shell("git push -f; git push"), assistant(strings.Repeat("请", 60) + "确认？ab"),
			user(fmt.Sprint("j", job)), tool("close_jobs", fmt.Sprintf(`{"jobs":["j%d"]}`, job)),
		}
		run[i] = pool[r.IntN(len(pool))]
		run[i].result.Failed = r.IntN(8) == 0
	}
	return run
}

// verdicts plays a run on a ledger, and returns the breaches of each event and of the end.
func verdicts(s *rule.Set, l rule.Ledger, run []event) [][]string {
	var all [][]string
	for _, e := range run {
		all = append(all, messages(e.apply(s, &l)))
	}
	return append(all, messages(s.End(&l, done)))
}

func encode(t *testing.T, l rule.Ledger) string {
	t.Helper()
	data, err := json.Marshal(l, json.Deterministic(true))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestLedgerResumesAtEveryPrefix(t *testing.T) {
	s := allRules(t)
	for seed := range uint64(2) {
		run := randomRun(seed, 120)
		want, l := verdicts(s, s.NewLedger(), run), s.NewLedger()
		for i, e := range run {
			var decoded rule.Ledger
			if err := json.Unmarshal([]byte(encode(t, l)), &decoded); err != nil {
				t.Fatal(err)
			}
			for name, resumed := range map[string]rule.Ledger{"JSON": decoded, "Clone": l.Clone()} {
				if got := verdicts(s, resumed, run[i:]); !slices.EqualFunc(got, want[i:], slices.Equal) {
					t.Fatalf("seed %d, after %s at event %d:\n got %q\nwant %q", seed, name, i, got, want[i:])
				}
			}
			e.apply(s, &l)
		}
		if len(l.Seen.Older) == 0 {
			t.Errorf("seed %d: the run is too short to compact its memory", seed)
		}
	}
}

func TestProposeAndAfterAgreeWithFinishAndChangeNothing(t *testing.T) {
	s := allRules(t)
	for seed := range uint64(10) {
		l := s.NewLedger()
		for i, e := range randomRun(seed, 100) {
			if e.call == nil {
				e.apply(s, &l)
				continue
			}
			before, trial := encode(t, l), l.Clone()
			proposed, after := s.Propose(&l, e.call), encode(t, s.After(l, e.call, e.result))
			if encode(t, l) != before {
				t.Fatalf("seed %d, event %d: the ledger changed", seed, i)
			}
			if finished := s.Finish(&trial, e.call, operation.Result{}); !slices.Equal(proposed, finished) {
				t.Fatalf("seed %d, event %d: proposed %q, finished %q", seed, i, messages(proposed), messages(finished))
			}
			if e.apply(s, &l); encode(t, l) != after {
				t.Fatalf("seed %d, event %d: After gave %s, Finish %s", seed, i, after, encode(t, l))
			}
		}
	}
}

// Allocated bytes stand for time: they count each copy and each merge, and do not depend on the machine's load.
func TestLongRunsTakeLinearTime(t *testing.T) {
	s := allRules(t)
	cost := func(jobs int) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		l := s.NewLedger()
		for i := range jobs {
			tool("get_job", fmt.Sprintf(`{"id":"j%d"}`, i)).gives(fmt.Sprintf(`{"id":"j%d"}`, i)).apply(s, &l)
			if breaches := tool("close_jobs", fmt.Sprintf(`{"jobs":["j%d"]}`, i/2)).apply(s, &l); len(breaches) > 0 {
				t.Fatal(breaches[0].Message)
			}
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if short, long := cost(1000), cost(10_000); long > 15*short {
		t.Errorf("ten times the events cost %.1f times as much", float64(long)/float64(short))
	}
}
