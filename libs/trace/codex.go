package trace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
)

// codexFormat is a rollout of Codex CLI. What the model was sent and what it replied are lines of
// the type response_item. The lines for the screen (event_msg) and for compaction repeat those.
var codexFormat = format{
	name: "Codex CLI",
	recognises: func(rec record) bool {
		return rec.has("payload") && slices.Contains([]string{"session_meta", "response_item", "event_msg"}, rec.str("type"))
	},
	open: func() transcript { return &codexRollout{turns: map[string]bool{}} },
	ancestry: func(rec record) []string {
		return []string{rec.str("payload", "id"), rec.str("payload", "forked_from_id")}
	},
}

// A codexRollout is the items of a session that no rewind has undone.
type codexRollout struct {
	id        string
	delegated bool
	items     []*codexItem

	// root is the session that this one was forked from, or else itself. A fork repeats the lines of its root, with new times.
	root    string
	prompts int
	// turns holds the ids of the turns so far, and repeat says that the current one is among them.
	turns  map[string]bool
	turn   string
	repeat bool
	// total is the last cumulative count of tokens. The client often reports one twice.
	total contracts.Usage
}

// A codexItem is a message, a call, a result or a count of tokens. One field is set, and with a prompt its origin.
type codexItem struct {
	prompt, origin string
	skill          string
	reply          string
	call           *call
	output         *codexOutput
	usage          contracts.Usage
}

func (i *codexItem) isPrompt() bool { return i.prompt != "" }

type codexOutput struct {
	call  string
	parts content
}

func (r *codexRollout) add(rec record) error {
	switch kind, payload := rec.str("type"), rec.get("payload"); {
	case kind == "session_meta":
		r.addSession(payload)
	case kind == "event_msg":
		r.addEvent(payload)
	case !r.repeat:
		r.addItem(payload)
	}
	return nil
}

func (r *codexRollout) addSession(v value) {
	if r.id == "" {
		r.id, r.delegated = v.str("id"), v.has("source", "subagent")
	}
	r.root, r.turn, r.repeat = cmp.Or(v.str("forked_from_id"), v.str("id")), "", false
}

func (r *codexRollout) addEvent(v value) {
	switch v.str("type") {
	case "task_started", "turn_started":
		r.turn = v.str("turn_id")
		r.repeat, r.turns[r.turn] = r.turn != "" && r.turns[r.turn], true
	case "thread_rolled_back":
		if !r.repeat {
			r.rewind(v.count("num_turns"))
		}
	case "token_count":
		// The total starts anew, or from that of another file, when a session is resumed. So it only tells repeats apart.
		if total := codexUsage(v.get("info", "total_token_usage")); total != (contracts.Usage{}) && total != r.total {
			if r.total = total; !r.repeat {
				r.items = append(r.items, &codexItem{usage: codexUsage(v.get("info", "last_token_usage"))})
			}
		}
	}
}

// codexUsage reads a count whose input already includes the cache, and whose output includes reasoning.
func codexUsage(v value) contracts.Usage {
	return contracts.Usage{InputTokens: int64(v.count("input_tokens")), OutputTokens: int64(v.count("output_tokens"))}
}

func (r *codexRollout) rewind(turns count) {
	for turns > 0 && len(r.items) > 0 {
		last := len(r.items) - 1
		if r.items[last].isPrompt() {
			turns--
		}
		r.items = r.items[:last]
	}
}

func (r *codexRollout) addItem(v value) {
	id := v.str("call_id")
	addCall := func(name string, args jsontext.Value) {
		r.items = append(r.items, &codexItem{call: &call{id: id, name: name, args: args}})
	}
	switch v.str("type") {
	case "message":
		if role := v.str("role"); role == "user" {
			r.addPrompt(contentOf(v.get("content")))
		} else if role == "assistant" {
			r.items = append(r.items, &codexItem{reply: contentOf(v.get("content")).message()})
		}
	case "function_call":
		addCall(v.str("name"), v.get("arguments").raw().Clone())
	case "custom_tool_call":
		addCall(v.str("name"), oneArg(freeText, v.str("input")))
	case "local_shell_call":
		addCall("local_shell", v.get("action").raw().Clone())
	case "web_search_call":
		// The vendor's server runs it, and no result is recorded.
		addCall("web_search", v.get("action").raw().Clone())
		fallthrough
	case "function_call_output", "custom_tool_call_output":
		r.items = append(r.items, &codexItem{output: &codexOutput{call: id, parts: contentOf(v.get("output"))}})
	}
}

// freeText is the one argument of a tool that takes text instead of JSON.
const freeText = "input"

func (r *codexRollout) addPrompt(parts content) {
	var typed content
	var skills []*codexItem
	for _, p := range parts {
		if text := strings.TrimSpace(p.text); strings.HasPrefix(text, "<skill>") {
			skills = append(skills, &codexItem{skill: skillName(between(text, "<name>", "</name>"))})
		} else if !isCodexContext(text) {
			typed = append(typed, p)
		}
	}
	if text := typed.message(); text != "" {
		r.prompts++
		r.items = append(r.items, &codexItem{prompt: text, origin: r.origin()})
	}
	r.items = append(r.items, skills...)
}

// origin identifies the latest prompt, also in a fork.
func (r *codexRollout) origin() string {
	if r.root == "" {
		return ""
	}
	return r.root + "/" + cmp.Or(r.turn, strconv.Itoa(r.prompts))
}

// isCodexContext reports whether the client wrote a part of a user's message. It wraps what it adds in
// elements with names such as environment_context. New ones come with most versions, and none is HTML.
func isCodexContext(text string) bool {
	if hasPrefix(text, "# AGENTS.md instructions", "<image", "</image>", "Warning: apply_patch was requested", "Warning: The maximum number of unified exec") {
		return true
	}
	rest, ok := strings.CutPrefix(text, "<")
	tag := rest[:max(strings.IndexAny(rest, " >"), 0)]
	return ok && strings.Contains(tag, "_") && strings.HasSuffix(text, "</"+tag+">")
}

func (r *codexRollout) take(end bool) []session {
	n := len(r.items)
	if !end {
		n = settled(r.items, (*codexItem).isPrompt)
	}
	reader := newCodexReader()
	reader.session = session{id: r.id, delegated: r.delegated, partial: !end}
	for _, item := range r.items[:n] {
		reader.read(item)
	}
	r.items = slices.Delete(r.items, 0, n)
	return []session{reader.done()}
}
