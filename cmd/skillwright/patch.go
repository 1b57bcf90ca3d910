package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/client"
	"github.com/skillwright/skillwright/libs/patch"
	"github.com/skillwright/skillwright/libs/skill"
)

func newPatch() *cobra.Command {
	var watch bool
	cmd := &cobra.Command{
		Use:   "patch NAME DIFF | patch NAME --watch",
		Short: "Change a stored skill's text, and keep it compressed",
		Long: `Patch applies DIFF, a unified diff of the author's files or - for stdin, to the stored text of a
skill. It compresses again only what the change bears on, and publishes a version if that
passes the gate. The author's own files are never written. It exits 1 if the gate refuses.

With --watch it follows the author's folder, and takes each change there for a patch.`,
		Example: "  git diff skills/release | skillwright patch release -",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if watch != (len(args) == 1) {
				return errors.New("patch needs either a diff or --watch")
			}
			if watch {
				return watchSkill(cmd, args[0])
			}
			diff, err := readDiff(cmd, args[1])
			if err != nil {
				return err
			}
			return sendPatch(cmd, args[0], &client.Change{Diff: diff})
		},
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "follow the folder that the skill was built from, until interrupted")
	return cmd
}

func readDiff(cmd *cobra.Command, name string) (string, error) {
	in := cmd.InOrStdin()
	if name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return "", err
		}
		defer f.Close()
		in = f
	}
	// PowerShell saves what git prints as UTF-16.
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), patch.MaxSize+1))
	if err != nil {
		return "", err
	}
	return string(data), patch.Check(string(data))
}

type patchAccount struct {
	*client.Result
	*contracts.ZipPatch
	Before contracts.Costs `json:"before"`
	After  contracts.Costs `json:"after"`
}

func sendPatch(cmd *cobra.Command, ref string, change *client.Change) error {
	working(cmd, "compressing and compiling the new text")
	defer rest(cmd) // A watch goes on after an error.
	var a patchAccount
	request := &client.Request{Traces: new(archive.Set)}
	if err := onNode(cmd, func(ctx context.Context, n node) (err error) {
		if request.Skill, err = findStored(ctx, n.store, ref); err != nil {
			return err
		}
		if a.Result, err = request.Patch(ctx, n.bus, n.store, change); err != nil {
			return err
		}
		if err := build.Shelve(ctx, n.store, n.home, a.Skill); err != nil {
			return err
		}
		z, err := client.CurrentZip(ctx, n.store, a.Skill)
		if z != nil {
			a.Before, a.After = z.Manifest.Before, z.Manifest.After
		}
		if z != nil && a.Status == client.Published {
			a.ZipPatch = z.Patch
		}
		return err
	}); err != nil {
		return err
	}
	if err := emit(cmd, a, a.print); err != nil || a.Status != client.Rejected {
		return err
	}
	return errFindings
}

func (a patchAccount) print(p printer) {
	switch a.Status {
	case client.Rejected:
		p.linef("the patch was refused, and version %s stays: %s", a.Version.Short(), a.Reason)
		return
	case client.Unchanged:
		p.linef("nothing has changed; version %s stays", a.Version.Short())
		return
	}
	p.linef("published version %s", a.Version.Short())
	if a.ZipPatch == nil {
		return
	}
	var classes []string
	for _, class := range slices.Sorted(maps.Keys(a.Classes)) {
		classes = append(classes, fmt.Sprintf("%s %s", class, count(a.Classes[class], "block")))
	}
	p.linef("%s", strings.Join(append(classes, "compressed "+count(len(a.Redone), "file")+" again"), ", "))
	if a.Repack != "" {
		p.linef("repacked: %s", a.Repack)
	}
	printCosts(p, a.Before, a.After)
}

// watchSkill sends the author's files as a patch, at once and whenever they have changed. It holds the store only while it does.
func watchSkill(cmd *cobra.Command, ref string) error {
	var stored contracts.Skill
	if err := onBus(cmd, func(ctx context.Context, n node) (err error) {
		stored, err = findStored(ctx, n.store, ref)
		return err
	}); err != nil {
		return err
	}
	if _, err := skill.Load(stored.Origin); err != nil {
		return err
	}
	progress(cmd).linef("watching %s", filepath.Dir(stored.Origin))
	for bundle, err := range skill.Watch(cmd.Context(), stored.Origin) {
		if err == nil {
			err = sendPatch(cmd, string(stored.Key()), &client.Change{Bundle: bundle})
		}
		// The author's next edit may mend it.
		if err != nil && !errors.Is(err, errFindings) && cmd.Context().Err() == nil {
			progress(cmd).linef("%v", err)
		}
	}
	return nil
}
