package efsm

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// convert returns the rules that say a prohibition. It fails if there are none, since dropping one would quietly allow what the author forbade.
func (p prohibition) convert(terminals []contracts.Terminal) ([]contracts.Rule, error) {
	var rules []contracts.Rule
	switch pattern := gjson.ParseBytes(p.Pattern); {
	case p.Check == "absent" && pattern.Str != "":
		rules = append(rules, contracts.Rule{Kind: contracts.RuleNever, On: containing(pattern.Str)})
	case p.Check == "present" && pattern.Str != "":
		rules = append(rules, contracts.Rule{Kind: contracts.RuleMust, Needs: containing(pattern.Str)})
	case p.Check == "regex" && pattern.Str != "":
		rules = append(rules, contracts.Rule{Kind: contracts.RuleNever, On: []contracts.Pattern{{Operation: operation.Any, Matches: pattern.Str}}})
	case p.Check == "forbid_action" && !pattern.Get("equal").Exists():
		rules = append(rules, contracts.Rule{Kind: contracts.RuleNever, On: calling(pattern.Get("name"))})
	case p.Check == "require_before":
		rules = requirements(pattern, terminals)
	}
	if len(rules) == 0 {
		return nil, errors.New("no rule can say it; correct or remove it to import the machine")
	}
	for i := range rules {
		rules[i].ID, rules[i].Origin = p.ID, contracts.OriginStated
		if i > 0 {
			rules[i].ID = fmt.Sprintf("%s.%d", p.ID, i+1)
		}
	}
	return rules, nil
}

func requirements(pattern gjson.Result, terminals []contracts.Terminal) []contracts.Rule {
	var rules []contracts.Rule
	kind := pattern.Get("only_when.terminal_kind")
	for _, needed := range pattern.Get("requires").Array() {
		if !kind.Exists() {
			rules = append(rules, contracts.Rule{Kind: contracts.RuleBefore, On: calling(pattern.Get("action")), Needs: calling(needed)})
			continue
		}
		for _, t := range terminals {
			if t.Kind == kind.Str {
				rules = append(rules, contracts.Rule{Kind: contracts.RuleEvidence, Terminal: t.ID, Needs: calling(needed)})
			}
		}
	}
	return rules
}

func calling(tool gjson.Result) []contracts.Pattern {
	return operation.Patterns(operation.OfTool(tool.Str))
}

// containing returns the patterns for a call whose text holds some words. An expression
// sees only arguments, so words that name a tool or a command get a pattern of their own.
func containing(text string) []contracts.Pattern {
	patterns := []contracts.Pattern{{Operation: operation.Any, Matches: regexp.QuoteMeta(text)}}
	if commands, _ := operation.ParseWritten(text); len(commands) == 1 {
		patterns = append(patterns, contracts.Pattern{Operation: commands[0].Name, With: commands[0].Qualifiers()})
	}
	return patterns
}
