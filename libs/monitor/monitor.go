// Package monitor tells an orchestrator whether a process is alive and ready, and Prometheus what it does.
//
// No label holds a skill's name, so the series do not grow with the store and give nothing of it away.
package monitor

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
)

// scrapePatience bounds a scrape's questions to NATS, well within Prometheus's default of 10 s.
const scrapePatience = 3 * time.Second

// A Monitor is the state and the counts of one process. It is safe for concurrent use.
type Monitor struct {
	set *metrics.Set
	// serving is set from when the process is ready until it is told to stop or loses its connection.
	serving atomic.Pointer[connection]
}

type connection struct {
	bus  *bus.Bus
	over <-chan struct{}
}

// New returns the monitor of a process that is not ready.
func New() *Monitor {
	metrics.ExposeMetadata(true)
	return &Monitor{set: metrics.NewSet()}
}

// Ready says that the process is at work on b until ctx ends.
func (m *Monitor) Ready(ctx context.Context, b *bus.Bus) { m.serving.Store(&connection{b, ctx.Done()}) }

// bus returns nil unless the process is ready.
func (m *Monitor) bus() *bus.Bus {
	c := m.serving.Load()
	if c == nil {
		return nil
	}
	select {
	case <-c.over:
		return nil
	default:
		return c.bus
	}
}

// Probes returns a mux with /healthz and /readyz. A process that waits for NATS is healthy, since a restart would not help it.
func (m *Monitor) Probes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if m.bus() == nil {
			http.Error(w, "not ready", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ready")
	})
	return mux
}

// Settled counts what became of some messages.
func (m *Monitor) Settled(d bus.Delivery) {
	queue := fmt.Sprintf("service=%q,topic=%q", d.Queue.Service, d.Queue.Topic)
	m.set.GetOrCreateCounter(fmt.Sprintf("skillwright_messages_total{%s,outcome=%q}", queue, d.Outcome)).Add(d.Messages)
	m.set.GetOrCreatePrometheusHistogram("skillwright_message_seconds{" + queue + "}").Update(d.Took.Seconds())
}

// Turn counts a run as in hand, until the function that it returns is told how the run was left.
func (m *Monitor) Turn() (over func(contracts.Phase)) {
	busy := m.set.GetOrCreateGauge("skillwright_slots_busy", nil)
	busy.Inc()
	return func(phase contracts.Phase) {
		busy.Dec()
		m.set.GetOrCreateCounter(fmt.Sprintf("skillwright_turns_total{phase=%q}", phase)).Inc()
	}
}

// Count returns next, with its requests counted by status. A stream of events is counted when it ends.
func (m *Monitor) Count(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		noted := &statusWriter{w, http.StatusOK}
		next.ServeHTTP(noted, r)
		m.set.GetOrCreateCounter(fmt.Sprintf(`skillwright_http_requests_total{code="%d"}`, noted.status)).Inc()
	})
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap lets an http.ResponseController flush and set deadlines.
func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// Metrics returns the handler that Prometheus scrapes.
func (m *Monitor) Metrics() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		m.set.WritePrometheus(w)
		var ready uint64
		if b := m.bus(); b != nil {
			ready = 1
			if err := writeStore(r.Context(), w, b); err != nil {
				b.Log().Warn().Err(err).Msg("the store's metrics are left out")
			}
		}
		metrics.WriteGaugeUint64(w, "skillwright_ready", ready)
		writeHeap(w)
		metrics.WriteProcessMetrics(w)
	})
}

// writeStore writes what NATS says of the queues and the streams, which is the same from every process.
func writeStore(ctx context.Context, w io.Writer, b *bus.Bus) error {
	ctx, cancel := context.WithTimeout(ctx, scrapePatience)
	defer cancel()
	depths, err := b.Backlog(ctx)
	if err != nil {
		return err
	}
	sizes, err := b.Sizes(ctx)
	if err != nil {
		return err
	}
	set := metrics.NewSet()
	gauge := func(name, label, value string, n float64) {
		set.NewGauge(fmt.Sprintf("skillwright_%s{%s=%q}", name, label, value), nil).Set(n)
	}
	for _, d := range depths {
		gauge("queue_waiting", "queue", d.Queue, float64(d.Waiting))
		gauge("queue_working", "queue", d.Queue, float64(d.Working))
	}
	for _, s := range sizes {
		gauge("stream_bytes", "stream", s.Stream, float64(s.Bytes))
		if s.Stream == bus.DeadStream {
			set.NewGauge("skillwright_dead_letters", nil).Set(float64(s.Messages))
		}
	}
	set.WritePrometheus(w)
	return nil
}
