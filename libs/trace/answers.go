package trace

import "github.com/skillwright/skillwright/contracts"

// Answers reports whether a call's result is the user's own word, which a client got by asking through a tool.
func Answers(e *contracts.Event) bool {
	switch e.Name {
	case "AskUserQuestion", "ExitPlanMode", "request_user_input", "ask_user", "AskQuestion":
		return !e.Error
	}
	return false
}
