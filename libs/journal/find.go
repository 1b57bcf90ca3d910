package journal

import (
	"context"
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// Find is Recent for the runs whose status is wanted. To count them it must read the last entry of every run, but it holds only n.
func (r *Runs) Find(ctx context.Context, n int, wanted func(*contracts.RunStatus) bool) (entries []Entry, total int, _ error) {
	found := make(map[contracts.RunID]bool)
	for e, err := range decodeAll(r.lines.Latest(ctx)) {
		if err != nil {
			return nil, 0, err
		}
		if found[e.Run] { // It has moved on meanwhile.
			delete(found, e.Run)
			entries = slices.DeleteFunc(entries, func(old Entry) bool { return old.Run == e.Run })
		}
		if wanted(&e.Status) {
			e.Spec, e.Outcome, found[e.Run] = nil, nil, true
			entries = append(entries, e)
			entries = entries[max(0, len(entries)-n):]
		}
	}
	return entries, len(found), nil
}
