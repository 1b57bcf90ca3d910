package live_test

import (
	"fmt"
	"io"
)

func claudeCode() client {
	return client{
		name: "claude-code", program: "claude", protocol: messagesAPI,
		skills: ".claude/skills", settings: ".claude/settings.json", transcripts: ".claude/projects",
		typed: "/ship",
		start: func(string) move { return move{tool: "Skill", args: object{"skill": "ship"}} },
		shell: func(command string) move { return move{tool: "Bash", args: object{"command": command}} },
		prepare: func(u *user, url, prompt string) []string {
			u.env = append(u.env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=scripted",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1")
			return []string{"--permission-mode", "default", "--allowedTools", "Bash,Skill", "--print", prompt}
		},
	}
}

// messagesAPI speaks Anthropic's protocol.
func messagesAPI(w io.Writer, number int, m move) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": m.text}, "end_turn"
	if m.tool != "" {
		block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", number), "name": m.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(m.args)}, "tool_use"
	}
	send(w, object{"type": "message_start", "message": object{
		"id": fmt.Sprint("msg_", number), "type": "message", "role": "assistant", "model": "scripted", "content": []object{},
		"usage": object{"input_tokens": inputTokens, "output_tokens": 1},
	}})
	send(w, object{"type": "content_block_start", "index": 0, "content_block": block})
	send(w, object{"type": "content_block_delta", "index": 0, "delta": delta})
	send(w, object{"type": "content_block_stop", "index": 0})
	send(w, object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": outputTokens}})
	send(w, object{"type": "message_stop"})
}
