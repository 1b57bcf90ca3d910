package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/settings"
)

func newHookInstall() *cobra.Command {
	var (
		target  hookTarget
		builds  []string
		enforce bool
	)
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Add the hook to the settings of your agents",
		Long: `Install adds the hook to the settings of each client that you use, and shows the change.
Everything else in those files stays as it is. Run it again to change the flags.

The hook follows each skill that has been built with "skillwright build".`,
		Example: `  skillwright hook install --enforce
  skillwright hook install --client codex --project --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			hook, err := hookToInstall(builds, enforce)
			if err != nil {
				return err
			}
			files, others, err := target.files()
			if err != nil {
				return err
			}
			if len(files) == 0 {
				return errors.New("found no settings folder of Claude Code, Codex, Gemini CLI or Cursor: name one with --client")
			}
			result, err := target.edit(files, func(f settings.File) (settings.Change, error) { return f.Install(hook) })
			if err != nil {
				return err
			}
			if !target.dryRun {
				result.Notes = target.afterInstall(result.Files, others, hook)
			}
			return emit(cmd, result, func(p printer) { result.print(p, "already has the hook") })
		},
	}
	target.addFlags(cmd)
	cmd.Flags().BoolVar(&enforce, "enforce", false, "refuse a call that breaks a stated rule, and a stop with steps still open")
	cmd.Flags().StringArrayVar(&builds, "build", nil, "apply this `BUILD` from the first event of every session (repeatable)")
	return cmd
}

func newHookUninstall() *cobra.Command {
	var target hookTarget
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the hook from the settings of your agents",
		Long: `Uninstall removes the hook from the settings of each client, and shows the change.
Your other settings and hooks, your builds and the recorded traces stay.`,
		Example: "  skillwright hook uninstall\n  skillwright hook uninstall --client codex --project",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			binary, err := settings.Binary()
			if err != nil {
				return err
			}
			files, others, err := target.files()
			if err != nil {
				return err
			}
			result, err := target.edit(files, func(f settings.File) (settings.Change, error) { return f.Uninstall(binary) })
			if err != nil {
				return err
			}
			if len(files) == 0 {
				result.Notes = append(result.Notes, "found no settings folder of any client")
			}
			result.Notes = append(result.Notes, target.alsoIn(others, binary)...)
			return emit(cmd, result, func(p printer) { result.print(p, "does not have the hook") })
		},
	}
	target.addFlags(cmd)
	return cmd
}

// hookToInstall describes a hook that does not depend on this folder or on this shell's variables.
func hookToInstall(builds []string, enforce bool) (settings.Hook, error) {
	binary, err := settings.Binary()
	if err != nil {
		return settings.Hook{}, err
	}
	state, err := home()
	if err != nil {
		return settings.Hook{}, err
	}
	hook := settings.Hook{Binary: binary, Enforce: enforce}
	if os.Getenv("SKILLWRIGHT_HOME") != "" || os.Getenv("XDG_DATA_HOME") != "" {
		hook.Home = state
	}
	for _, ref := range builds {
		opened, err := build.Open(state, ref)
		if err != nil {
			return settings.Hook{}, err
		}
		// The name of a stored skill stays a name, so that the hook follows its later versions.
		if path, err := filepath.Abs(ref); err == nil {
			if same, err := build.Open(state, path); err == nil && same.Machine.Name == opened.Machine.Name {
				ref = path
			}
		}
		hook.Builds = append(hook.Builds, ref)
	}
	return hook, nil
}

// afterInstall returns what the user has to do or know next.
func (t hookTarget) afterInstall(edits []hookEdit, others []settings.File, hook settings.Hook) []string {
	var notes []string
	for _, e := range edits {
		if e.Action != settings.Keep {
			notes = append(notes, fmt.Sprintf("%s: %s", e.client.Title, e.client.Activation))
		}
	}
	notes = append(notes, t.alsoIn(others, hook.Binary)...)
	if t.project {
		notes = append(notes, "the command holds paths of this machine, so keep it out of what you commit")
	}
	if len(hook.Builds) == 0 {
		notes = append(notes, "a skill is followed once it is built: `skillwright build SKILL -o DIR`")
	}
	if !hook.Enforce {
		notes = append(notes, "the hook only advises: install it with --enforce to have it refuse")
	}
	return notes
}
