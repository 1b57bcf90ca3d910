package rule

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/operation"
)

// A Ledger is what the rules need to know of one run so far. It belongs to the Set that made it.
type Ledger struct {
	// Clock counts the messages and operations so far. The other times are readings of it, and 0 is never.
	Clock    int       `json:"clock"`
	Dialogue Dialogue  `json:"dialogue"`
	Watches  []History `json:"watches"`
	Seen     Memory    `json:"seen,omitzero"`
	// Drained returns what the records of a watch and a key that Drain has handed out add up to.
	Drained func(watch int, key string) Record `json:"-"`
}

// A History is what became of the calls that one watch matches.
type History struct {
	// First and Last are the times of the first and the latest success.
	First int `json:"first,omitzero"`
	Last  int `json:"last,omitzero"`
	// Failed says that an attempt has failed since; Revoked, that it was a check, which undoes its own pass.
	Failed  bool `json:"failed,omitzero"`
	Revoked bool `json:"revoked,omitzero"`
	// Records holds the successes by key, or all under "" where the watch has no key.
	Records map[string]Record `json:"records,omitempty"`
}

// A Record is the successful calls on one key.
type Record struct {
	Count  int    `json:"count"`
	Result string `json:"result,omitzero"`
}

// Then returns the record of r's calls followed by later's.
func (r Record) Then(later Record) Record {
	if later.Count == 0 {
		return r
	}
	return Record{r.Count + later.Count, later.Result}
}

func (l *Ledger) record(watch int, key string) Record {
	if l.Drained == nil {
		return l.Watches[watch].Records[key]
	}
	return l.Drained(watch, key).Then(l.Watches[watch].Records[key])
}

// NewLedger returns the ledger of a run that has not begun.
func (s *Set) NewLedger() Ledger { return Ledger{Watches: make([]History, len(s.watches))} }

// Fits reports whether a ledger has the shape of those that s makes.
func (s *Set) Fits(l *Ledger) bool { return len(l.Watches) == len(s.watches) }

// Clone returns a ledger that can change without changing l.
func (l Ledger) Clone() Ledger {
	l.Seen = l.Seen.Clone()
	l.Watches = slices.Clone(l.Watches)
	for i := range l.Watches {
		l.Watches[i].Records = maps.Clone(l.Watches[i].Records)
	}
	return l
}

// User records a message from the user.
func (s *Set) User(l *Ledger, text string) {
	l.Clock++
	l.Dialogue.User(l.Clock, text)
	s.remember(l, text)
}

// Assistant records a message from the agent.
func (s *Set) Assistant(l *Ledger, text string) {
	l.Clock++
	l.Dialogue.Assistant(text)
}

// Propose returns the rules that a call would break if all of it succeeded. It leaves the ledger as it is.
func (s *Set) Propose(l *Ledger, call *operation.Call) []Breach {
	if len(call.Ops) == 1 {
		return s.judge(nil, l, &call.Ops[0], call.Args, operation.Succeeded)
	}
	trial := *l
	s.fork(&trial, call)
	return s.Finish(&trial, call, operation.Result{})
}

// Finish records a call with its result, and returns the rules that it broke.
func (s *Set) Finish(l *Ledger, call *operation.Call, result operation.Result) []Breach {
	var breaches []Breach
	for i, status := range call.Ran(result) {
		breaches = s.judge(breaches, l, &call.Ops[i], call.Args, status)
		s.note(l, &call.Ops[i], call.Args, status, result.Text)
	}
	s.close(l, result)
	return breaches
}

// After returns the ledger that Finish would leave, without judging the call or
// changing l. The two share memory, so Clone either before changing it in place.
func (s *Set) After(l Ledger, call *operation.Call, result operation.Result) Ledger {
	s.fork(&l, call)
	for i, status := range call.Ran(result) {
		s.note(&l, &call.Ops[i], call.Args, status, result.Text)
	}
	s.close(&l, result)
	return l
}

// fork gives l its own copy of the parts that one call can change.
func (s *Set) fork(l *Ledger, call *operation.Call) {
	var buf [16]int
	cloned := buf[:0]
	for i := range call.Ops {
		for _, w := range s.interestIn(&call.Ops[i]).watches {
			if len(cloned) == 0 {
				l.Watches = slices.Clone(l.Watches)
			}
			if !slices.Contains(cloned, w) {
				l.Watches[w].Records, cloned = maps.Clone(l.Watches[w].Records), append(cloned, w)
			}
		}
	}
	l.Seen = l.Seen.Clone()
}

// note records one operation of a call.
func (s *Set) note(l *Ledger, op *operation.Op, args string, status operation.Status, result string) {
	l.Clock++
	for _, w := range s.interestIn(op).watches {
		if s.watches[w].match.Match(op, args) {
			s.watches[w].record(&l.Watches[w], l.Clock, op, args, status, result)
		}
	}
}

// close records the end of a call.
func (s *Set) close(l *Ledger, result operation.Result) {
	l.Dialogue.Call()
	if !result.Failed {
		// An error that repeats an invented id does not make it one that was seen.
		s.remember(l, result.Text)
	}
}

func (s *Set) remember(l *Ledger, text string) {
	if s.remembers {
		l.Seen.Add(text)
	}
}

func (w *watch) record(h *History, now int, op *operation.Op, args string, status operation.Status, result string) {
	if status == operation.Failed {
		h.Failed, h.Revoked = true, h.Revoked || operation.IsCheck(*op)
		return
	}
	if h.First == 0 {
		h.First = now
	}
	h.Last, h.Failed, h.Revoked = now, false, false
	if !w.keepsRecords {
		return
	}
	if h.Records == nil {
		h.Records = map[string]Record{}
	}
	if !w.key.Listed {
		w.keep(h, KeyOf(args, w.key.Arg), result)
		return
	}
	for item := range operation.Listed(operation.Record(result)) {
		w.keep(h, KeyOf(item.Raw, w.key.Arg), item.Raw)
	}
}

func (w *watch) keep(h *History, key, result string) {
	record := Record{Count: h.Records[key].Count + 1}
	if w.keepsResults {
		record.Result = result
	}
	h.Records[key] = record
}

// KeyOf returns the text of the argument by which calls are told apart, and "" for no argument.
func KeyOf(args, name string) string {
	if name == "" {
		return ""
	}
	return operation.First(gjson.Parse(args), name).String()
}
