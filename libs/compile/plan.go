package compile

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/program"
	"github.com/skillwright/skillwright/libs/rule"
)

// plan returns the plan of a hub that a run can leave at will, and whose writes a user asks for, or nil.
func (b *builder) plan(h hub) *contracts.Plan {
	writes := slices.DeleteFunc(slices.Clone(h.ops), func(op string) bool {
		c := b.command(op)
		return c.Tool != op || b.isRead(c.Op) || len(b.rulesOn(c, contracts.RuleUserTurn)) == 0
	})
	if h.leave == "" || len(writes) == 0 {
		return nil
	}
	return &contracts.Plan{Labels: writes, Last: slices.DeleteFunc(slices.Clone(writes), b.leavesOpen), Done: h.leave}
}

// leavesOpen reports whether a write's own conditions still hold on its record afterwards, as far as its results show.
func (b *builder) leavesOpen(op string) bool {
	var results []gjson.Result
	for _, sample := range b.lessons.Samples {
		for _, call := range sample.Calls {
			if call.Op == op {
				results = append(results, operation.Record(call.Result))
			}
		}
	}
	return !slices.ContainsFunc(b.rulesOn(b.command(op), contracts.RuleCondition), func(r *contracts.Rule) bool {
		condition, err := guard.Parse(r.If)
		if err != nil {
			return false
		}
		closed := 0
		for _, result := range results {
			truth, err := condition.Test(func(name string) (guard.Value, bool) {
				field := rule.Field(result, name)
				return guard.FromJSON(field), field.Exists()
			})
			if err == nil && truth == guard.False {
				closed++
			}
		}
		return program.IsUsual(closed, len(results))
	})
}
