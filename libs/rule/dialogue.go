package rule

import (
	"strings"
	"unicode/utf8"
)

// A Dialogue is the state of the talk between the agent and the user.
type Dialogue struct {
	// Answered is the time of the user's latest message that followed a message or a call of the agent's.
	Answered int `json:"answered,omitzero"`
	// Spoke says that the agent has said or done something. A question may be put through a tool.
	Spoke bool `json:"spoke,omitzero"`
	// Pending is the end of the agent's message, if that is the latest event.
	Pending string `json:"pending,omitzero"`
}

// questionTail is how near to the end of a message a question must be for the message to ask it.
const questionTail = 160

// User records a message from the user at some time.
func (d *Dialogue) User(now int) {
	if d.Spoke {
		d.Answered = now
	}
	d.Pending = ""
}

// Assistant records a message from the agent.
func (d *Dialogue) Assistant(text string) {
	start := max(0, len(text)-questionTail)
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	d.Spoke, d.Pending = true, text[start:]
}

// Call records a tool call.
func (d *Dialogue) Call() { d.Spoke, d.Pending = true, "" }

// Asking reports whether the agent has just asked something, and has had no answer.
func (d *Dialogue) Asking() bool {
	if d.Pending == "" {
		return false
	}
	text := strings.ToLower(d.Pending)
	trimmed := strings.TrimRight(text, " \n*_)")
	for _, mark := range []string{"yes/no", "please confirm", "please reply", "请确认"} {
		if strings.Contains(text, mark) {
			return true
		}
	}
	return strings.HasSuffix(trimmed, "?") || strings.HasSuffix(trimmed, "？") || strings.Contains(text, "proceed?")
}
