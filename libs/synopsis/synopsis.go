// Package synopsis sums up verdicts as they come, so that neither a review nor the gate that writes it grows with the archive.
//
// Every verdict is counted, and few are kept. The examples of a fault are the runs with the least digests that show
// it, so the order of the runs makes no difference, and nor do their ids.
package synopsis

import (
	"cmp"
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// How many examples are kept. Each rule that is broken has one besides.
const (
	// Deviating is of the runs that break a stated rule, and again of those that break only mined ones.
	Deviating = 40
	// PerMisfit is of each way to leave the graph.
	PerMisfit = 3
	// PerGuardrail is of the runs in which each guardrail fires.
	PerGuardrail = 5
)

// A Builder makes a synopsis. It is not safe for concurrent use.
type Builder struct {
	counts contracts.Synopsis
	// Each list of examples is sorted by digest.
	stated, mined                 []example
	byRule, byMisfit, byGuardrail map[string][]example
	strange                       []string
}

type example struct {
	digest  contracts.Digest
	verdict *contracts.Verdict
}

// NewBuilder returns a builder that has seen no run.
func NewBuilder() *Builder {
	return &Builder{counts: Count(nil), byRule: map[string][]example{}, byMisfit: map[string][]example{}, byGuardrail: map[string][]example{}}
}

// Add takes the verdict on a run that it has not seen, as no archive holds one twice, and may keep it.
func (b *Builder) Add(digest contracts.Digest, v *contracts.Verdict) {
	count(&b.counts, v)
	e := example{digest, v}
	if v.BreaksStated() {
		b.stated = e.join(b.stated, Deviating)
	} else if len(v.Findings) > 0 {
		b.mined = e.join(b.mined, Deviating)
	}
	for _, d := range v.Findings {
		b.byRule[d.Rule] = e.join(b.byRule[d.Rule], 1)
	}
	if d := v.Misfit; d != nil {
		b.addMisfit(e, d.Message)
	}
	for f := range v.Fired() {
		b.byGuardrail[f.Guardrail] = e.join(b.byGuardrail[f.Guardrail], PerGuardrail)
	}
}

func (e example) join(list []example, most int) []example {
	return least(list, e, most, func(a, b example) int { return cmp.Compare(a.digest, b.digest) })
}

// least adds an item to a sorted set, which keeps only its first few.
func least[T any](set []T, item T, most int, compare func(T, T) int) []T {
	if i, found := slices.BinarySearchFunc(set, item, compare); !found && i < most {
		return slices.Insert(set[:min(len(set), most-1)], i, item)
	}
	return set
}

// Synopsis returns that of the runs. The builder must not be used again.
func (b *Builder) Synopsis() contracts.Synopsis {
	kept := slices.Concat(b.stated, b.mined)
	for _, lists := range []map[string][]example{b.byRule, b.byMisfit, b.byGuardrail} {
		for _, list := range lists {
			kept = append(kept, list...)
		}
	}
	s := b.counts
	s.Examples = make(map[contracts.Digest]contracts.Verdict, len(kept))
	for _, e := range kept {
		s.Examples[e.digest] = *e.verdict
	}
	return s
}
