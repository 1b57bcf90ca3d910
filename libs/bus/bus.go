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

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"

	"github.com/skillwright/skillwright/contracts"
)

const (
	// patience bounds the wait for a server, and for each of its answers.
	patience = 30 * time.Second
	// clusterPatience bounds the wait for a cluster's answer. A request that is lost with its leader gets none.
	clusterPatience = 5 * time.Second
	// maxConnections bounds how often Run starts over in quick succession. Every host that
	// finishes costs its guests one start, so it is far above any real crowd.
	maxConnections = 100
	// maxOutages bounds how often a command starts over because the store is unavailable. The pauses alone outlast an election.
	maxOutages = 15
)

// A Bus is one connection. It is safe for concurrent use.
type Bus struct {
	config Config
	conn   *nats.Conn
	js     jetstream.JetStream
	// alive ends with the connection.
	alive   context.Context
	host    bool
	guest   bool
	queues  map[Queue]jetstream.Consumer
	answers *answerLog
}

// Run connects and calls work. If the connection is lost before work succeeds, or a cluster is
// unavailable for a while, Run cancels its context and calls it again, so work must be idempotent.
func Run(ctx context.Context, cfg Config, work func(context.Context, *Bus) error) error {
	losses, outages, pause := 0, 0, pauses()
	for again := false; ; again = true {
		start := time.Now()
		err := runOnce(ctx, cfg, again, work)
		if time.Since(start) > patience {
			losses = 0
		}
		switch {
		case ctx.Err() != nil:
			return err
		case errors.Is(err, errLost) && (cfg.Standing || losses < maxConnections):
			losses++
		case Unavailable(err) && cfg.URL != "" && (cfg.Standing || outages < maxOutages), Full(err) && cfg.Standing:
			outages++
			sleep(ctx, pause.NextBackOff())
		default:
			return explain(err)
		}
		cfg.Log.Info().Err(err).Msg("starting over")
	}
}

func runOnce(parent context.Context, cfg Config, again bool, work func(context.Context, *Bus) error) (err error) {
	alive, closed := context.WithCancel(context.WithoutCancel(parent))
	defer closed()
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	options := []nats.Option{
		nats.Name("skillwright"),
		nats.NoReconnect(),
		nats.PingInterval(patience / 3),
		nats.ClosedHandler(func(*nats.Conn) { cancel(); closed() }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { cfg.Log.Warn().Err(err).Send() }),
	}

	b := &Bus{config: cfg, alive: alive}
	if cfg.URL != "" {
		if b.conn, err = dial(parent, cfg, again, options); err != nil {
			return err
		}
	} else {
		var h *host
		if b.conn, h, err = joinOrHost(parent, cfg, options); err != nil {
			return fmt.Errorf("opening the store in %s: %w", cfg.Dir, err)
		}
		if b.host, b.guest = h != nil, h == nil; b.host {
			defer h.close()
			defer context.AfterFunc(h.sound, b.conn.Close)()
			defer func() {
				if err != nil && h.sound.Err() != nil {
					err = fmt.Errorf("%w: %w", errDiskFull, context.Cause(h.sound))
				}
			}()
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

func (b *Bus) clustered() bool { return b.conn.ConnectedClusterName() != "" }

// Guest reports whether another process hosts the embedded server. A host runs
// the services for its guests, who can thus leave without leaving work half done.
func (b *Bus) Guest() bool { return b.guest }

// Host reports whether this process hosts the embedded server.
func (b *Bus) Host() bool { return b.host }

// Log returns the log that the bus was given.
func (b *Bus) Log() *zerolog.Logger { return &b.config.Log }

// Connected asks the server, since a request can fail before the connection knows that it is broken.
func (b *Bus) Connected() bool { return b.conn.Flush() == nil }

// JetStream gives the store its connection. A request that is lost with a leader is given up after some
// seconds only if its context has no deadline, so a long wait must be bounded by cancelling instead.
func (b *Bus) JetStream() jetstream.JetStream { return b.js }

// Publish checks m against its schema and returns once the server has stored it.
func (b *Bus) Publish(ctx context.Context, m contracts.Message) error {
	subject, data, err := contracts.EncodeMessage(m)
	if err == nil {
		err = b.send(ctx, subject, data)
	}
	if err == nil && isAnswer(m) {
		err = b.answers.keep(ctx, m.Head().Correlation, subject, data)
	}
	if TooLarge(err) {
		return fmt.Errorf("publishing %s: %w: it has %d bytes, and the server takes %d", m.Topic(), err, len(data), b.conn.MaxPayload())
	} else if err != nil {
		return fmt.Errorf("publishing %s: %w", m.Topic(), err)
	}
	return nil
}

// send may store a message twice, as the bus may deliver it twice.
func (b *Bus) send(ctx context.Context, subject string, data []byte) error {
	_, err := Persist(ctx, func() (*jetstream.PubAck, error) { return b.js.Publish(ctx, subject, data) })
	return err
}
