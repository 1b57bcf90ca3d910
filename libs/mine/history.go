package mine

// The facts of the kind after relate a call to each pair of earlier operations, so there are
// many. But runs of one procedure mostly share their histories, which are counted first.

// A history is the operations that had succeeded before every successful, or every failed, call of op in a run.
type history struct {
	op   string
	n    int
	done [maxPaired]string
}

// maxHistories bounds what a summary holds beside its facts.
const maxHistories = 1024

// A try is the calls of one operation that succeeded, or those that failed.
type try struct {
	op     string
	failed bool
}

// order notes what has come before a call. That only grows, so all tries of a kind come after what the first did.
func (o *observer) order() {
	if _, known := o.firsts[try{o.op, o.failed}]; !known {
		o.firsts[try{o.op, o.failed}] = len(o.done)
	}
}

func (o *observer) commitOrder(s *Summary) {
	for first, n := range o.firsts {
		h, t := history{op: first.op, n: n}, tally{Attempts: 1}
		copy(h.done[:], o.done[:n])
		if !first.failed {
			t = tally{Runs: 1, Witnesses: []uint64{o.run}}
		}
		s.histories[h] = s.histories[h].plus(t)
	}
	if len(s.histories) > maxHistories {
		s.settle()
	}
}

// settle turns the summary's histories into facts. It must come before facts are read.
func (s *Summary) settle() {
	if len(s.histories) > 0 {
		s.spellOut(s.histories)
		clear(s.histories)
	}
}

func (s *Summary) spellOut(histories map[history]tally) {
	for h, t := range histories {
		add := func(a, b string) {
			f := fact{Kind: after, Op: h.op, A: a, B: b}
			s.counts[f] = s.counts[f].plus(t)
		}
		for i, a := range h.done[:h.n] {
			add(a, "")
			for _, b := range h.done[:i] {
				add(min(a, b), max(a, b))
			}
		}
	}
}
