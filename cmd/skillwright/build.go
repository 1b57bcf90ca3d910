package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/client"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/compress"
	"github.com/skillwright/skillwright/libs/learn"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/skill"
)

type buildOptions struct {
	skill, tools, out, model string
	traces                   []string
	budget                   int64
}

func newBuild() *cobra.Command {
	var o buildOptions
	cmd := &cobra.Command{
		Use:   "build SKILL [--traces PATH...] [--tools FILE] [--model M] -o DIR",
		Short: "Compile a skill and its traces into a checked machine",
		Long: `Build compiles SKILL, a skill's folder or any Markdown file, and writes the machine,
a report and a compressed copy of the skill to DIR. What it writes depends only on the arguments.

It also adds the traces to the skill's archive, and stores a version that is
compiled from the whole archive. "traces publish" teaches that version more.

With --model, a model drafts the steps, rules, prompts and programs that the compiler
has missed. Each is kept only if the machine passes its checks and does no worse on the
archive. The answers are cached, so the same build asks nothing twice.`,
		Example: "  skillwright build .claude/skills/release --traces runs/*.jsonl -o build/release",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			// A shell expands --traces *.jsonl to one flag and more arguments.
			if len(args) > 1 && len(o.traces) == 0 {
				return fmt.Errorf("build takes one skill; if %s holds traces, put --traces before it", args[1])
			}
			if o.out == "" {
				return errors.New("build needs -o DIR, the folder to write")
			}
			if cmd.Flags().Changed("budget") && (o.model == "" || o.budget <= 0) {
				return errors.New("--budget is a positive number of tokens, and goes with --model")
			}
			o.skill, o.traces = args[0], append(o.traces, args[1:]...)
			return runBuild(cmd, o)
		},
	}
	cmd.Flags().StringArrayVar(&o.traces, "traces", nil, "learn from the traces at `PATH`, a file or folder; may be repeated")
	cmd.Flags().StringVar(&o.tools, "tools", "", "the `FILE` that declares the skill's tools")
	cmd.Flags().StringVar(&o.model, "model", "", "let `PROVIDER/NAME` draft what the compiler has missed")
	cmd.Flags().Int64Var(&o.budget, "budget", defaultBudget, "the most `TOKENS` that the model may use, input and output together")
	cmd.Flags().StringVarP(&o.out, "output", "o", "", "the `DIR` to write: new, empty or an earlier build")
	return cmd
}

func runBuild(cmd *cobra.Command, o buildOptions) error {
	s, err := skill.Load(o.skill)
	if err != nil {
		return err
	}
	if err := build.Admits(o.out, filepath.Join(s.Dir, s.Entry)); err != nil {
		return err
	}
	source, err := readSource(s, o.tools)
	if err != nil {
		return err
	}
	draft, err := compile.NewDraft(source)
	if err != nil {
		return err
	}
	traces, err := gather(cmd, o.traces, draft.Concerns)
	if err != nil {
		return err
	}

	request := &client.Request{Skill: build.Identify(s), Traces: &traces.set}
	var assisted *assistAccount
	if o.model != "" {
		if assisted, err = consult(cmd, o, request, source); err != nil {
			return err
		}
		source = assisted.Source
		if draft, err = compile.NewDraft(source); err != nil {
			return err
		}
	}
	working(cmd, "compiling %s, and checking it against %s", request.Skill.Name, count(traces.read, "trace"))
	var stored *client.Result
	var contents *build.Contents
	if err := onNode(cmd, func(ctx context.Context, n node) (err error) {
		if stored, err = request.Build(ctx, n.bus, n.store, source); err != nil {
			return err
		}
		if _, err := flushSpool(ctx, cmd, n, sessionIdle, stored.Skill); err != nil {
			return err
		}
		if contents, err = client.Reuse(ctx, n.store, stored, source, &traces.set); err != nil {
			return err
		}
		if contents == nil {
			past, err := learn.Past(ctx, n.store, stored.Skill, source)
			if err != nil {
				return err
			}
			if contents, err = client.Compile(ctx, draft.WithBank(n.bank.Offers(ctx, request.Skill)).WithPast(past), source, &traces.set); err != nil {
				return err
			}
		}
		if err := build.Shelve(ctx, n.store, n.home, stored.Skill); err != nil {
			return err
		}
		if contents.Workload, err = compress.Tally(ctx, source.Bundle, contracts.Workload{}, traces.set.All()); err != nil {
			return err
		}
		if c := stored.Candidate; stored.Status == client.Published && c != nil && c.Version.Parent == "" && len(contents.Workload.Reads) == 0 {
			contents.Zip = build.FirstZip(n.home, stored.Skill, source.Bundle)
		}
		return nil
	}); err != nil {
		return err
	}
	working(cmd, "compressing the skill, and writing the build")
	if err := build.Write(o.out, *contents); err != nil {
		return err
	}
	account := newBuildAccount(o.out, contents, traces, stored)
	account.Model = assisted
	return emit(cmd, account, func(p printer) {
		traces.printOthers(p)
		account.print(p)
	})
}

func readSource(s *skill.Skill, tools string) (_ *contracts.Source, err error) {
	source := &contracts.Source{Format: contracts.SourceFormat, Compiler: compile.Version}
	if source.Bundle, err = s.Pack(); err != nil {
		return nil, err
	}
	if tools != "" {
		source.Tools, err = operation.ReadTools(tools)
	}
	return source, err
}
