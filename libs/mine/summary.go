// Package mine learns rules and data flow from good runs.
//
// Each run is reduced to facts, such as "every `deploy` came after a `build` on
// the same key". A [Summary] counts the runs that show each fact. Summaries merge
// by addition, so learning is incremental and cannot depend on the order of the
// runs, and a summary's size follows the number of operations and fields, not of
// runs. [Summary.Learn] then reads the counts as rules. A summary also keeps the
// calls of a bounded [Sample] of the runs, on which programs are written and tested.
package mine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/skillwright/skillwright/contracts"
)

// A Summary is the facts of some good runs. It survives a trip through JSON.
type Summary struct {
	counts map[fact]tally
	values map[fact]*spread
	// histories holds counts that have not been spelled out as facts yet.
	histories map[history]tally
	// longest is the most calls and user turns in one run.
	longest int
	// samples is sorted by rank.
	samples []Sample
}

// NewSummary returns the summary of no runs.
func NewSummary() *Summary {
	return &Summary{counts: map[fact]tally{}, values: map[fact]*spread{}, histories: map[history]tally{}}
}

// A tally counts the runs that show a fact.
type tally struct {
	// Runs counts by the calls that succeeded, and Attempts by those that failed.
	Runs     int `json:"runs,omitzero"`
	Attempts int `json:"attempts,omitzero"`
	// Witnesses holds the least few hashes of the runs or, for a value, of the
	// records that had it. It counts distinct ones up to its limit, in any order.
	Witnesses []uint64 `json:"witnesses,omitempty"`
}

const maxWitnesses = 16

func (t tally) plus(u tally) tally {
	sum := tally{t.Runs + u.Runs, t.Attempts + u.Attempts, t.Witnesses}
	for _, w := range u.Witnesses {
		if i, found := slices.BinarySearch(sum.Witnesses, w); !found && i < maxWitnesses {
			// Slices are shared between summaries, so they are replaced and never changed.
			sum.Witnesses = slices.Concat(sum.Witnesses[:i], []uint64{w}, sum.Witnesses[i:min(len(sum.Witnesses), maxWitnesses-1)])
		}
	}
	return sum
}

// support cites the runs behind a tally.
func (t tally) support(exceptions int) *contracts.Support {
	s := &contracts.Support{Runs: t.Runs, Exceptions: exceptions}
	for _, w := range t.Witnesses[:min(len(t.Witnesses), 3)] {
		s.Traces = append(s.Traces, fmt.Sprintf("%012x", w))
	}
	return s
}

// A spread counts the values that something took, as long as they are few.
type spread struct {
	// Open says that there were too many, or one that is no label. Values is then empty for good.
	Open   bool             `json:"open,omitzero"`
	Values map[string]tally `json:"values,omitempty"`
}

const maxValues = 12

func (s *spread) add(value string, t tally) {
	if s.Open {
		return
	}
	if s.Values == nil {
		s.Values = map[string]tally{}
	}
	if s.Values[value] = s.Values[value].plus(t); len(s.Values) > maxValues || value == anyValue {
		*s = spread{Open: true}
	}
}

func (s *Summary) spreadOf(f fact) *spread {
	if s.values[f] == nil {
		s.values[f] = new(spread)
	}
	return s.values[f]
}

// Merge adds the runs of another summary.
func (s *Summary) Merge(other *Summary) {
	s.longest = max(s.longest, other.longest)
	for _, sample := range other.samples {
		s.keep(sample)
	}
	for f, t := range other.counts {
		s.counts[f] = s.counts[f].plus(t)
	}
	s.spellOut(other.histories)
	for f, from := range other.values {
		into := s.spreadOf(f)
		if from.Open {
			into.add(anyValue, tally{})
		}
		for value, t := range from.Values {
			into.add(value, t)
		}
	}
}

// wire is a summary as JSON.
type wire struct {
	Longest int              `json:"longest"`
	Counts  []entry[tally]   `json:"counts"`
	Values  []entry[*spread] `json:"values"`
	Samples []Sample         `json:"samples,omitempty"`
}

type entry[T any] struct {
	Fact fact `json:"fact"`
	Is   T    `json:"is"`
}

func entries[T any](m map[fact]T) []entry[T] {
	list := make([]entry[T], 0, len(m))
	for _, f := range slices.SortedFunc(maps.Keys(m), fact.compare) {
		list = append(list, entry[T]{f, m[f]})
	}
	return list
}

// MarshalJSON implements json.Marshaler.
func (s *Summary) MarshalJSON() ([]byte, error) {
	s.settle()
	return contracts.Marshal(wire{s.longest, entries(s.counts), entries(s.values), s.samples})
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *Summary) UnmarshalJSON(data []byte) error {
	var w wire
	if err := json.Unmarshal(data, &w); err != nil {
		return err
	}
	*s = *NewSummary()
	s.longest, s.samples = w.Longest, w.Samples
	for _, e := range w.Counts {
		s.counts[e.Fact] = e.Is
	}
	for _, e := range w.Values {
		s.values[e.Fact] = cmp.Or(e.Is, new(spread))
	}
	return nil
}
