package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http/pprof"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/rs/zerolog"
	"github.com/sourcegraph/conc/pool"
	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/httpserver"
	"github.com/skillwright/skillwright/libs/monitor"
)

// A station is a process that serves until it is told to stop.
type station struct {
	cmd     *cobra.Command
	config  bus.Config
	monitor *monitor.Monitor
	duties  []duty
	ports   []*httpserver.Server
}

// A duty is what a station does on each of its connections, besides handling messages.
// It calls ready once it is at work, and returns when ctx has ended and it has drained.
type duty func(ctx context.Context, n node, ready func()) error

// asStation makes cmd run some services, and the duties that equip, if it is set, gives it. name is how its log speaks of it.
func asStation(cmd *cobra.Command, name string, services []service, equip func(*station) error) *cobra.Command {
	address := cmd.Flags().String("monitor", "", "serve /healthz, /readyz, /metrics and a heap profile on this `ADDR`, with no token (SKILLWRIGHT_MONITOR)")
	drain := cmd.Flags().Duration("drain", 20*time.Second, "how long work in hand may go on after SIGTERM")
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if *drain < 0 {
			return errors.New("--drain must not be negative")
		}
		s := &station{cmd: cmd, monitor: monitor.New()}
		defer s.close()
		if s.config, err = busConfig(logWriter(cmd), zerolog.InfoLevel); err != nil {
			return err
		}
		s.config.Standing, s.config.Drain, s.config.Observe = true, *drain, s.monitor.Settled
		if err := s.openMonitor(cmp.Or(*address, os.Getenv("SKILLWRIGHT_MONITOR"))); err != nil {
			return err
		}
		if equip != nil {
			if err := equip(s); err != nil {
				return err
			}
		}
		return s.serve(name, services)
	}
	return cmd
}

// watched reports whether stderr goes to a person, and not into a log.
func watched() bool { return isatty.IsTerminal(os.Stderr.Fd()) }

// logWriter returns stderr, which gets plain lines in place of JSON if a person is looking.
func logWriter(cmd *cobra.Command) io.Writer {
	if watched() {
		return zerolog.ConsoleWriter{Out: cmd.ErrOrStderr(), NoColor: true, TimeFormat: time.TimeOnly}
	}
	return cmd.ErrOrStderr()
}

// notify tells the operator a line, however high the log's level is.
func (s *station) notify(format string, args ...any) {
	log := s.config.Log.Level(zerolog.InfoLevel)
	log.Info().Msgf(format, args...)
}

func (s *station) openMonitor(address string) error {
	if address == "" {
		return nil
	}
	mux := s.monitor.Probes()
	mux.Handle("GET /metrics", s.monitor.Metrics())
	mux.Handle("GET /debug/pprof/heap", pprof.Handler("heap"))
	port, err := httpserver.Listen(address, mux, s.config.Log)
	if err != nil {
		return fmt.Errorf("--monitor: %w", err)
	}
	s.ports = append(s.ports, port)
	s.notify("probes and metrics are at http://%s", port.Addr)
	return nil
}

func (s *station) close() {
	for _, port := range s.ports {
		port.Close()
	}
}

// serve works until a signal ends the command, which is no failure. A second signal ends the process at once.
func (s *station) serve(name string, services []service) error {
	// An executor or a gateway alone mostly waits, and would only pay for the floor.
	if len(services) > 0 {
		monitor.LayFloor(monitor.ServiceFloor)
	}
	defer context.AfterFunc(s.cmd.Context(), func() {
		signal.Reset(os.Interrupt, syscall.SIGTERM)
		s.notify("draining for up to %v", s.config.Drain)
	})()
	work := func(ctx context.Context, n node) error { return s.work(ctx, n, name) }
	err := connect(s.cmd, s.config, func(ctx context.Context, n node) error {
		if n.bus.Host() {
			// The guests rely on their host.
			return n.run(ctx, gateServices, work)
		}
		return n.run(ctx, services, work)
	})
	if errors.Is(err, errInterrupted) {
		return nil
	}
	return err
}

// work does the duties on one connection. The station is ready once all of them are.
func (s *station) work(ctx context.Context, n node, name string) error {
	var unready atomic.Int32
	unready.Store(int32(len(s.duties) + 1))
	ready := func() {
		if unready.Add(-1) == 0 {
			s.monitor.Ready(ctx, n.bus)
			s.notify("%s is ready", name)
		}
	}
	duties := pool.New().WithContext(ctx).WithCancelOnError().WithFirstError()
	for _, d := range s.duties {
		duties.Go(func(ctx context.Context) error { return d(ctx, n, ready) })
	}
	ready()
	if err := duties.Wait(); err != nil {
		return err
	}
	<-ctx.Done()
	return ctx.Err()
}
