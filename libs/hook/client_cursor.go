package hook

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/trace"
)

func decodeCursor(p gjson.Result) event {
	e := decodeShared(p)
	e.session, e.cwd = cmp.Or(p.Get("conversation_id").Str, e.session), cmp.Or(e.cwd, p.Get("workspace_roots.0").Str)
	if tool, ok := strings.CutPrefix(e.tool, "MCP:"); ok {
		e.tool = "mcp__cursor__" + tool
	}
	switch e.name {
	case "beforeSubmitPrompt":
		e.kind, e.text = prompted, p.Get("prompt").Str
	case "preToolUse":
		e.kind = proposed
	case "postToolUse":
		output := p.Get("tool_output")
		if output.Type == gjson.String && gjson.Valid(output.Str) {
			output = gjson.Parse(output.Str)
		}
		e.kind, e.result = finished, textOf(output)
		if text := output.Get("output"); output.IsObject() && text.Type == gjson.String {
			e.result = text.Str
		}
		e.failed = showsFailure(output) || !output.Get("exitCode").Exists() && trace.LooksFailed(e.result)
	case "postToolUseFailure":
		e.kind, e.result, e.failed = finished, cmp.Or(p.Get("error_message").Str, p.Get("error").String()), true
		if p.Get("failure_type").Str == "permission_denied" {
			e.kind = ignored // It never ran.
		}
	case "stop":
		// A turn that the user cut short, or that broke, is not the agent's claim to be done.
		if status := p.Get("status").Str; status == "" || status == "completed" {
			e.kind = stopping
		}
	case "sessionEnd":
		e.kind = ended
	}
	return e
}

type cursorAnswer struct {
	Permission   string `json:"permission,omitzero"`
	AgentMessage string `json:"agent_message,omitzero"`
	UserMessage  string `json:"user_message,omitzero"`
	Context      string `json:"additional_context,omitzero"`
	Followup     string `json:"followup_message,omitzero"`
}

// encodeCursor drops a notice, for which Cursor has no place but with a refusal.
func encodeCursor(e *event, a answer) any {
	switch {
	case a.refusal != "" && e.kind == stopping:
		return cursorAnswer{Followup: a.refusal}
	case a.refusal != "":
		return cursorAnswer{Permission: "deny", AgentMessage: a.refusal, UserMessage: a.refusal}
	case a.advice != "":
		return cursorAnswer{Context: a.advice}
	}
	return nil
}
