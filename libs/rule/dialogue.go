package rule

import (
	"slices"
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
	// Question is the end of the message that the user's latest one answered, and Answer is the start of that.
	Question string `json:"question,omitzero"`
	Answer   string `json:"answer,omitzero"`
}

// questionTail is how near to the end of a message a question must be for the message to ask it.
const questionTail = 160

// User records a message from the user at some time.
func (d *Dialogue) User(now int, text string) {
	if d.Spoke {
		d.Answered = now
	}
	end := min(len(text), questionTail)
	for end < len(text) && end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	d.Question, d.Answer = d.Pending, text[:end]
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

// Consented reports whether the agent's latest question was whether to go ahead, and the user's answer was yes.
func (d *Dialogue) Consented() bool {
	return IsYes(d.Answer) && holdsAny(d.Question, "proceed", "go ahead", "yes/no", "继续")
}

// Refused reports whether the user's answer was no, to anything but a question that invites objections.
func (d *Dialogue) Refused() bool {
	return IsNo(d.Answer) && !holdsAny(d.Question, "any ", "anything", "do you mind", "objection", "concern")
}

func holdsAny(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// IsYes reports whether a message opens with assent.
func IsYes(message string) bool {
	return opensWith(message, "yes", "yep", "yeah", "y", "ok", "okay", "sure", "confirm", "confirmed", "i confirm", "go ahead", "go on", "continue", "proceed", "do it", "please do", "好", "是", "确认")
}

// IsNo reports whether a message is a refusal and no more.
func IsNo(message string) bool {
	const longest = 40
	return len(message) <= longest && opensWith(message, "no", "nope", "don't", "do not", "not yet", "wait", "不") &&
		!holdsAny(message, "proceed", "go ahead", "problem", "worries", "all")
}

func opensWith(message string, phrases ...string) bool {
	message = strings.TrimLeft(message, " \n\"*")
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		return len(message) >= len(phrase) && strings.EqualFold(message[:len(phrase)], phrase) && (len(message) == len(phrase) || !inToken(message[len(phrase)]))
	})
}
