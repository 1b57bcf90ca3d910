package trace

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// claudeFormat is a session of Claude Code: a line for each block of each
// message, linked to its parent, among lines of bookkeeping.
var claudeFormat = format{
	name: "Claude Code",
	recognises: func(rec record) bool {
		return rec.has("type") && (rec.has("parentUuid") || rec.has("message") && rec.get("message.role").Exists())
	},
	open: func() transcript { return &claudeSession{threads: map[string]*thread{}, owners: map[string]*thread{}} },
}

// A claudeNode is a line's place in the session.
type claudeNode struct {
	Type          string `json:"type"`
	UUID          string `json:"uuid"`
	Parent        string `json:"parentUuid"`
	LogicalParent string `json:"logicalParentUuid"`
	Session       string `json:"sessionId"`
	Timestamp     string `json:"timestamp"`
	Sidechain     bool   `json:"isSidechain"`
	Agent         string `json:"agentId"`
}

// A claudeLine is a line of a session, without the members that we have no use for.
type claudeLine struct {
	claudeNode

	Message struct {
		ID      string     `json:"id"`
		Model   string     `json:"model"`
		Content content    `json:"content"`
		Usage   tokenCount `json:"usage"`
	} `json:"message"`
	Meta    bool `json:"isMeta"`
	Summary bool `json:"isCompactSummary"`
	Origin  struct {
		Kind string `json:"kind"`
	} `json:"origin"`

	ToolResult claudeToolResult `json:"toolUseResult"`
	DenialKind string           `json:"toolDenialKind"`
	Attachment claudeAttachment `json:"attachment"`
}

// A claudeToolResult is the client's own account of a result. Its shape depends on the tool, and it can hold whole files.
type claudeToolResult struct {
	// agent is the subagent that the call started, and background says that the call did not wait for it.
	agent      string
	background bool
	rejected   bool
}

// UnmarshalJSON implements [json.Unmarshaler].
func (r *claudeToolResult) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() != '{' {
		r.rejected = string(data) == `"User rejected tool use"`
	} else if r.agent = gjson.GetBytes(data, "agentId").Str; r.agent != "" {
		r.background = gjson.GetBytes(data, "status").Str == "async_launched"
	}
	return nil
}

// A claudeAttachment is context that the client added. Its shape depends on its type.
type claudeAttachment struct {
	// queued is what the user typed while the agent was working.
	queued content
	// blocked is the id of a call that a hook stopped.
	blocked string
}

// UnmarshalJSON implements [json.Unmarshaler].
func (a *claudeAttachment) UnmarshalJSON(data []byte) error {
	attachment := record{data: data}
	switch attachment.get("type").Str {
	case "queued_command":
		var command struct {
			Prompt content `json:"prompt"`
			Mode   string  `json:"commandMode"`
			Meta   bool    `json:"isMeta"`
		}
		if err := attachment.unmarshal(&command); err != nil {
			return err
		}
		if cmp.Or(command.Mode, "prompt") == "prompt" && !command.Meta {
			a.queued = command.Prompt
		}
	case "hook_blocking_error":
		if attachment.get("hookEvent").Str == "PreToolUse" {
			a.blocked = attachment.get("toolUseID").Str
		}
	}
	return nil
}

// A claudeSession is the lines of a session and of its subagents.
type claudeSession struct {
	main      thread
	subagents []*thread
	// threads finds a subagent by its id, and owners finds the thread of a line by its uuid.
	threads map[string]*thread
	owners  map[string]*thread
}

func (s *claudeSession) add(rec record) error {
	line := new(claudeLine)
	// A line of another type may mean anything by the other members, but it can still be a link in the tree.
	var into any = &line.claudeNode
	if kind := rec.get("type").Str; kind == "user" || kind == "assistant" || kind == "attachment" {
		into = line
	}
	if err := rec.unmarshal(into); err != nil {
		return err
	}
	if s.owners[line.UUID] != nil {
		return nil // resuming a session writes old lines again
	}
	t := s.threadOf(line)
	if t.lines = append(t.lines, line); line.UUID != "" {
		s.owners[line.UUID] = t
	}
	return nil
}

func (s *claudeSession) threadOf(line *claudeLine) *thread {
	if !line.Sidechain {
		return &s.main
	}
	// Older versions give a subagent no id, so only its links tell its lines from another's.
	t := s.threads[line.Agent]
	if line.Agent == "" && s.owners[line.Parent] != &s.main {
		t = s.owners[line.Parent]
	}
	if t == nil {
		t = &thread{agent: line.Agent}
		if s.subagents = append(s.subagents, t); line.Agent != "" {
			s.threads[line.Agent] = t
		}
	}
	return t
}

func (s *claudeSession) uses(names *namer) []result {
	top := &s.main
	if len(top.lines) == 0 && len(s.subagents) > 0 {
		top = s.subagents[0] // without its parent, a subagent is a run of its own
	}
	if len(top.lines) == 0 {
		return nil
	}
	// A resumed session begins with lines that bear the id of the earlier one.
	id := cmp.Or(top.lines[len(top.lines)-1].Session, names.stem)
	if top.agent != "" {
		id += ":agent-" + top.agent
	}
	return cutUses(s.fold(top), id, names)
}
