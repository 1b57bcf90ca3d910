package live_test

import (
	"fmt"
	"io"
)

const codexConfig = `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { apps = false, plugins = false, daemon_auto_start = false, daemon_updates = false }

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
wire_api = "responses"
`

func codex() client {
	shell := func(command string) move { return move{tool: "exec_command", args: object{"cmd": command}} }
	return client{
		name: "codex", program: "codex", protocol: responsesAPI,
		skills: ".agents/skills", settings: ".codex/hooks.json", transcripts: ".codex/sessions",
		typed: "$ship",
		start: func(file string) move { return shell("cat " + file) },
		shell: shell,
		prepare: func(u *user, url, prompt string) []string {
			u.write(u.inHome(".codex/config.toml"), fmt.Sprintf(codexConfig, url))
			// The first flag stands for the user's answer in /hooks. The sandbox would keep git from the remote.
			return []string{"exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access", prompt}
		},
	}
}

// responsesAPI speaks OpenAI's protocol.
func responsesAPI(w io.Writer, number int, m move) {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": m.text}}}
	if m.tool != "" {
		item = object{"type": "function_call", "call_id": fmt.Sprint("call_", number), "name": m.tool, "arguments": encode(m.args)}
	}
	id := fmt.Sprint("resp_", number)
	send(w, object{"type": "response.created", "response": object{"id": id}})
	send(w, object{"type": "response.output_item.done", "item": item})
	send(w, object{"type": "response.completed", "response": object{
		"id": id, "usage": object{"input_tokens": inputTokens, "output_tokens": outputTokens, "total_tokens": inputTokens + outputTokens},
	}})
}
