package compress

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/sourcegraph/conc/iter"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/passage"
	"github.com/skillwright/skillwright/libs/skill"
	"github.com/skillwright/skillwright/libs/tokens"
)

// A Near is a block that has nearly the words of an earlier one. It is never removed: the difference may be the point.
type Near struct {
	File       string  `json:"file"`
	Line       int     `json:"line"`
	OtherFile  string  `json:"other_file"`
	OtherLine  int     `json:"other_line"`
	Similarity float64 `json:"similarity"`
	Tokens     int     `json:"tokens"`
}

const (
	minSimilarity = 0.8
	minNearWords  = 10
	// bands of two min-hashes each miss a pair at the least similarity once in sixty times.
	bands = 4
)

type sketch struct {
	file  string
	block *passage.Passage
	// words holds the hashes of the block's distinct words, in order.
	words []uint64
	bands [bands]uint64
}

// NearDuplicates returns the blocks of prose in a bundle that an author might merge, the largest first.
func NearDuplicates(b contracts.Bundle) ([]Near, error) {
	pages, err := skill.NewPages(b)
	if err != nil {
		return nil, err
	}
	sketches := slices.Concat(iter.Map(b.Files, func(file *contracts.File) []sketch { return sketchFile(pages, file.Path) })...)
	var found []Near
	first, seen := make(map[uint64]*sketch), make(map[string]bool)
	for i := range sketches {
		s := &sketches[i]
		if seen[s.block.Text] {
			continue
		}
		seen[s.block.Text] = true
		var best Near
		var compared *sketch
		for _, band := range s.bands {
			if other := first[band]; other == nil {
				first[band] = s
			} else if other != compared {
				compared = other
				if share := s.similarity(other); share > best.Similarity {
					best = Near{s.file, s.block.Line, other.file, other.block.Line, share, 0}
				}
			}
		}
		if best.Similarity >= minSimilarity {
			best.Tokens = tokens.Count(s.block.Text)
			found = append(found, best)
		}
	}
	slices.SortStableFunc(found, func(a, b Near) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return found, nil
}

func sketchFile(pages *skill.Pages, rel string) (sketches []sketch) {
	if !skill.IsMarkdown(rel) {
		return nil
	}
	f, err := passage.Read(pages, rel, false)
	if err != nil {
		return nil
	}
	var words []uint64
	for p := range passage.All(f.Top...) {
		if p.Kind == skill.Fence || p.Kind == skill.Heading {
			continue
		}
		words = words[:0]
		for word := range passage.Words(strings.ToLower(p.Text)) {
			words = append(words, xxhash.Sum64String(word))
		}
		if len(words) >= minNearWords {
			slices.Sort(words)
			distinct := slices.Clone(slices.Compact(words))
			sketches = append(sketches, sketch{rel, p, distinct, bandsOf(distinct)})
		}
	}
	return sketches
}

func bandsOf(words []uint64) (hashes [bands]uint64) {
	var least [2 * bands]uint64
	for n, hash := range words {
		for i := range least {
			if hash = hash*0x9E3779B97F4A7C15 + hash>>29; n == 0 || hash < least[i] {
				least[i] = hash
			}
		}
	}
	for i := range hashes {
		hashes[i] = combine(least[2*i], least[2*i+1])
	}
	return hashes
}

// similarity returns the share of their words that two blocks have in common, to two places.
func (s *sketch) similarity(other *sketch) float64 {
	both := 0
	for _, word := range s.words {
		if _, found := slices.BinarySearch(other.words, word); found {
			both++
		}
	}
	return math.Floor(100*float64(both)/float64(len(s.words)+len(other.words)-both)) / 100
}
