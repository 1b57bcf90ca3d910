package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
)

func newServe() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve SERVICE",
		Short: "Run one service until it is stopped",
		Long: `Serve runs one service on the NATS server that SKILLWRIGHT_NATS_URL names, and waits for
that whenever it is away. Replicas of a service share its work out. Without that variable
it uses the embedded server.

On SIGTERM it takes no more work, gives what it has some time to end, and hands the rest
back. A second signal ends it at once.`,
		Example: "  skillwright serve compiler --monitor :9464",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var names []string
			for _, c := range cmd.Commands() {
				names = append(names, c.Name())
			}
			return errors.New("name a service: " + strings.Join(names, ", "))
		},
	}
	cmd.AddCommand(newServeExecutor(), newServeGateway())
	for _, s := range gateServices {
		sub := &cobra.Command{
			Use:     s.name,
			Short:   s.job,
			Long:    s.job + ", until stopped.\nIt works on the NATS server of SKILLWRIGHT_NATS_URL, and shares the work with its replicas.",
			Example: "  SKILLWRIGHT_NATS_URL=nats://localhost:4222 skillwright serve " + s.name + " --monitor :9464",
		}
		cmd.AddCommand(asStation(sub, "the "+s.name, []service{s}, nil))
	}
	return cmd
}
