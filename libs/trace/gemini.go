package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
)

// geminiFormat is a session of Gemini CLI: one object with its messages or,
// in newer versions, such an object without them and then a log of changes.
var geminiFormat = format{
	name:       "Gemini CLI",
	recognises: isGeminiHeader,
	continues: func(rec record) bool {
		return rec.has("$set") || rec.has("$rewindTo") || rec.has("$patch") || rec.has("id") && rec.has("type")
	},
	open: func() transcript { return &geminiLog{byID: map[string]*geminiMessage{}} },
}

func isGeminiHeader(rec record) bool { return rec.has("sessionId") && rec.has("projectHash") }

type geminiMessage struct {
	ID      string        `json:"id"`
	Type    string        `json:"type"`
	Content geminiContent `json:"content"`
	// Typed is the user's text, where the content also has the files that it mentions.
	Typed     geminiContent `json:"displayContent"`
	ToolCalls []struct {
		Name   string         `json:"name"`
		Args   jsontext.Value `json:"args"`
		Status string         `json:"status"`
		Result geminiContent  `json:"result"`
	} `json:"toolCalls"`
	Tokens struct {
		Input    count `json:"input"` // includes the cache
		Tool     count `json:"tool"`
		Output   count `json:"output"`
		Thoughts count `json:"thoughts"`
	} `json:"tokens"`
}

// A geminiLog is the messages of a session as its changes have left them.
type geminiLog struct {
	ended   []session
	current session
	// logged says that the log has recorded a message as it happened.
	logged   bool
	messages []*geminiMessage
	// byID has a nil entry for a message that has been handed over.
	byID map[string]*geminiMessage
}

func (g *geminiLog) add(rec record) error {
	switch {
	case isGeminiHeader(rec):
		return g.addHeader(rec)
	case rec.has("$set"):
		// The client restates the history after a compaction, shortened and under new ids. Only a log without one of its own needs it.
		if rec.has("$set", "messages") && !g.logged {
			g.messages = nil
			clear(g.byID)
			return g.putAll(rec, "$set", "messages")
		}
	case rec.has("$rewindTo"):
		if i := slices.Index(g.messages, g.byID[rec.str("$rewindTo")]); i >= 0 {
			for _, m := range g.messages[i:] {
				delete(g.byID, m.ID)
			}
			g.messages = g.messages[:i]
		}
	case rec.has("$patch"):
		// It amends the model's view of the history, and what happened stays as it was logged.
	default:
		m := new(geminiMessage)
		if err := rec.unmarshal(m); err != nil {
			return err
		}
		g.put(m)
		g.logged = g.logged || m.Type == "gemini" || m.isPrompt()
	}
	return nil
}

func (g *geminiLog) addHeader(rec record) error {
	if id := rec.str("sessionId"); id != g.current.id {
		*g = geminiLog{ended: g.take(true), byID: map[string]*geminiMessage{}}
		g.current = session{id: id, delegated: rec.str("kind") == "subagent"}
	}
	if !rec.has("messages") {
		return nil
	}
	g.logged = true
	return g.putAll(rec, "messages")
}

func (g *geminiLog) putAll(rec record, path ...string) error {
	var messages []geminiMessage
	if err := rec.unmarshal(&messages, path...); err != nil {
		return err
	}
	for i := range messages {
		g.put(&messages[i])
	}
	return nil
}

// put adds a message, or replaces the earlier version of it.
func (g *geminiLog) put(m *geminiMessage) {
	switch earlier, known := g.byID[m.ID]; {
	case !known || m.ID == "":
		g.messages, g.byID[m.ID] = append(g.messages, m), m
	case earlier != nil:
		*earlier = *m
	}
}

func (g *geminiLog) take(end bool) []session {
	n := len(g.messages)
	if !end {
		n = settled(g.messages, (*geminiMessage).isPrompt)
	}
	d := draft{session: g.current}
	d.partial = !end
	for _, m := range g.messages[:n] {
		m.addTo(&d)
		g.byID[m.ID] = nil
	}
	sessions := slices.Concat(g.ended, []session{d.done()})
	g.ended, g.messages = nil, slices.Delete(g.messages, 0, n)
	return sessions
}

func (m *geminiMessage) isPrompt() bool { return m.prompt() != "" }

// prompt returns what the user wrote, if anything. The client also sends its context, summaries and results in the user's name.
func (m *geminiMessage) prompt() string {
	if m.Type != "user" || slices.ContainsFunc(m.Content, func(p geminiPart) bool { return p.Response != nil }) {
		return ""
	}
	text := strings.TrimSpace(cmp.Or(m.Typed.text(), m.Content.text()))
	if hasPrefix(text, "<session_context>", "<hook_context>") || strings.HasSuffix(text, "</state_snapshot>") {
		return ""
	}
	text, _, _ = strings.Cut(text, "\n<hook_context>")
	return strings.TrimSpace(text)
}

func (m *geminiMessage) addTo(d *draft) {
	if text := m.prompt(); text != "" {
		d.prompt(text, "")
	}
	if m.Type != "gemini" {
		return
	}
	d.say(m.Content.text())
	for _, c := range m.ToolCalls {
		finished := c.Status == "success" || c.Status == "error" || c.Status == "cancelled"
		a := c.Result.answer()
		if a.id = d.nextID(); c.Status != "success" {
			a.failed = new(true)
		}
		if d.call(call{id: a.id, name: c.Name, args: c.Args}) && finished {
			d.answer(a)
		}
	}
	t := m.Tokens
	d.spend(contracts.Usage{InputTokens: int64(t.Input + t.Tool), OutputTokens: int64(t.Output + t.Thoughts)})
}
