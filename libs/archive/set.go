package archive

import (
	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/libs/trace"
)

// A Set gathers distinct traces into batches, which it holds compressed. The zero Set is empty.
type Set struct {
	ids     map[contracts.Digest]string
	batches []Batch
	// digests and lines are the batch that is being filled.
	digests []contracts.Digest
	lines   []byte
}

// Add adds a trace, unless the set has the same run already.
func (s *Set) Add(t *contracts.Trace) (err error) {
	digest := trace.Digest(t)
	if id, ok := s.ids[digest]; ok {
		s.ids[digest] = min(id, t.ID)
		return nil
	}
	if s.lines, err = appendLine(s.lines, t); err != nil {
		return err
	}
	if s.ids == nil {
		s.ids = make(map[contracts.Digest]string)
	}
	s.ids[digest] = t.ID
	if s.digests = append(s.digests, digest); len(s.digests) == batchTraces || len(s.lines) >= batchBytes {
		s.seal()
	}
	return nil
}

func (s *Set) seal() {
	if len(s.digests) > 0 {
		s.batches = append(s.batches, Batch{s.digests, store.Compress(s.lines)})
		s.digests, s.lines = nil, s.lines[:0]
	}
}

// Len returns the number of distinct traces.
func (s *Set) Len() int { return len(s.ids) }

// ID returns the id of a run in the set. Of several it is the least, so that the order of adding does not show.
func (s *Set) ID(digest contracts.Digest) string { return s.ids[digest] }

// HasAll reports whether each of some runs is in the set.
func (s *Set) HasAll(digests []contracts.Digest) bool {
	for _, digest := range digests {
		if _, ok := s.ids[digest]; !ok {
			return false
		}
	}
	return true
}

// Batches returns all the traces.
func (s *Set) Batches() []Batch {
	s.seal()
	return s.batches
}

// All yields all the traces, as Stored yields those of an archive.
func (s *Set) All() Batches {
	return func(yield func(Batch, error) bool) {
		for _, batch := range s.Batches() {
			if !yield(batch, nil) {
				return
			}
		}
	}
}
