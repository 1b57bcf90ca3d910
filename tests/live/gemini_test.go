package live_test

import (
	"io"
)

const geminiSettings = `{
  // Nothing but the model is called.
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "tools": {"useRipgrep": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}}
}
`

func gemini() client {
	return client{
		name: "gemini", program: "gemini", protocol: geminiAPI, initial: geminiSettings,
		skills: ".gemini/skills", settings: ".gemini/settings.json", transcripts: ".gemini/tmp",
		typed: "/ship",
		start: func(string) move { return move{tool: "activate_skill", args: object{"name": "ship"}} },
		shell: func(command string) move { return move{tool: "run_shell_command", args: object{"command": command}} },
		prepare: func(u *user, url, prompt string) []string {
			u.env = append(u.env, "GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_API_KEY=scripted",
				"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true")
			return []string{"--model", "scripted", "--approval-mode", "yolo", "--prompt", prompt}
		},
	}
}

// geminiAPI speaks Google's protocol.
func geminiAPI(w io.Writer, _ int, m move) {
	part := object{"text": m.text}
	if m.tool != "" {
		part = object{"functionCall": object{"name": m.tool, "args": m.args}}
	}
	send(w, object{
		"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount": inputTokens, "candidatesTokenCount": outputTokens, "totalTokenCount": inputTokens + outputTokens,
		},
	})
}
