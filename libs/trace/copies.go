package trace

import (
	"hash/maphash"
	"iter"
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// decodeDistinct is decodeAll without the copies of a trace. A session that is resumed or forked
// is copied to a new file, so a use may be there again, either unchanged or carried further.
//
// The longer one may come later, and holding traces back would take memory without
// bound. So the few files that share an ancestor are decoded once more, beforehand.
func decodeDistinct(sources []*source, onlyUses bool) iter.Seq2[*source, result] {
	return func(yield func(*source, result) bool) {
		seed := maphash.MakeSeed()
		continued := map[uint64]bool{}
		for _, r := range decodeAll(related(sources), onlyUses) {
			if r.origin != "" {
				stages := r.stages(seed)
				for _, stage := range stages[:len(stages)-1] {
					continued[stage] = true
				}
			}
		}
		type identity struct {
			origin string
			digest contracts.Digest
		}
		seen := map[identity]bool{}
		for src, r := range decodeAll(sources, onlyUses) {
			if r.origin != "" {
				id := identity{r.origin, Digest(r.trace)}
				if seen[id] || len(continued) > 0 && continued[r.stages(seed)[len(r.trace.Events)-1]] {
					continue
				}
				seen[id] = true
			}
			if !yield(src, r) {
				return
			}
		}
	}
}

// stages returns a hash of the trace up to each of its events. Results
// are left out, since a copy may have one that the original still lacked.
func (r result) stages(seed maphash.Seed) []uint64 {
	var h maphash.Hash // writing to it cannot fail
	h.SetSeed(seed)
	_, _ = h.WriteString(r.origin + r.trace.Skill)
	stages := make([]uint64, len(r.trace.Events))
	for i := range r.trace.Events {
		e := &r.trace.Events[i]
		_, _ = h.WriteString(string(e.Kind) + e.Name)
		_, _ = h.WriteString(e.Text)
		_, _ = h.Write(e.Args)
		stages[i] = h.Sum64()
	}
	return stages
}

// related returns the sources whose session has an ancestor in common with that of another.
func related(sources []*source) []*source {
	if len(sources) < 2 {
		return nil
	}
	ancestry := make(map[*source][]string, len(sources))
	heirs := map[string]int{}
	for _, s := range sources {
		ancestry[s] = ancestryOf(s.path)
		for _, ancestor := range ancestry[s] {
			heirs[ancestor]++
		}
	}
	return slices.DeleteFunc(slices.Clone(sources), func(s *source) bool {
		return !slices.ContainsFunc(ancestry[s], func(ancestor string) bool { return heirs[ancestor] > 1 })
	})
}

// ancestryOf returns the distinct names by which the session in a file is known in its copies.
func ancestryOf(path string) (names []string) {
	peek(path, func(f *format, rec record) {
		if f.ancestry != nil {
			names = slices.DeleteFunc(f.ancestry(rec), func(name string) bool { return name == "" })
		}
	})
	slices.Sort(names)
	return slices.Compact(names)
}
