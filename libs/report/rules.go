package report

import (
	"cmp"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/rule"
)

// rules are the machine's rules by origin, the most broken first.
type rules struct {
	Stated, Drafted, Mined []ruleRow
	Total, Proved          int
}

type ruleRow struct {
	Anchor, ID, Words string
	Clause            *quote
	Support           *contracts.Support
	// Proved says that it holds on every path of the graph.
	Proved bool
	Broken share
}

func (s *source) listRules() rules {
	proved := make(map[string]bool, len(s.check.Proved))
	for _, id := range s.check.Proved {
		proved[id] = true
	}
	list := rules{Total: len(s.machine.Rules)}
	for i := range s.machine.Rules {
		r := &s.machine.Rules[i]
		row := ruleRow{
			Anchor: ruleAnchor(i), ID: r.ID, Words: rule.Describe(r), Clause: s.clauses[r.Clause],
			Support: r.Support, Proved: proved[r.ID], Broken: s.share(s.replay.Rules[r.ID]),
		}
		if row.Proved {
			list.Proved++
		}
		switch {
		case r.Drafted:
			list.Drafted = append(list.Drafted, row)
		case r.Origin == contracts.OriginStated:
			list.Stated = append(list.Stated, row)
		default:
			list.Mined = append(list.Mined, row)
		}
	}
	mostBroken := func(a, b ruleRow) int { return cmp.Compare(b.Broken.Part, a.Broken.Part) }
	slices.SortStableFunc(list.Stated, mostBroken)
	slices.SortStableFunc(list.Drafted, mostBroken)
	slices.SortStableFunc(list.Mined, mostBroken)
	return list
}
