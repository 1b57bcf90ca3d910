package usage

import (
	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/skill"
)

// A Report says what some transcripts show of the installed skills, and of the others that they use.
type Report struct {
	// Skills has every installed skill, the most used first.
	Skills []Skill `json:"skills"`
	Unused Unused  `json:"unused"`
	// NotInstalled has the skills that were used but are not installed here, the most used first.
	NotInstalled []Total `json:"not_installed"`
}

// A Total adds up the uses of one skill. The tokens of a nested use count for both skills.
type Total struct {
	Name  string          `json:"name"`
	Uses  int             `json:"uses"`
	Spent contracts.Usage `json:"usage"`
}

// A Skill is the account of one installed skill.
type Skill struct {
	Total
	Path string `json:"path"`
	// Namesakes are the other installed skills of this name. A transcript does not tell them apart.
	Namesakes []string `json:"namesakes,omitempty"`
	// Tokens is what loading the skill costs. It is zero if its files cannot be read.
	Tokens skill.Tiers `json:"tokens"`
	// Conformance is nil for a skill that was not used, has no rule to keep, or has a Problem.
	*Conformance
	// Problem says why the skill could not be read or compiled.
	Problem string `json:"problem,omitzero"`
}

// Conformance is how the uses of a skill kept its rules.
type Conformance struct {
	JudgedBy   Judge `json:"judged_by"`
	Conforming int   `json:"conforming"`
	// Steps has every step, and Rules the broken rules that belong to none.
	Steps []contracts.Tally `json:"steps"`
	Rules []contracts.Tally `json:"rules"`
}

// A Judge says where the machine came from that uses were held against.
type Judge string

// The judges.
const (
	JudgeBuild Judge = "build"
	JudgeText  Judge = "text"
)

// Unused lists the installed skills that no transcript uses.
type Unused struct {
	Names []string `json:"names"`
	// Catalog counts the tokens that listing them takes in every conversation.
	Catalog int `json:"catalog"`
}
