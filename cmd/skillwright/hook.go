package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/hook"
)

func newHook() *cobra.Command {
	var h hook.Hook
	var client string
	cmd := &cobra.Command{
		Use:   "hook --client claude-code|codex|gemini|cursor [--build BUILD]... [--enforce]",
		Short: "Make an agent follow its skills; answers one event on stdin",
		Long: `Hook is run by an agent's client for each event. It notices that a skill which has been
built has started, follows it, and records a trace. It advises the agent when a call
breaks a rule. With --enforce it refuses a call that breaks a stated rule, and a stop with
steps still open. "hook install" sets it up.

It always exits with 0. A fault of its own lets the action through, with a notice.`,
		Example: "  skillwright hook install --enforce\n  skillwright hook --client claude-code --enforce < event.json",
		// Clients take exit code 2 for a refusal, so nothing here may end as other commands' errors do.
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			defer func() {
				if p := recover(); p != nil {
					letThrough(cmd, fmt.Errorf("it crashed: %v", p))
				}
			}()
			if len(args) > 0 {
				letThrough(cmd, fmt.Errorf("it takes no argument %q, and its commands are install and uninstall", args[0]))
			} else if err := runHook(cmd, &h, client); err != nil {
				letThrough(cmd, err)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&client, "client", "", "the `CLIENT` that sends the event")
	cmd.Flags().StringArrayVar(&h.Builds, "build", nil, "follow this `BUILD` from the first event; may be repeated")
	cmd.Flags().BoolVar(&h.Enforce, "enforce", false, "refuse what breaks a stated rule, rather than only advise")
	cmd.Flags().StringVar(&h.Home, "home", "", "the `DIR` to use in place of SKILLWRIGHT_HOME")
	cmd.AddCommand(newHookInstall(), newHookUninstall())
	return cmd
}

// isHookCall reports whether a command line, however malformed, is one that a client would run as its hook.
func isHookCall(args []string) bool {
	i := slices.Index(args, "hook")
	return i >= 0 && (i == 0 || strings.HasPrefix(args[0], "-")) && !slices.Contains(args, "install") && !slices.Contains(args, "uninstall")
}

// runHook returns the faults that keep the hook from answering at all.
func runHook(cmd *cobra.Command, h *hook.Hook, client string) (err error) {
	if h.Client, err = hook.ClientNamed(client); err != nil {
		return err
	}
	if h.Home == "" {
		if h.Home, err = home(); err != nil {
			return err
		}
	}
	h.UserHome, _ = os.UserHomeDir() // Without one, only the project's skills are found.
	out, fault := h.Handle(cmd.InOrStdin())
	if fault != nil {
		progress(cmd).linef("%s", hook.Notice(fault))
	}
	_, err = cmd.OutOrStdout().Write(out)
	return err
}

// letThrough reports a fault in the one form that every client either shows or ignores.
func letThrough(cmd *cobra.Command, fault error) {
	progress(cmd).linef("%s", hook.Notice(fault))
	if out, err := contracts.Marshal(map[string]string{"systemMessage": hook.Notice(fault)}); err == nil {
		_, _ = cmd.OutOrStdout().Write(append(out, '\n')) // There is nobody left to tell.
	}
}
