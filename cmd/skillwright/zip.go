package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/compress"
	"github.com/skillwright/skillwright/libs/entail"
	"github.com/skillwright/skillwright/libs/folder"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/patch"
	"github.com/skillwright/skillwright/libs/report"
	"github.com/skillwright/skillwright/libs/tokens"
	"github.com/skillwright/skillwright/libs/zipdir"
)

type zipOptions struct {
	out, model, report string
	traces             []string
	diff               bool
}

func newZip() *cobra.Command {
	var o zipOptions
	cmd := &cobra.Command{
		Use:   "zip SKILL [-o DIR]",
		Short: "Compress a skill, with proof that nothing is lost",
		Long: `Zip writes a copy of SKILL that costs fewer tokens to load and to ship, and works in any
client. It tidies the layout, shares what repeats, and moves what a written condition
governs into files that are read only then. An audit checks the copy before it is written.

Without -o it writes no copy, and only says what it would save.`,
		Example: "  skillwright zip skills/release -o dist/release --report release.html",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 && len(o.traces) == 0 {
				return fmt.Errorf("zip takes one skill; if %s holds traces, put --traces before it", args[1])
			}
			o.traces = append(o.traces, args[1:]...)
			return runZip(cmd, args[0], o)
		},
	}
	cmd.Flags().StringVarP(&o.out, "output", "o", "", "the `DIR` to write: new, empty or an earlier copy")
	cmd.Flags().StringArrayVar(&o.traces, "traces", nil, "weigh the files by how often the traces at `PATH` read them; may be repeated")
	cmd.Flags().StringVar(&o.model, "model", "", "also remove rules that the root says in other words, as judged by `PROVIDER/NAME`")
	cmd.Flags().StringVar(&o.report, "report", "", "also write the report, with the diff, to `FILE` as HTML")
	cmd.Flags().BoolVar(&o.diff, "diff", false, "also print the diff")
	return cmd
}

func runZip(cmd *cobra.Command, path string, o zipOptions) error {
	tokens.Preload()
	source, err := zipdir.Read(path)
	if err != nil {
		return err
	}
	if err := o.checkPlaces(source); err != nil {
		return err
	}
	options, err := o.compressor(cmd, source)
	if err != nil {
		return err
	}
	working(cmd, "compressing %s", count(len(source.Bundle.Files), "file"))
	// This goes first since it counts few tokens, and so need not wait for the vocabulary.
	near, err := compress.NearDuplicates(source.Bundle)
	if err != nil {
		return err
	}
	z, err := compress.Zip(cmd.Context(), source.Bundle, options)
	if errors.Is(err, context.Canceled) {
		return errInterrupted
	} else if err != nil {
		return err
	}
	account := zipAccount{Account: compress.AccountOf(&z.Manifest), Near: near, Output: o.out}
	if o.diff {
		account.Diff = patch.Diff(source.Bundle, compress.Output(source.Bundle, z))
	}
	if o.out != "" {
		if err := source.Publish(o.out, z); err != nil {
			return err
		}
	}
	if o.report != "" {
		var page bytes.Buffer
		if err := report.RenderCompression(&page, &report.Compression{Source: source.Bundle, Zip: z, Near: account.Near}); err != nil {
			return err
		}
		if err := writeReport(o.report, page.Bytes()); err != nil {
			return err
		}
	}
	return emit(cmd, account, account.print)
}

// checkPlaces returns why the copy or the report may not be written where the flags say, or nil.
func (o zipOptions) checkPlaces(source *zipdir.Source) error {
	if o.out != "" {
		if err := source.Admits(o.out); err != nil {
			return err
		}
	}
	if o.report == "" {
		return nil
	}
	if rel, err := filepath.Rel(folder.Resolve(o.out), folder.Resolve(o.report)); o.out != "" && err == nil && filepath.IsLocal(rel) {
		return fmt.Errorf("%s is within the copy, which would then fail its audit: choose a place outside %s", o.report, o.out)
	}
	return source.Spares(o.report)
}

// compressor returns what the flags tell the compressor.
func (o zipOptions) compressor(cmd *cobra.Command, source *zipdir.Source) (options compress.Options, err error) {
	options.Linked = source.Linked
	if o.model != "" {
		m, err := openCachedModel(o.model)
		if err != nil {
			return options, err
		}
		root, _ := source.Bundle.File(source.Bundle.Entry)
		options.Judge = entail.New(o.model, model.Redacting(m, string(root.Data)))
	}
	if len(o.traces) == 0 {
		return options, nil
	}
	draft, err := compile.NewDraft(&contracts.Source{Bundle: source.Bundle})
	if err != nil {
		return options, err
	}
	traces, err := gather(cmd, o.traces, draft.Concerns)
	if err != nil {
		return options, err
	}
	traces.printOthers(progress(cmd))
	options.Workload, err = compress.Tally(cmd.Context(), source.Bundle, contracts.Workload{}, traces.set.All())
	return options, err
}

func newUnzip() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "unzip DIR -o DIR",
		Short: "Give the source of a compressed skill back, byte for byte",
		Long: `Unzip writes the files that a compressed skill, or a build, was made from. It needs the copy
as it was written.`,
		Example: "  skillwright unzip dist/release -o release",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return errors.New("unzip needs -o DIR, the folder to write")
			}
			zipped, err := openZipped(args[0])
			if err != nil {
				return err
			}
			if err := zipped.Unzip(out); err != nil {
				return err
			}
			m := zipped.Manifest
			return emit(cmd, struct {
				Output string          `json:"output"`
				Before contracts.Costs `json:"before"`
				After  contracts.Costs `json:"after"`
			}{out, m.After, m.Before}, func(p printer) { p.linef("restored %s in %s", count(len(m.Files), "file"), out) })
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "the `DIR` to write: new or empty")
	return cmd
}
