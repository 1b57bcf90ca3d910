package hook

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/trace"
)

func decodeGemini(p gjson.Result) event {
	e := decodeShared(p)
	// The name mcp_SERVER_TOOL does not say where the server's name ends.
	if mcp := p.Get("mcp_context"); mcp.Get("tool_name").Exists() {
		e.tool = "mcp__" + mcp.Get("server_name").Str + "__" + mcp.Get("tool_name").Str
	}
	switch e.name {
	case "BeforeAgent":
		e.kind, e.text = prompted, p.Get("prompt").Str
	case "BeforeTool":
		e.kind = proposed
	case "AfterTool":
		response := p.Get("tool_response")
		e.kind, e.result = finished, unwrapGemini(cmp.Or(textOf(response.Get("llmContent")), textOf(response.Get("error"))))
		e.failed = response.Get("error").String() != "" || e.tool == "run_shell_command" && trace.LooksFailed(e.result)
	case "AfterAgent":
		e.kind, e.text = stopping, p.Get("prompt_response").Str
	case "SessionEnd":
		e.kind = ended
	}
	return e
}

// unwrapGemini takes off the element that marks a result as untrusted.
func unwrapGemini(result string) string {
	inner, ok := strings.CutSuffix(result, "\n</untrusted_context>")
	if !ok || !strings.HasPrefix(inner, "<untrusted_context") {
		return result
	}
	_, inner, _ = strings.Cut(inner, "\n")
	return inner
}

func encodeGemini(e *event, a answer) any {
	out := claudeAnswer{SystemMessage: a.notice}
	if a.refusal != "" {
		out.Decision, out.Reason = "deny", a.refusal
	} else if a.advice != "" {
		out.Specific = specificAnswer{Event: e.name, Context: a.advice}
	}
	return out
}
