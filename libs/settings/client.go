package settings

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// timeout is how long a client waits for the hook before it goes ahead without an answer.
const timeout = 10 * time.Second

// A Client is an agent that runs hooks, with the shape of its settings.
type Client struct {
	Name  string // as `hook --client` takes it
	Title string
	// Activation tells the user what makes the client run a new or changed hook.
	Activation string

	folder, file string
	folderVar    string // the variable that replaces the user's folder
	homeVar      string // the variable that replaces the folder above it

	events      []string
	timeoutUnit time.Duration
	comments    bool // the client accepts comments in the file
	flat        bool // the file has a version, and lists handlers without groups around them
	// failsClosed means that the client refuses the action when the command
	// exits with anything above 1, as a shell does when the binary is gone.
	failsClosed bool
}

// Clients returns the clients that the hook can be installed in.
func Clients() []Client {
	return []Client{{
		Name: "claude-code", Title: "Claude Code",
		Activation: "start a new session; /hooks lists the hook",
		folder:     ".claude", file: "settings.json", folderVar: "CLAUDE_CONFIG_DIR",
		events: []string{
			"UserPromptSubmit", "UserPromptExpansion", "PreToolUse", "PostToolUse", "PostToolUseFailure",
			"Stop", "SubagentStop", "SessionEnd",
		},
		timeoutUnit: time.Second,
	}, {
		Name: "codex", Title: "Codex",
		Activation: "trust the hook in /hooks; until then Codex skips it without a word",
		folder:     ".codex", file: "hooks.json", folderVar: "CODEX_HOME",
		events:      []string{"UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SubagentStart", "SubagentStop"},
		timeoutUnit: time.Second,
	}, {
		Name: "gemini", Title: "Gemini CLI",
		Activation: "start a new session in a trusted folder; /hooks panel lists the hook",
		folder:     ".gemini", file: "settings.json", homeVar: "GEMINI_CLI_HOME",
		events:      []string{"BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd"},
		timeoutUnit: time.Millisecond, comments: true, failsClosed: true,
	}, {
		Name: "cursor", Title: "Cursor",
		Activation: "restart Cursor if its Hooks settings do not list the hook",
		folder:     ".cursor", file: "hooks.json",
		events:      []string{"beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure", "stop", "sessionEnd"},
		timeoutUnit: time.Second, comments: true, flat: true,
	}}
}

// Lookup returns the client of that name.
func Lookup(name string) (Client, error) {
	clients := Clients()
	if i := slices.IndexFunc(clients, func(c Client) bool { return c.Name == name }); i >= 0 {
		return clients[i], nil
	}
	names := make([]string, len(clients))
	for i, c := range clients {
		names[i] = c.Name
	}
	return Client{}, fmt.Errorf("%q is not a client: use one of %s", name, strings.Join(names, ", "))
}

// A handler is a command that a client runs on an event.
type handler struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// A group holds handlers. With no matcher, they run for every tool.
type group struct {
	Hooks []handler `json:"hooks"`
}

// entry returns the element of an event's list that runs command.
func (c Client) entry(command string) any {
	h := handler{Command: command, Timeout: int(timeout / c.timeoutUnit)}
	if c.flat {
		return h
	}
	h.Type = "command"
	return group{[]handler{h}}
}
