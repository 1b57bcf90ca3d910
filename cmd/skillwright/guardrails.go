package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/libs/guardrail"
)

type starterAccount struct {
	Name    string `json:"name"`
	Group   string `json:"group"`
	Default bool   `json:"default"`
	Purpose string `json:"purpose"`
	Source  string `json:"source"`
}

func newGuardrails() *cobra.Command {
	return &cobra.Command{
		Use:   "guardrails [STARTER]",
		Short: "List the starter guardrails, or print one",
		Long: `Guardrails lists the starters, and marks with * those that a skill has by default.
The key guardrails of skillwright.yaml turns them on and off. To change one, save it
under its own name in the skill's folder guardrails.`,
		Example: "  skillwright guardrails\n  skillwright guardrails no_progress > release/guardrails/no_progress.star",
		Args:    cobra.MaximumNArgs(1),
		RunE:    listStarters,
	}
}

func listStarters(cmd *cobra.Command, names []string) error {
	var result struct {
		Starters []starterAccount `json:"starters"`
	}
	for _, s := range guardrail.Starters() {
		if len(names) == 0 || slices.Contains(names, s.Name) {
			result.Starters = append(result.Starters, starterAccount{s.Name, s.Group, s.Default, guardrail.Purpose(s.Guardrail), s.Source})
		}
	}
	if len(result.Starters) == 0 {
		return fmt.Errorf("no starter is named %q; `skillwright guardrails` lists them", names[0])
	}
	return emit(cmd, result, func(p printer) {
		for _, s := range result.Starters {
			switch {
			case len(names) > 0:
				p.linef("%s", strings.TrimSuffix(s.Source, "\n"))
			case s.Default:
				p.linef("%-7s * %-23s %s", s.Group, s.Name, s.Purpose)
			default:
				p.linef("%-7s   %-23s %s", s.Group, s.Name, s.Purpose)
			}
		}
	})
}
