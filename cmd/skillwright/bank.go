package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bank"
)

func newBank() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bank",
		Short: "Look at the programs, operations and skeletons that skills share",
		Long: `Each version that is published brings its operations, its programs and its machine,
the skeleton, into the bank. A build asks the bank before it makes a program.`,
		Example: "  skillwright bank list\n  skillwright bank show report_py.total",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("name a command: list, search, show, retire, restore, freeze or thaw")
		},
	}
	cmd.AddCommand(
		newBankList(), newBankSearch(), newBankShow(),
		newBankDecision("retire", "Keep a program or a skeleton from being offered", true),
		newBankDecision("restore", "Offer a program or a skeleton, whatever its runs show", false),
		newBankSwitch("freeze", "Keep the bank as it is, and skills from learning, for an evaluation", (*bank.Bank).Freeze),
		newBankSwitch("thaw", "Let the bank change again, and take in what happened while it was frozen", (*bank.Bank).Thaw),
	)
	return cmd
}

// onIndex reports what a function makes of the bank, once that has counted every archived run.
func onIndex[A interface{ print(printer) }](cmd *cobra.Command, look func(context.Context, *bank.Bank, *bank.Index) (A, error)) error {
	var account A
	if err := onBus(cmd, func(ctx context.Context, n node) error {
		if err := n.bank.UpdateAll(ctx); err != nil {
			return err
		}
		index, err := n.bank.Index(ctx)
		if err == nil {
			account, err = look(ctx, n.bank, index)
		}
		return err
	}); err != nil {
		return err
	}
	return emit(cmd, account, account.print)
}

// A kindFlag is the kind of asset that a command is limited to, if it is.
type kindFlag struct{ kind contracts.AssetKind }

func addKindFlag(cmd *cobra.Command) *kindFlag {
	f := new(kindFlag)
	cmd.Flags().Var(f, "kind", "only assets of this kind: program, operation or skeleton")
	return f
}

func (f *kindFlag) String() string { return string(f.kind) }
func (*kindFlag) Type() string     { return "KIND" }

func (f *kindFlag) Set(value string) error {
	if f.kind = contracts.AssetKind(strings.TrimSuffix(strings.ToLower(value), "s")); kindOrder(f.kind) < 0 {
		return errors.New("write program, operation or skeleton")
	}
	return nil
}

func kindOrder(kind contracts.AssetKind) int {
	return slices.Index([]contracts.AssetKind{contracts.AssetProgram, contracts.AssetOperation, contracts.AssetSkeleton}, kind)
}

func newBankList() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the bank's assets",
		Long:    `List gives each program, operation and skeleton with its status, its uses and the skills that have it.`,
		Example: "  skillwright bank list --kind program",
		Args:    cobra.NoArgs,
	}
	only := addKindFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return onIndex(cmd, func(_ context.Context, _ *bank.Bank, x *bank.Index) (assetsAccount, error) {
			a := assetsAccount{Frozen: x.Frozen}
			for e := range x.All() {
				if only.kind == "" || e.Kind == only.kind {
					a.Assets = append(a.Assets, newAssetAccount(e))
				}
			}
			slices.SortStableFunc(a.Assets, func(a, b assetAccount) int {
				return cmp.Or(kindOrder(a.Kind)-kindOrder(b.Kind), strings.Compare(a.Name, b.Name), a.Version-b.Version)
			})
			return a, nil
		})
	}
	return cmd
}

func newBankSearch() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "search WORD...",
		Short:   "Find assets by the words of their names and guidance",
		Long:    `Search lists the assets that share a word with the query, the best first, each after its score.`,
		Example: "  skillwright bank search --kind program total of a column",
		Args:    cobra.MinimumNArgs(1),
	}
	only, limit := addKindFlag(cmd), cmd.Flags().Int("limit", bank.Top, "the most assets to show")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if *limit < 1 {
			return errors.New("--limit must be at least 1")
		}
		return onIndex(cmd, func(_ context.Context, _ *bank.Bank, x *bank.Index) (assetsAccount, error) {
			a := assetsAccount{Frozen: x.Frozen}
			for _, hit := range x.Search(strings.Join(words, " "), only.kind, *limit) {
				found := newAssetAccount(hit.Entry)
				found.Dice, found.Score = hit.Dice, hit.Score
				a.Assets = append(a.Assets, found)
			}
			return a, nil
		})
	}
	return cmd
}

const assetHelp = "ASSET is a name, or the first digits of an id."

func newBankShow() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show ASSET",
		Short:   "Show an asset's contract and uses, and a program's source and versions",
		Long:    "Show prints all that the bank knows of one asset.\n" + assetHelp,
		Example: "  skillwright bank show report_py.total",
		Args:    cobra.ExactArgs(1),
	}
	only := addKindFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return onIndex(cmd, func(ctx context.Context, b *bank.Bank, x *bank.Index) (*assetDetail, error) {
			e, err := x.Find(args[0], only.kind)
			if err != nil {
				return nil, err
			}
			return newAssetDetail(ctx, b, x, e)
		})
	}
	return cmd
}

func newBankDecision(verb, short string, retired bool) *cobra.Command {
	return &cobra.Command{
		Use:     verb + " ASSET",
		Short:   short,
		Long:    short + ". A skill that reuses it is affected when it is next built.\n" + assetHelp,
		Example: "  skillwright bank " + verb + " report_py.total",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return onIndex(cmd, func(ctx context.Context, b *bank.Bank, x *bank.Index) (a assetsAccount, _ error) {
				e, err := x.Find(args[0], "")
				switch {
				case err != nil:
					return a, err
				case e.Kind == contracts.AssetOperation:
					return a, fmt.Errorf("%s is an operation, which has the status of its runs: name one of its programs", args[0])
				case x.Frozen:
					return a, errors.New("the bank is frozen: `skillwright bank thaw` lets it change")
				}
				if err := b.SetRetired(ctx, e.ID, retired); err != nil {
					return a, err
				}
				if x, err = b.Index(ctx); err != nil {
					return a, err
				}
				e, _ = x.Get(e.ID)
				return assetsAccount{Assets: []assetAccount{newAssetAccount(e)}}, nil
			})
		},
	}
}

func newBankSwitch(verb, short string, turn func(*bank.Bank, context.Context) error) *cobra.Command {
	return &cobra.Command{
		Use:   verb,
		Short: short,
		Long: short + `.
While it is frozen, builds still reuse what is there, and traces are still archived.`,
		Example: "  skillwright bank " + verb,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := onBus(cmd, func(ctx context.Context, n node) error { return turn(n.bank, ctx) }); err != nil {
				return err
			}
			account := frozenAccount{verb == "freeze"}
			return emit(cmd, account, account.print)
		},
	}
}
