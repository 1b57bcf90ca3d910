// Package bus carries messages between the services, over NATS JetStream.
//
// Delivery is at least once. A message leaves its queue only when a handler has
// dealt with it or it has become a dead letter, so handlers must be idempotent.
//
// With no URL, the server is embedded. JetStream does not lock its files, so the
// process that holds a file lock is the host: it runs the server, and serves the
// others, its guests, over a private socket. The host may exit at any moment.
// Nothing tries to patch a connection up after that. Run starts its caller's work
// afresh on a new one, which may make this process the host, and so a hand-over
// and a crash take the same path.
package bus

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"

	"github.com/skillwright/skillwright/contracts"
)

const (
	// patience bounds the wait for a server, and for each of its answers.
	patience = 30 * time.Second
	// maxConnections bounds how often Run starts over in quick succession. Every host that
	// finishes costs its guests one start, so it is far above any real crowd.
	maxConnections = 100
)

var errLost = errors.New("the connection to NATS was lost")

// A Config says where the bus is. The zero Log is silent.
type Config struct {
	// URL names a NATS server. If it is empty, one is embedded.
	URL string
	// Dir holds the embedded server's files.
	Dir string
	// NoSync lets the embedded server acknowledge a write before it is on disk. Such
	// a write survives the death of the process, but not that of the machine.
	NoSync bool
	Log    zerolog.Logger
}

// A Bus is one connection. It is safe for concurrent use.
type Bus struct {
	conn   *nats.Conn
	js     jetstream.JetStream
	log    zerolog.Logger
	host   bool
	guest  bool
	queues map[Queue]jetstream.Consumer
}

// Run connects and calls work. If the connection is lost before work succeeds,
// Run cancels its context and calls it again, so work must be idempotent.
func Run(ctx context.Context, cfg Config, work func(context.Context, *Bus) error) (err error) {
	for losses := 0; losses < maxConnections; losses++ {
		start := time.Now()
		if err = runOnce(ctx, cfg, losses > 0, work); !errors.Is(err, errLost) || ctx.Err() != nil {
			break
		}
		if time.Since(start) > patience {
			losses = 0
		}
		cfg.Log.Info().Err(err).Msg("starting over")
	}
	return err
}

func runOnce(parent context.Context, cfg Config, again bool, work func(context.Context, *Bus) error) error {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	options := []nats.Option{
		nats.Name("skillwright"),
		nats.NoReconnect(),
		nats.PingInterval(patience / 3),
		nats.ClosedHandler(func(*nats.Conn) { cancel() }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { cfg.Log.Warn().Err(err).Send() }),
	}

	b := &Bus{log: cfg.Log}
	var err error
	if cfg.URL != "" {
		if b.conn, err = dial(parent, cfg.URL, again, options); err != nil {
			return fmt.Errorf("connecting to NATS: %w", err)
		}
	} else {
		var h *host
		if b.conn, h, err = joinOrHost(parent, cfg, options); err != nil {
			return fmt.Errorf("opening the store in %s: %w", cfg.Dir, err)
		}
		if b.host, b.guest = h != nil, h == nil; b.host {
			defer h.close()
		}
	}
	defer b.conn.Close()

	if err = b.provision(ctx); err == nil {
		err = work(ctx, b)
	}
	if err != nil && parent.Err() == nil && !b.Connected() {
		return fmt.Errorf("%w: %w", errLost, err)
	}
	return err
}

// dial connects to a real server. One that has been reached before may be restarting, and is waited for.
func dial(ctx context.Context, url string, again bool, options []nats.Option) (*nats.Conn, error) {
	connect := func() (*nats.Conn, error) { return nats.Connect(url, options...) }
	if !again {
		return connect()
	}
	return backoff.Retry(ctx, connect, backoff.WithBackOff(backoff.NewConstantBackOff(100*time.Millisecond)), backoff.WithMaxElapsedTime(patience))
}

// Guest reports whether another process hosts the embedded server. A host runs
// the services for its guests, who can thus leave without leaving work half done.
func (b *Bus) Guest() bool { return b.guest }

// Host reports whether this process hosts the embedded server.
func (b *Bus) Host() bool { return b.host }

// Log returns the log that the bus was given.
func (b *Bus) Log() *zerolog.Logger { return &b.log }

// Connected asks the server, since a request can fail before the connection knows that it is broken.
func (b *Bus) Connected() bool { return b.conn.Flush() == nil }

// JetStream gives the store its connection.
func (b *Bus) JetStream() jetstream.JetStream { return b.js }

// Publish checks m against its schema and returns once the server has stored it.
func (b *Bus) Publish(ctx context.Context, m contracts.Message) error {
	subject, data, err := contracts.EncodeMessage(m)
	if err == nil {
		_, err = b.js.Publish(ctx, subject, data)
	}
	if err != nil {
		return fmt.Errorf("publishing %s: %w", m.Topic(), err)
	}
	return nil
}
