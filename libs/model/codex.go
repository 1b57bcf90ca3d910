package model

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
)

// codex is the model behind the Codex CLI's login.
type codex struct {
	name    string
	command command
}

func newCodex(name string, getenv func(string) string) (Model, error) {
	command, err := findCommand("codex", getenv, "CODEX_API_KEY", "OPENAI_API_KEY")
	if err != nil {
		return nil, err
	}
	return &codex{name, command}, nil
}

func (m *codex) Complete(ctx context.Context, r *Request) (*Reply, error) {
	return emulateTools(ctx, m.complete, r)
}

func (m *codex) complete(ctx context.Context, r *Request) (*Reply, error) {
	in := invocation{
		args:  []string{"exec", "--json", "--ephemeral", "--ignore-user-config", "--skip-git-repo-check", "--sandbox", "read-only"},
		stdin: paragraphs(r.System, transcript(r.Messages)),
	}
	// These are settings because Codex ignores one that it does not know, and fails on such a flag.
	for _, setting := range []string{
		"features.hooks=false", "features.plugins=false", "features.apps=false", "features.multi_agent=false",
		"features.shell_tool=false", "features.unified_exec=false", "features.view_image=false", `web_search="disabled"`,
		"skills.include_instructions=false", "project_doc_max_bytes=0",
		"include_environment_context=false", // It names the folder, which differs each time.
	} {
		in.args = append(in.args, "-c", setting)
	}
	if m.name != "" {
		in.args = append(in.args, "-m", m.name)
	}
	// Codex enforces a schema strictly or fails. Any other is left to the prompt.
	if schema := portable(r.Schema); len(r.Schema) > 0 && strict(gjson.ParseBytes(schema)) {
		in.files = map[string]string{"schema.json": string(schema)}
		in.args = append(in.args, "--output-schema", "schema.json")
	}
	reply, err := m.command.run(ctx, in, readCodexEvents)
	if err != nil {
		return nil, err
	}
	return settle(r, reply)
}

type codexEvent struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Error   struct {
		Message string `json:"message"`
	} `json:"error"`
	Item struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"item"`
	Usage contracts.Usage `json:"usage"`
}

// readCodexEvents takes the last message of a completed turn. An error event is final only if no outcome follows it,
// since Codex also sends one when it reconnects.
func readCodexEvents(stdout string) (*Reply, error) {
	var text string
	failure := errNoResult
	for line := range strings.Lines(stdout) {
		var event codexEvent
		if json.Unmarshal([]byte(line), &event) != nil {
			continue
		}
		switch event.Type {
		case "item.completed":
			if event.Item.Type == "agent_message" {
				text = event.Item.Text
			}
		case "error":
			failure = commandFailure(0, event.Message)
		case "turn.failed":
			return nil, commandFailure(0, event.Error.Message)
		case "turn.completed":
			return &Reply{Text: text, Usage: event.Usage}, nil
		}
	}
	return nil, failure
}
