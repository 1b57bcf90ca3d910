package compress

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/passage"
)

// A Judge decides what no comparison of words can. It is asked only about pairs that the audit's safeguards allow.
type Judge interface {
	// Name is recorded with each removal that it vouches for.
	Name() string
	// Entails reports whether whoever obeys witness also obeys claim.
	Entails(ctx context.Context, witness, claim string) (bool, error)
}

const (
	// minOverlap is the share of a rule's words that a statement of the root must have, for the judge to be asked.
	minOverlap = 0.5
	// MaxQuestions is the most that the judge is asked about one bundle.
	MaxQuestions = 200
)

// findEntailments adds the removals that the judge vouches for. Only the root vouches, and nothing is taken from it
// in this way, so no two statements can vouch for each other.
func (j *job) findEntailments(ctx context.Context, files []*file, root []passage.Statement) error {
	having := make(map[string][]int)
	for i, w := range root {
		for word := range wordSet(w[0].Text) {
			having[word] = append(having[word], i)
		}
	}
	asked := 0
	for _, f := range files {
		if f.page.Standing.Contract != contracts.EntryPrivate || f.page.Standing.Kept != "" {
			continue
		}
		statements, left := f.parsed.Statements(), make(passage.Remainder)
		for _, s := range statements {
			if slices.ContainsFunc(f.removals, func(r contracts.Removal) bool { return r.Line == s.Line() }) {
				left.Take(s)
			}
		}
		for _, s := range statements {
			if asked == MaxQuestions || f.lost(s) || !s.Removable() {
				continue
			}
			w := nearest(s, root, having)
			if w == nil {
				continue
			}
			asked++
			entailed, err := j.Judge.Entails(ctx, w.Normal(), s.Normal())
			if err != nil {
				return fmt.Errorf("asking %s about %s:%d: %w", j.Judge.Name(), f.Path, s.Line(), err)
			}
			if entailed && left.Take(s) {
				f.removals = append(f.removals, contracts.Removal{
					Line: s.Line(), EndLine: s.EndLine(), Kind: contracts.WitnessEntailment, File: j.source.Entry, At: w.Line(), Model: j.Judge.Name(),
				})
				slices.SortFunc(f.removals, func(a, b contracts.Removal) int { return cmp.Compare(a.Line, b.Line) })
			}
		}
	}
	return nil
}

// nearest returns the statement of the root that has most of the words of s and may vouch for it, or nil.
func nearest(s passage.Statement, root []passage.Statement, having map[string][]int) (best passage.Statement) {
	words, shared := wordSet(s[0].Text), make([]int, len(root))
	for word := range words {
		for _, i := range having[word] {
			shared[i]++
		}
	}
	most := 0
	for i, n := range shared {
		if n > most && float64(n) >= minOverlap*float64(len(words)) && passage.Covers(root[i], s) && passage.MayEntail(root[i], s) {
			best, most = root[i], n
		}
	}
	return best
}

func wordSet(text string) map[string]bool {
	set := make(map[string]bool)
	for word := range passage.Words(strings.ToLower(text)) {
		set[word] = true
	}
	return set
}
