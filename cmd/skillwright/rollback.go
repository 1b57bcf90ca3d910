package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/client"
	"github.com/skillwright/skillwright/libs/gate"
	"github.com/skillwright/skillwright/libs/lineage"
)

func newRollback() *cobra.Command {
	var unpin bool
	cmd := &cobra.Command{
		Use:   "rollback NAME [VERSION]",
		Short: "Make an earlier version of a stored skill current, and pin it",
		Long: `Rollback makes VERSION current or, without one, the version that the current one
replaced. VERSION is the first digits of one that "versions" lists.

The skill then stays there, whatever traces arrive, until --unpin or a build of a new
text. No version or trace is removed, and the skill's own files are not changed.`,
		Example: "  skillwright rollback release\n  skillwright rollback release --unpin",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case unpin && len(args) > 1:
				return errors.New("--unpin takes no version")
			case unpin:
				return runUnpin(cmd, args[0])
			case len(args) == 1:
				return runRollback(cmd, args[0], "")
			case args[1] == "":
				return errors.New("the version is empty: leave it out to go back by one")
			}
			return runRollback(cmd, args[0], strings.ToLower(args[1]))
		},
	}
	cmd.Flags().BoolVar(&unpin, "unpin", false, "lift the pin, and compile the text that was last built with all the traces")
	return cmd
}

// A rollbackAccount is what the rollback command reports.
type rollbackAccount struct {
	Skill   contracts.SkillKey `json:"skill"`
	From    contracts.Digest   `json:"from"`
	Version contracts.Digest   `json:"version"`
	Pinned  bool               `json:"pinned"`
	// OtherText says that the version is of another source than the one that was last built.
	OtherText bool `json:"other_text"`
}

func runRollback(cmd *cobra.Command, name, prefix string) error {
	var account rollbackAccount
	if err := onBus(cmd, func(ctx context.Context, n node) error {
		current, releases, err := findHistory(ctx, n.store, name)
		// A name may hold an @ itself, so the whole is tried first.
		if at := strings.LastIndexByte(name, '@'); err != nil && prefix == "" && 0 < at && at < len(name)-1 {
			name, prefix = name[:at], strings.ToLower(name[at+1:])
			current, releases, err = findHistory(ctx, n.store, name)
		}
		if err != nil {
			return err
		}
		to, err := lineage.Pick(current, releases, prefix)
		if err != nil {
			return err
		}
		wanted, err := n.store.Wanted(ctx, current.Skill.Key())
		if err != nil {
			return err
		}
		// A second attempt must not go back a second step.
		if prefix = string(to.Digest); !account.Pinned {
			account = rollbackAccount{Skill: current.Skill.Key(), From: current.Version, Version: to.Digest, Pinned: true, OtherText: to.Source != wanted}
		}
		if err := gate.Rollback(ctx, n.bus, n.store, account.Skill, to); err != nil {
			return err
		}
		if err := n.bank.Update(ctx, account.Skill); err != nil {
			return err
		}
		return build.Shelve(ctx, n.store, n.home, account.Skill)
	}); err != nil {
		return err
	}
	return emit(cmd, account, func(p printer) {
		if account.From != account.Version {
			p.linef("rolled back from version %s, which is kept", account.From.Short())
		}
		p.linef("version %s is current and pinned: `skillwright rollback %s --unpin` lets it move on", account.Version.Short(), name)
		if account.OtherText {
			p.linef("it is of another text than was last built, and the skill's own files are not changed: a hook follows it once they hold that text again")
		}
	})
}

func runUnpin(cmd *cobra.Command, name string) error {
	working(cmd, "compiling %s with its archive", name)
	var request *client.Request
	var result *client.Result
	if err := onNode(cmd, func(ctx context.Context, n node) error {
		current, releases, err := findHistory(ctx, n.store, name)
		if err != nil {
			return err
		}
		if request == nil {
			request = &client.Request{Skill: current.Skill}
		}
		if result, err = request.Unpin(ctx, n.bus, n.store, releases[0].Version); err != nil {
			return err
		}
		return build.Shelve(ctx, n.store, n.home, result.Skill)
	}); err != nil {
		return err
	}
	return emit(cmd, result, func(p printer) {
		p.linef("%s is not pinned", name)
		printOutcome(p, result)
	})
}
