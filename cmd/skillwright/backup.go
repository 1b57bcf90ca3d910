package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/store"
)

func newBackup() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Write the whole store to one file",
		Long: `Backup writes every skill, version, trace, journal, dead letter and queued event to FILE,
which must be new. The services may go on meanwhile. Journals hold real values, so only
you may read the file.`,
		Example: "  skillwright backup store.zip",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			account := struct {
				File    string     `json:"file"`
				Streams []bus.Size `json:"streams"`
			}{File: args[0]}
			if _, err := os.Lstat(account.File); err == nil {
				return fmt.Errorf("%s exists, and backup overwrites nothing: give another name", account.File)
			}
			working(cmd, "writing the backup")
			if err := onBus(cmd, func(ctx context.Context, n node) (err error) {
				account.Streams, err = writeBackup(ctx, n.bus, account.File)
				return err
			}); err != nil {
				return err
			}
			return emit(cmd, account, func(p printer) { p.linef("backed up %s to %s", count(len(account.Streams), "stream"), account.File) })
		},
	}
}

// writeBackup gives the file its name only when it is whole and on disk.
func writeBackup(ctx context.Context, b *bus.Bus, name string) ([]bus.Size, error) {
	file, err := os.CreateTemp(filepath.Dir(name), filepath.Base(name)+".*.part")
	if err != nil {
		return nil, fmt.Errorf("writing %s: %w", name, errors.Unwrap(err)) // The error names a file that the user did not.
	}
	defer os.Remove(file.Name())
	defer file.Close()
	sizes, err := b.Backup(ctx, file)
	if err != nil {
		return nil, err
	}
	if err := file.Sync(); err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	return sizes, os.Rename(file.Name(), name)
}

func newRestore() *cobra.Command {
	return &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill an empty store from a backup, and check it",
		Long: `Restore fills a store that is empty, and that no service is using, from a backup. Then it
reads every version and trace against its digest.

Runs that had not ended stay where they were, since they may have got further after the
backup: see "runs list".`,
		Example: "  skillwright restore store.zip",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			backup, err := bus.OpenBackup(args[0])
			if err != nil {
				return err
			}
			defer backup.Close()
			working(cmd, "restoring %s", count(len(backup.Streams), "stream"))
			if err := onBus(cmd, func(ctx context.Context, n node) error { return n.bus.Restore(ctx, backup) }); err != nil {
				return err
			}
			account := struct {
				Time   time.Time         `json:"time"`
				Skills []store.Inventory `json:"skills"`
			}{Time: backup.Time}
			working(cmd, "checking each version and trace")
			if err := onBus(cmd, func(ctx context.Context, n node) (err error) {
				account.Skills, err = n.store.Verify(ctx)
				for i := 0; i < len(account.Skills) && err == nil; i++ {
					err = build.Shelve(ctx, n.store, n.home, account.Skills[i].Skill)
				}
				return err
			}); err != nil {
				return err
			}
			return emit(cmd, account, func(p printer) {
				p.linef("restored %s from the backup of %s", count(len(account.Skills), "skill"), account.Time.Format(time.RFC3339))
				for _, s := range account.Skills {
					p.linef("  %s: %s, %s", s.Skill, count(s.Versions, "version"), count(s.Traces, "trace"))
				}
			})
		},
	}
}
