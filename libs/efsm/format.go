// Package efsm imports the machines of HEXIS (arXiv 2609.30123), in its format efsm-v1.
package efsm

import "github.com/go-json-experiment/json/jsontext"

// Format is the value of the format key in such a file.
const Format = "efsm-v1"

// The parts of the format that bear on behaviour. It tells readers to ignore other keys.
type (
	file struct {
		SkillID      string           `json:"skill_id"`
		Initial      string           `json:"initial"`
		Fallback     string           `json:"fallback"`
		MaxSteps     int              `json:"max_steps"`
		States       map[string]state `json:"states"`
		Variables    []variable       `json:"variables"`
		Terminals    []terminal       `json:"terminals"`
		Prohibitions []prohibition    `json:"prohibitions"`
	}
	variable struct {
		Name     string         `json:"name"`
		Type     string         `json:"type"`
		Init     jsontext.Value `json:"init"`
		InitFrom string         `json:"init_from"`
	}
	state struct {
		Action      action       `json:"action"`
		Transitions []transition `json:"transitions"`
	}
	action struct {
		Kind       string                    `json:"kind"`
		Name       string                    `json:"name"`
		Input      map[string]jsontext.Value `json:"input"`
		Binds      map[string]string         `json:"binds"`
		Prompt     string                    `json:"prompt"`
		Question   string                    `json:"question"`
		Reads      []string                  `json:"reads"`
		Writes     []string                  `json:"writes"`
		Labels     []string                  `json:"labels"`
		Abstain    string                    `json:"abstain"`
		Examples   []jsontext.Value          `json:"examples"`
		Observable bool                      `json:"observable"`
		Terminal   string                    `json:"terminal"`
	}
	transition struct {
		If  string `json:"if"`
		To  string `json:"to"`
		Inc string `json:"inc"`
	}
	terminal struct {
		ID     string   `json:"id"`
		Kind   string   `json:"kind"`
		Output []string `json:"output"`
	}
	prohibition struct {
		ID      string         `json:"id"`
		Check   string         `json:"check"`
		Pattern jsontext.Value `json:"pattern"`
	}
)
