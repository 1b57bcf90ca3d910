package trace

import (
	"cmp"
	"iter"
	"os"
	"runtime"
	"slices"

	"github.com/sourcegraph/conc"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/fault"
)

// readAhead is how many traces of one file may wait for the caller.
const readAhead = 32

// Read yields the traces in files and folders: the paths in the order given, the
// files of a folder and its subfolders by name, and each file once.
//
// A problem is yielded as an [*fault.Error] with a nil trace, and reading goes on. Files
// in a folder that are plainly no traces are passed over, but a folder without any is a problem.
//
// A few files are decoded ahead, in parallel, so memory is bounded by
// the largest traces and not by the size of the input.
func Read(paths ...string) iter.Seq2[*contracts.Trace, error] {
	return func(yield func(*contracts.Trace, error) bool) {
		fruitful := map[string]bool{}
		for src, r := range decodeDistinct(listSources(paths), false) {
			if src.folder != "" {
				if r.foreign || src.closesFolder && fruitful[src.folder] {
					continue
				}
				fruitful[src.folder] = true
			}
			if !yield(r.trace, r.err) {
				return
			}
		}
	}
}

// decodeAll yields the results of each source in turn, while the next few are being decoded.
func decodeAll(sources []*source, onlyUses bool) iter.Seq2[*source, result] {
	return func(yield func(*source, result) bool) {
		var workers conc.WaitGroup
		defer workers.Wait()
		done := make(chan struct{})
		defer close(done)

		var queue []chan result
		for i, src := range sources {
			for len(queue) <= runtime.GOMAXPROCS(0) && i+len(queue) < len(sources) {
				ahead, results := sources[i+len(queue)], make(chan result, readAhead)
				queue = append(queue, results)
				workers.Go(func() {
					defer close(results)
					ahead.decode(onlyUses, func(r result) bool {
						select {
						case results <- r:
							return true
						case <-done:
							return false
						}
					})
				})
			}
			for r := range queue[0] {
				if !yield(src, r) {
					return
				}
			}
			queue = queue[1:]
		}
	}
}

func (s *source) decode(onlyUses bool, yield func(result) bool) {
	if s.err != nil {
		yield(result{err: s.err})
		return
	}
	files := slices.Concat(s.before, []string{s.path}, s.after)
	if onlyUses && !slices.ContainsFunc(files, mayUseSkill) {
		return
	}
	d := decoder{file: s.path, names: newNamer(s.stem), onlyUses: onlyUses, yield: func(r result) bool {
		if r.trace != nil && r.trace.Outcome == contracts.OutcomeUnknown {
			r.trace.Outcome = cmp.Or(s.outcome, r.trace.Outcome)
		}
		return yield(r)
	}}
	for _, path := range files {
		f, err := os.Open(path)
		if err != nil {
			d.report(result{err: fault.Of(path, err)})
			continue
		}
		d.decode(path, f)
		f.Close()
	}
	d.finish()
}
