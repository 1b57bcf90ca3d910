package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/httpserver"
	"github.com/skillwright/skillwright/services/gateway"
)

const defaultListen = "127.0.0.1:7480"

func newServeGateway() *cobra.Command {
	var f gatewayFlags
	cmd := &cobra.Command{
		Use:   "gateway",
		Short: "Serve the HTTP API and the dashboard",
		Long: `The gateway's clients need SKILLWRIGHT_TOKEN or, without that, the token that it generates
and keeps in its home. A run that they start gets the model, pool, folder, tools and limits that
these flags give, and they can give it no more.`,
		Example: "  skillwright serve gateway --listen 127.0.0.1:7480 --model openai/qwen3",
	}
	f.register(cmd)
	cmd.Flags().StringVar(&f.model, "model", "", "the model of its runs, as `PROVIDER/NAME`")
	cmd.Flags().StringVar(&f.pool, "pool", "", "send its runs to this `POOL`, and not to their model's")
	return asStation(cmd, "the gateway", nil, f.equip)
}

// gatewayFlags say where a process answers HTTP, and what the runs that are started there may do.
type gatewayFlags struct {
	listen string
	hosts  []string
	equipFlags
	workdir, pool string
}

func (f *gatewayFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "", "answer HTTP on this `ADDR` (SKILLWRIGHT_LISTEN, or else "+defaultListen+")")
	flags.StringSliceVar(&f.hosts, "allow-host", nil, "answer to this `HOST`, besides localhost and IP addresses (repeatable; SKILLWRIGHT_ALLOW_HOSTS)")
	flags.StringVar(&f.workdir, "workdir", "", "the `DIR` in which the tools of its runs work; without it they have no local tools")
	f.registerRights(cmd)
}

// grant returns what a run has that is started over HTTP.
func (f *gatewayFlags) grant() (*contracts.RunSpec, error) {
	spec, err := f.equipment()
	if err != nil {
		return nil, err
	}
	if spec.Pool = cmp.Or(contracts.Pool(f.pool), contracts.PoolOf(f.model)); f.workdir != "" {
		spec.Workdir, err = filepath.Abs(f.workdir)
	}
	return spec, err
}

// equip opens the port, and gives a station the duty of answering there.
func (f *gatewayFlags) equip(s *station) error {
	grant, err := f.grant()
	if err != nil {
		return err
	}
	dir, err := home()
	if err != nil {
		return err
	}
	token, generated, err := gateway.Token(dir, os.Getenv)
	if err != nil {
		return fmt.Errorf("keeping a generated token: %w; set SKILLWRIGHT_TOKEN", err)
	}
	listen := cmp.Or(f.listen, os.Getenv("SKILLWRIGHT_LISTEN"), defaultListen)
	hosts := slices.Concat(f.hosts, strings.Split(os.Getenv("SKILLWRIGHT_ALLOW_HOSTS"), ","), []string{listen})

	api := httpserver.Slot{Empty: gateway.Unready}
	mux := s.monitor.Probes()
	mux.Handle("/", s.monitor.Count(&api))
	port, err := httpserver.Listen(listen, mux, s.config.Log)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	s.ports = append(s.ports, port)
	if s.notify("listening on http://%s", port.Addr); generated {
		s.notify("the token is kept in %s", filepath.Join(dir, gateway.TokenFile))
		if watched() { // A log must not hold it.
			s.notify("the dashboard is at http://%s/#token=%s", port.Addr, token)
		}
	}
	s.duties = append(s.duties, func(ctx context.Context, n node, ready func()) error {
		handler, err := gateway.Handler(ctx, gateway.Config{Bus: n.bus, Store: n.store, Token: token, Hosts: hosts, Grant: *grant, Metrics: s.monitor.Metrics()})
		if err != nil {
			return err
		}
		drain := api.Fill(handler)
		ready()
		<-ctx.Done()
		drain(s.config.Drain)
		return ctx.Err()
	})
	return nil
}
