package hook

import (
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/trace"
)

// decodeCodex reads Claude Code's events, but for this: a call that fails is an ordinary PostToolUse.
func decodeCodex(p gjson.Result) event {
	e := decodeClaude(p)
	e.failed = e.failed || e.kind == finished && trace.LooksFailed(e.result)
	return e
}
