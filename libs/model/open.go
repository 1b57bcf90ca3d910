package model

import (
	"fmt"
	"strings"
)

// Open returns the model of the given name, and contacts nothing. Settings are read through getenv, but the two
// commands are found on the PATH of this process, and inherit its environment.
//
//	openai/NAME     OPENAI_BASE_URL, OPENAI_API_KEY
//	anthropic/NAME  ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY
//	claude[/NAME]   the claude command and its login
//	codex[/NAME]    the codex command and its login
func Open(name string, getenv func(string) string) (Model, error) {
	switch provider, id, _ := strings.Cut(name, "/"); {
	case provider == "openai" && id != "":
		return newOpenAI(id, getenv)
	case provider == "anthropic" && id != "":
		return newAnthropic(id, getenv)
	case provider == "claude":
		return newClaude(id, getenv)
	case provider == "codex":
		return newCodex(id, getenv)
	}
	return nil, fmt.Errorf("%q names no model: use openai/NAME, anthropic/NAME, claude[/NAME] or codex[/NAME]", name)
}
