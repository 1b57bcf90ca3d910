package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/libs/bus"
)

func newDead() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dead",
		Short: "List, retry and drop the messages that the services have given up",
		Long: `A message that is invalid, or that a service has failed on too often, becomes a dead letter
with a number and a reason. Mend the cause, and then retry it.`,
		Example: "  skillwright dead list\n  skillwright dead retry --all",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return errors.New("name a command: list, show, retry or drop") },
	}
	cmd.AddCommand(newDeadList(), newDeadShow(), newDeadRetry(), newDeadDrop())
	return cmd
}

// A letterAccount is a dead letter without its message.
type letterAccount struct {
	Number      uint64    `json:"number"`
	Time        time.Time `json:"time"`
	Service     string    `json:"service"`
	Subject     string    `json:"subject"`
	Correlation string    `json:"correlation"`
	Reason      string    `json:"reason"`
	// Retryable says that the message is whole and valid.
	Retryable bool `json:"retryable"`
}

func accountOfLetter(l *bus.Letter) letterAccount {
	return letterAccount{l.Number, l.Time, l.Service, l.Subject, l.Correlation, l.Reason, l.Obstacle() == nil}
}

func (a letterAccount) print(p printer) {
	note := ""
	if !a.Retryable {
		note = "  (cannot be retried)"
	}
	p.linef("%d  %s  %s  %s%s\n    %s", a.Number, a.Time.Local().Format(time.DateTime), a.Service, a.Subject, note, a.Reason)
}

// letters yields the dead letters that have some numbers or, given none, all.
func letters(ctx context.Context, dead *bus.DeadLetters, numbers []uint64) iter.Seq2[*bus.Letter, error] {
	if len(numbers) == 0 {
		return dead.All(ctx)
	}
	return func(yield func(*bus.Letter, error) bool) {
		for _, number := range numbers {
			if !yield(dead.Get(ctx, number)) {
				return
			}
		}
	}
}

// eachLetter calls visit once for each letter that args names or, without any, for all.
func eachLetter(cmd *cobra.Command, args []string, visit func(context.Context, *bus.DeadLetters, *bus.Letter) error) error {
	var numbers []uint64
	for _, arg := range args {
		number, err := strconv.ParseUint(arg, 10, 64)
		if err != nil || number == 0 {
			return fmt.Errorf("%q is not the number of a dead letter: `skillwright dead list` shows them", arg)
		}
		numbers = append(numbers, number)
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	// visited keeps a second connection from going over the work of the first.
	var visited uint64
	return onBus(cmd, func(ctx context.Context, n node) error {
		dead, err := n.bus.DeadLetters(ctx)
		left := slices.DeleteFunc(slices.Clone(numbers), func(n uint64) bool { return n <= visited })
		if err != nil || len(numbers) > 0 && len(left) == 0 {
			return err
		}
		for letter, err := range letters(ctx, dead, left) {
			if err == nil && letter.Number > visited {
				err = visit(ctx, dead, letter)
			}
			if err != nil {
				return err
			}
			visited = max(visited, letter.Number)
		}
		return nil
	})
}

func newDeadList() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the dead letters, the oldest first, each with its reason",
		Long: `List gives the number, time, service, subject and reason of each dead letter, and marks
those that cannot be retried.`,
		Example: "  skillwright dead list",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var account struct {
				Letters []letterAccount `json:"letters"`
			}
			if err := eachLetter(cmd, nil, func(_ context.Context, _ *bus.DeadLetters, l *bus.Letter) error {
				account.Letters = append(account.Letters, accountOfLetter(l))
				return nil
			}); err != nil {
				return err
			}
			return emit(cmd, account, func(p printer) {
				for _, l := range account.Letters {
					l.print(p)
				}
				p.linef("%s", count(len(account.Letters), "dead letter"))
			})
		},
	}
}

func newDeadShow() *cobra.Command {
	return &cobra.Command{
		Use:     "show NUMBER",
		Short:   "Show a dead letter with its message",
		Long:    `Show prints why a service gave a message up, and the message. "dead list" has the numbers.`,
		Example: "  skillwright dead show 7",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return eachLetter(cmd, args, func(_ context.Context, _ *bus.DeadLetters, l *bus.Letter) error {
				return emit(cmd, l, func(p printer) {
					accountOfLetter(l).print(p)
					p.linef("%s", l.Data)
				})
			})
		},
	}
}

// takeLetters gives cmd its arguments, and returns whether they are --all. None must not mean all by accident.
func takeLetters(cmd *cobra.Command) (all *bool) {
	all = cmd.Flags().Bool("all", false, "every dead letter")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *all == (len(args) > 0) {
			return fmt.Errorf("%s needs either the numbers of dead letters or --all", cmd.Name())
		}
		return nil
	}
	return all
}

func newDeadRetry() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retry NUMBER... | --all",
		Short: "Queue the messages of dead letters again",
		Long: `Retry puts each message back in its queue, and drops its letter. One that fails again
becomes a new letter. --all passes over the messages that are invalid.

Where no service is running, the next command that runs them takes the messages up.`,
		Example: "  skillwright dead retry 7 8\n  skillwright dead retry --all",
	}
	all := takeLetters(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var account struct {
			Retried []uint64 `json:"retried"`
			Passed  []uint64 `json:"passed"`
		}
		if err := eachLetter(cmd, args, func(ctx context.Context, dead *bus.DeadLetters, l *bus.Letter) error {
			if *all && !accountOfLetter(l).Retryable {
				account.Passed = append(account.Passed, l.Number)
				return nil
			}
			err := dead.Retry(ctx, l)
			if err == nil {
				account.Retried = append(account.Retried, l.Number)
			}
			return err
		}); err != nil {
			return err
		}
		return emit(cmd, account, func(p printer) {
			p.linef("queued %s again", count(len(account.Retried), "message"))
			if len(account.Passed) > 0 {
				p.linef("%s cannot be retried", count(len(account.Passed), "dead letter"))
			}
		})
	}
	return cmd
}

func newDeadDrop() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "drop NUMBER... | --all",
		Short:   "Remove dead letters for good",
		Long:    `Drop removes letters, and their messages are never handled.`,
		Example: "  skillwright dead drop 7",
	}
	takeLetters(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var account struct {
			Dropped []uint64 `json:"dropped"`
		}
		if err := eachLetter(cmd, args, func(ctx context.Context, dead *bus.DeadLetters, l *bus.Letter) error {
			err := dead.Drop(ctx, l)
			if err == nil {
				account.Dropped = append(account.Dropped, l.Number)
			}
			return err
		}); err != nil {
			return err
		}
		return emit(cmd, account, func(p printer) { p.linef("dropped %s", count(len(account.Dropped), "dead letter")) })
	}
	return cmd
}
