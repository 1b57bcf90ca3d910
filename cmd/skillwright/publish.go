package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/client"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/rule"
	"github.com/skillwright/skillwright/libs/skill"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/services/evolver"
)

func newPublish() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "publish --skill NAME PATH...",
		Short: "Add traces to a stored skill, which learns from them",
		Long: `Publish adds traces to the archive of a skill that "build" has stored, and waits
for the outcome. If the good ones change the machine, and the change passes the
checks and the replay of the archive, it becomes the skill's next version. So do the
guardrails and repairs that the failed ones teach.

If some traces cannot be read, it publishes the others and exits with 2.`,
		Example: "  skillwright traces publish --skill release ~/.claude/projects/my-project",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if name == "" {
				return errors.New("publish needs --skill NAME, the skill that the traces are of")
			}
			return runPublish(cmd, name, paths)
		},
	}
	cmd.Flags().StringVar(&name, "skill", "", "the stored skill's `NAME`, key or path")
	return cmd
}

// A publishAccount is what the publish command reports.
type publishAccount struct {
	*client.Result
	// Duplicate counts the traces that were archived already or given twice.
	Duplicate int `json:"duplicate"`
	Good      int `json:"good"`
	// Added and Dropped are the rules by which the new version differs.
	Added   []contracts.Rule `json:"rules_added"`
	Dropped []contracts.Rule `json:"rules_dropped"`
	// Admitted and Retired name the guardrails by which it does.
	Admitted []string           `json:"guardrails_added"`
	Retired  []string           `json:"guardrails_dropped"`
	Traces   []*contracts.Trace `json:"traces"`
}

func runPublish(cmd *cobra.Command, name string, paths []string) error {
	asJSON, err := cmd.Flags().GetBool("json")
	if err != nil {
		return err
	}
	var (
		account publishAccount
		traces  *gathered
		request *client.Request
		before  *contracts.Machine
	)
	// Only the stored machine can tell which traces are of its skill.
	prepare := func(ctx context.Context, st *store.Store) error {
		identity, err := findStored(ctx, st, name)
		if err != nil {
			return err
		}
		m, err := archive.CurrentMachine(ctx, st, identity.Key())
		if err != nil {
			return err
		}
		if m == nil {
			return fmt.Errorf("%s has no version yet: `skillwright build` must succeed first", name)
		}
		traces, err = gather(cmd, paths, func(t *contracts.Trace) bool {
			concerns := m.Concerns(t)
			if concerns && asJSON {
				account.Traces = append(account.Traces, t)
			}
			return concerns
		})
		if err == nil {
			request, before = &client.Request{Skill: identity, Traces: &traces.set}, m.Spec
		}
		return err
	}
	if err := onNode(cmd, func(ctx context.Context, n node) (err error) {
		if request == nil {
			if err := prepare(ctx, n.store); err != nil {
				return err
			}
		}
		if _, err := flushSpool(ctx, cmd, n, sessionIdle, request.Skill.Key()); err != nil {
			return err
		}
		working(cmd, "learning from %s", count(traces.read, "trace"))
		if account.Result, err = n.publish(ctx, request); err != nil {
			return err
		}
		if account.Status == client.Published {
			after, err := archive.CurrentMachine(ctx, n.store, account.Skill)
			if err != nil {
				return err
			}
			account.Added, account.Dropped = machine.RulesOnlyIn(after.Spec, before), machine.RulesOnlyIn(before, after.Spec)
			account.Admitted, account.Retired = guardrailsOnlyIn(after.Spec, before), guardrailsOnlyIn(before, after.Spec)
		}
		return build.Shelve(ctx, n.store, n.home, account.Skill)
	}); err != nil {
		return err
	}

	account.Duplicate, account.Good = traces.read-account.New, account.Result.Good
	err = emit(cmd, account, func(p printer) {
		traces.printOthers(p)
		p.linef("%s: %d new, %d duplicate; %d good", count(traces.read, "trace"), account.New, account.Duplicate, account.Good)
		printOutcome(p, account.Result)
		for _, r := range account.Dropped {
			p.linef("  - %s", rule.Describe(&r))
		}
		for _, r := range account.Added {
			p.linef("  + %s", rule.Describe(&r))
		}
		for _, name := range account.Retired {
			p.linef("  - guardrail %s", name)
		}
		for _, name := range account.Admitted {
			p.linef("  + guardrail %s", name)
		}
	})
	if err == nil && traces.problems {
		return errBadTraces
	}
	return err
}

// publish sends a request's traces, and waits for the evolver as well as the compiler. It might otherwise end with the command.
func (n node) publish(ctx context.Context, request *client.Request) (*client.Result, error) {
	result, err := request.Publish(ctx, n.bus, n.store)
	if err != nil {
		return nil, err
	}
	if err := n.bus.Settle(ctx, evolver.Queue()); err != nil {
		return nil, err
	}
	current, _, err := n.store.Current(ctx, result.Skill)
	if current != nil && current.Version != result.Version {
		result.Status, result.Version, result.Reason = client.Published, current.Version, ""
	}
	return result, err
}

func guardrailsOnlyIn(spec, other *contracts.Machine) (names []string) {
	for _, g := range spec.Guardrails {
		if !slices.Contains(other.Guardrails, g) {
			names = append(names, g.Name)
		}
	}
	return names
}

// findStored takes ref for a name or a key and, failing that, for the path of a skill.
func findStored(ctx context.Context, st *store.Store, ref string) (contracts.Skill, error) {
	identity, err := st.Find(ctx, ref)
	if _, unknown := errors.AsType[*contracts.SkillError](err); unknown {
		if s, err := skill.Load(ref); err == nil {
			return build.Identify(s), nil
		}
	}
	return identity, err
}

func printOutcome(p printer, r *client.Result) {
	if s := r.Skeleton; s.Traces > 0 {
		p.linef("the stored version starts from the skeleton of %s, which has learned from %s", s.Skill.Name, count(s.Traces, "trace"))
	}
	switch {
	case r.Status == client.Published:
		p.linef("published version %s", r.Version.Short())
	case r.Status == client.Unchanged:
		p.linef("unchanged: version %s is still current", r.Version.Short())
	case r.Version == "":
		p.linef("rejected, so no version is stored: %s", r.Reason)
	default:
		p.linef("rejected, so version %s is still current: %s", r.Version.Short(), r.Reason)
	}
}
