package rule

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/operation"
)

// Trim cuts each result in a ledger down to the fields that conditions read, for a
// caller that stores the ledger after every event. No verdict changes.
func (s *Set) Trim(l *Ledger) {
	for w := range s.watches {
		var names []string
		for _, r := range s.rules {
			if r.condition != nil && r.needs == w {
				names = append(names, r.condition.Names()...)
			}
		}
		if slices.Contains(names, WholeResult) {
			continue
		}
		slices.Sort(names)
		names = slices.Compact(names)
		for key, record := range l.Watches[w].Records {
			if len(record.Result) > trimmedField*len(names) {
				record.Result = project(operation.Record(record.Result), names)
				l.Watches[w].Records[key] = record
			}
		}
	}
}

// Drain takes the records out of a history that has many, for a caller that stores them
// apart and answers for them through Ledger.Drained. A few keys that recur stay where they are.
func (h *History) Drain() (records map[string]Record) {
	const few = 16
	if len(h.Records) > few {
		records, h.Records = h.Records, nil
	}
	return records
}

// trimmedField is a length, for each field, below which a result is not worth trimming again.
const trimmedField = 48

func project(result gjson.Result, names []string) string {
	var members []byte
	for _, name := range names {
		if v := Field(result, name); v.Exists() {
			members = append(append(gjson.AppendJSONString(append(members, ','), name), ':'), v.Raw...)
		}
	}
	return "{" + string(members[min(1, len(members)):]) + "}"
}
