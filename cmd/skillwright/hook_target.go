package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/libs/settings"
)

// A hookTarget holds the flags that say which settings to edit.
type hookTarget struct {
	clients         []string
	project, dryRun bool
}

func (t *hookTarget) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&t.clients, "client", nil, "the `CLIENT`: claude-code, codex, gemini or cursor (repeatable; default: each one whose folder exists)")
	cmd.Flags().BoolVar(&t.project, "project", false, "edit the settings of the project in this folder, not the user's")
	cmd.Flags().BoolVar(&t.dryRun, "dry-run", false, "show the change, but do not make it")
}

// files returns the settings of the clients that were named, or else of those in use.
// Others are the settings that these clients read as well: the project's, or the user's.
func (t hookTarget) files() (files, others []settings.File, err error) {
	for _, name := range t.clients {
		if _, err := settings.Lookup(name); err != nil {
			return nil, nil, err
		}
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return nil, nil, err
	}
	cwd, err := os.Getwd()
	if err != nil {
		return nil, nil, err
	}
	for _, client := range settings.Clients() {
		file, other := client.UserFile(user, os.Getenv), client.ProjectFile(cwd)
		used := file.HasFolder() || t.project && other.HasFolder()
		if t.project {
			file, other = other, file
		}
		if slices.Contains(t.clients, client.Name) || len(t.clients) == 0 && used {
			files = append(files, file)
			if other.Path != file.Path {
				others = append(others, other)
			}
		}
	}
	return files, others, nil
}

// alsoIn returns a note for each of the other files that has the hook.
func (t hookTarget) alsoIn(others []settings.File, binary string) []string {
	scope := " --project"
	if t.project {
		scope = ""
	}
	var notes []string
	for _, f := range others {
		if f.Installed(binary) {
			notes = append(notes, fmt.Sprintf("%s also runs the hook: `skillwright hook uninstall --client %s%s` removes it there", f.Path, f.Client.Name, scope))
		}
	}
	return notes
}

// edit works out every change before it makes any, so that one bad file leaves all as they were.
func (t hookTarget) edit(files []settings.File, plan func(settings.File) (settings.Change, error)) (hookEdits, error) {
	changes := make([]settings.Change, len(files))
	for i, f := range files {
		var err error
		if changes[i], err = plan(f); err != nil {
			return hookEdits{}, fmt.Errorf("%w\nnothing was changed", err)
		}
	}
	result := hookEdits{DryRun: t.dryRun}
	for _, c := range changes {
		if !t.dryRun {
			if err := c.Apply(); err != nil {
				return hookEdits{}, err
			}
		}
		result.Files = append(result.Files, hookEdit{c.Client.Name, c.Path, c.Action, c.Diff(), c.Client})
	}
	return result, nil
}

// hookEdits is the result of install and of uninstall.
type hookEdits struct {
	Files  []hookEdit `json:"files"`
	DryRun bool       `json:"dry_run"`
	Notes  []string   `json:"notes"`
}

type hookEdit struct {
	Client string          `json:"client"`
	Path   string          `json:"path"`
	Action settings.Action `json:"action"`
	Diff   string          `json:"diff"`
	client settings.Client
}

// print shows the edits. Unchanged says why a file needed none.
func (r hookEdits) print(p printer, unchanged string) {
	for _, e := range r.Files {
		if e.Diff != "" {
			p.linef("%s\n", strings.TrimSuffix(e.Diff, "\n"))
		}
	}
	for _, e := range r.Files {
		switch {
		case e.Action == settings.Keep:
			p.linef("%s: %s %s", e.client.Title, e.Path, unchanged)
		case r.DryRun:
			p.linef("%s: would %s %s", e.client.Title, e.Action, e.Path)
		default:
			p.linef("%s: %sd %s", e.client.Title, e.Action, e.Path)
		}
	}
	for _, note := range r.Notes {
		p.linef("  - %s", note)
	}
}
