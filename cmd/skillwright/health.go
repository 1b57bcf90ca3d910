package main

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

func newHealth() *cobra.Command {
	return &cobra.Command{
		Use:   "health [ADDR]",
		Short: "Ask a running service whether it is ready",
		Long: `Health asks /readyz at ADDR, or else at SKILLWRIGHT_MONITOR, and exits with 1 unless the
service is ready. It is the health check of an image that has no other program.`,
		Example: "  skillwright health 127.0.0.1:7480",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			address := cmp.Or(append(args, os.Getenv("SKILLWRIGHT_MONITOR"))...)
			if address == "" {
				return errors.New("health needs the address that the service was given with --monitor or --listen")
			}
			request, err := http.NewRequestWithContext(cmd.Context(), http.MethodGet, "http://"+strings.TrimSuffix(strings.TrimPrefix(address, "http://"), "/")+"/readyz", nil)
			if err != nil {
				return err
			}
			var result struct {
				Ready  bool   `json:"ready"`
				Answer string `json:"answer"`
			}
			// A transport of its own takes no proxy from the environment.
			client := http.Client{Transport: new(http.Transport), Timeout: 3 * time.Second}
			if response, err := client.Do(request); err != nil {
				result.Answer = err.Error()
			} else {
				defer response.Body.Close()
				result.Ready, result.Answer = response.StatusCode == http.StatusOK, response.Status
			}
			if !result.Ready {
				return cmp.Or(emit(cmd, result, func(p printer) { p.linef("not ready: %s", result.Answer) }), errFindings)
			}
			return emit(cmd, result, func(p printer) { p.linef("ready") })
		},
	}
}
