package trace

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// claudeFormat is a session of Claude Code: a line for each block of each
// message, linked to its parent, among lines of bookkeeping.
var claudeFormat = format{
	name: "Claude Code",
	recognises: func(rec record) bool {
		return rec.has("type") && (rec.has("parentUuid") || rec.has("message", "role"))
	},
	open: func() transcript {
		return &claudeSession{threads: map[string]*thread{}, owners: map[uint64]*thread{}, seed: maphash.MakeSeed()}
	},
	// Depending on the version, a copied line keeps the id of its session or only its own.
	ancestry: func(rec record) []string { return []string{rec.str("sessionId"), rec.str("uuid")} },
}

// A claudeLine is a line of a session, without the members that we have no use for.
type claudeLine struct {
	kind          string
	uuid, parent  string
	logicalParent string
	session, time string
	message       claudeMessage
	injected      bool // by the client, in the user's name
	result        claudeToolResult
	// queued is what the user typed while the agent was working, and blocked is the id of a call that a hook stopped.
	queued  content
	blocked string
}

type claudeMessage struct {
	id      string
	content content
	usage   contracts.Usage
}

// A claudeToolResult is the client's own account of a result.
type claudeToolResult struct {
	// agent is the subagent that the call started, and background says that the call did not wait for it.
	agent      string
	background bool
	denied     bool
	// detached says that a command went on in the background, as one does that outlasts its timeout.
	detached bool
}

func parseClaudeLine(v value) *claudeLine {
	line := &claudeLine{
		kind: v.str("type"), uuid: v.str("uuid"), parent: v.str("parentUuid"), logicalParent: v.str("logicalParentUuid"),
		session: v.str("sessionId"), time: v.str("timestamp"),
	}
	// A line of another type may mean anything by its other members, but it can still be a link in the tree.
	switch m := v.get("message"); line.kind {
	case "user":
		line.message.content = contentOf(m.get("content"))
		line.injected = v.flag("isMeta") || v.flag("isCompactSummary") || cmp.Or(v.str("origin", "kind"), "human") != "human"
		r := v.get("toolUseResult")
		line.result = claudeToolResult{
			agent: r.str("agentId"), background: r.str("status") == "async_launched",
			denied:   v.str("toolDenialKind") != "" || string(r.raw()) == `"User rejected tool use"`,
			detached: r.str("backgroundTaskId") != "",
		}
	case "assistant":
		// The client's own notices, such as an error of the API, are no replies.
		if m.str("model") != "<synthetic>" {
			line.message = claudeMessage{id: m.str("id"), content: contentOf(m.get("content")), usage: tokenCountOf(m.get("usage")).usage()}
		}
	case "attachment":
		line.parseAttachment(v.get("attachment"))
	}
	return line
}

// parseAttachment reads context that the client added. Its shape depends on its type.
func (l *claudeLine) parseAttachment(v value) {
	switch v.str("type") {
	case "queued_command":
		if cmp.Or(v.str("commandMode"), "prompt") == "prompt" && !v.flag("isMeta") {
			l.queued = contentOf(v.get("prompt"))
		}
	case "hook_blocking_error":
		if v.str("hookEvent") == "PreToolUse" {
			l.blocked = v.str("toolUseID")
		}
	}
}

// A claudeSession is the lines of a session and of its subagents.
type claudeSession struct {
	main      thread
	subagents []*thread
	// threads finds a subagent by its id.
	threads map[string]*thread
	// owners finds the thread of a line. It outlives the lines, and so holds only a hash of each uuid.
	owners map[uint64]*thread
	seed   maphash.Seed
}

func (s *claudeSession) add(rec record) error {
	line := parseClaudeLine(rec.value)
	key := maphash.String(s.seed, line.uuid)
	if s.owners[key] != nil {
		return nil // resuming a session writes old lines again
	}
	t := &s.main
	if rec.flag("isSidechain") {
		t = s.subagent(rec.str("agentId"), line.parent)
	}
	if t.lines = append(t.lines, line); line.uuid != "" {
		s.owners[key] = t
	}
	return nil
}

// subagent returns the thread of a subagent's line. Older versions give it no id, so only its links tell its lines from another's.
func (s *claudeSession) subagent(id, parent string) *thread {
	t := s.threads[id]
	if owner := s.owners[maphash.String(s.seed, parent)]; id == "" && owner != &s.main {
		t = owner
	}
	if t == nil {
		t = &thread{agent: id}
		if s.subagents = append(s.subagents, t); id != "" {
			s.threads[id] = t
		}
	}
	return t
}

func (s *claudeSession) take(end bool) []session {
	top := &s.main
	if end && len(top.lines) == 0 && len(s.subagents) > 0 {
		top = s.subagents[0] // without its parent, a subagent is a run of its own
		top.folded = true
	}
	if len(top.lines) == 0 {
		return nil
	}
	// A resumed session begins with lines that bear the id of the earlier one.
	part := session{id: top.lines[len(top.lines)-1].session, delegated: top != &s.main, partial: !end}
	if top.agent != "" {
		part.id += ":agent-" + top.agent
	}
	lines := top.live()
	if !end {
		n := settled(lines, (*claudeLine).isPrompt)
		if n == 0 {
			return nil
		}
		lines, top.lines = lines[:n], slices.Clone(lines[n:])
	}
	part.steps = s.fold(lines)
	return []session{part}
}
