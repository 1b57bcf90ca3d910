package model

import (
	"cmp"
	"context"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// claude is the model behind Claude Code's login.
type claude struct {
	name    string
	command command
}

func newClaude(name string, getenv func(string) string) (Model, error) {
	command, err := findCommand("claude", getenv, "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN")
	if err != nil {
		return nil, err
	}
	return &claude{name, command}, nil
}

func (m *claude) Complete(ctx context.Context, r *Request) (*Reply, error) {
	return emulateTools(ctx, m.complete, r)
}

func (m *claude) complete(ctx context.Context, r *Request) (*Reply, error) {
	in := invocation{
		// Safe mode skips hooks, skills and CLAUDE.md. So does --bare, but that ignores the login.
		args: []string{
			"-p", "--output-format", "json", "--safe-mode", "--tools", "", "--strict-mcp-config",
			"--disable-slash-commands", "--no-session-persistence", "--system-prompt-file", "system.txt",
		},
		stdin: transcript(r.Messages),
		// With no system prompt of ours, the long one of the coding agent would apply.
		files: map[string]string{"system.txt": cmp.Or(r.System, "You are a helpful assistant.")},
	}
	if m.name != "" {
		in.args = append(in.args, "--model", m.name)
	}
	if len(r.Schema) > 0 {
		in.args = append(in.args, "--json-schema", string(portable(r.Schema)))
	}
	reply, err := m.command.run(ctx, in, readClaudeResult)
	if err != nil {
		return nil, err
	}
	return settle(r, reply)
}

type claudeResult struct {
	Type       string         `json:"type"`
	Subtype    string         `json:"subtype"`
	IsError    bool           `json:"is_error"`
	Status     int            `json:"api_error_status"`
	Errors     []string       `json:"errors"`
	Result     string         `json:"result"`
	Structured jsontext.Value `json:"structured_output"`
	Usage      anthropicUsage `json:"usage"`
}

func readClaudeResult(stdout string) (*Reply, error) {
	var result claudeResult
	if json.Unmarshal([]byte(stdout), &result, jsontext.AllowInvalidUTF8(true)) != nil || result.Type != "result" {
		return nil, errNoResult
	}
	usage := result.Usage.total()
	problem := cmp.Or(strings.Join(result.Errors, "; "), result.Result, result.Subtype)
	switch {
	case result.Subtype == "error_max_structured_output_retries", result.Subtype == "error_max_turns":
		return nil, charge(errorf(Malformed, "%s", problem), usage)
	case result.Subtype == "error_max_budget_usd":
		return nil, charge(errorf(Refused, "%s", problem), usage)
	case result.Subtype != "success", result.IsError:
		return nil, charge(commandFailure(result.Status, problem), usage)
	case result.Structured.Kind() == '{':
		return &Reply{Text: string(result.Structured), Usage: usage}, nil
	}
	return &Reply{Text: result.Result, Usage: usage}, nil
}
