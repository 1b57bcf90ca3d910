// Package gateway is the service that brings the bus to HTTP: the API, and the dashboard that uses it.
//
// All data needs the bearer token. The dashboard's own files hold none, and are served without.
// There are no cookies, so a page of another site has nothing to ride on. Host and Origin
// are checked all the same, since a browser can reach what the network cannot.
package gateway

import (
	"context"
	"net/http"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/api"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/dashboard"
	"github.com/skillwright/skillwright/libs/otlp"
	"github.com/skillwright/skillwright/libs/store"
)

// A Config says what lies behind a gateway, and who may come in.
type Config struct {
	Bus   *bus.Bus
	Store *store.Store
	Token string
	// Hosts are the names by which it may be reached, besides localhost and IP addresses.
	Hosts []string
	// Grant holds the model, pool, work folder, tools and limits of the runs that it starts.
	Grant contracts.RunSpec
	// Metrics, if set, answers /metrics.
	Metrics http.Handler
}

// Handler returns the gateway over one connection to the bus. Its streams, and its gathering of spans, end with ctx.
func Handler(ctx context.Context, c Config) (http.Handler, error) {
	spans, err := store.OpenSpans(ctx, c.Bus)
	if err != nil {
		return nil, err
	}
	routes, err := api.New(ctx, api.Config{Bus: c.Bus, Store: c.Store, Spans: spans, Grant: api.Grant(c.Grant)})
	if err != nil {
		return nil, err
	}
	go (&otlp.Gatherer{Bus: c.Bus, Store: c.Store, Spans: spans}).Run(ctx)

	private := http.NewServeMux()
	private.Handle("/", routes)
	if c.Metrics != nil {
		private.Handle("GET /metrics", c.Metrics)
	}
	public := http.NewServeMux()
	public.Handle("/", withToken(c.Token, withRate(maxRate, private)))
	dashboard.Mount(public)
	return withOwnOrigin(c.Hosts, public), nil
}

// Unready answers in the gateway's place while that has no connection to serve on.
func Unready(w http.ResponseWriter, _ *http.Request) {
	api.Refuse(w, http.StatusServiceUnavailable, "the gateway is starting, stopping or waiting for NATS")
}
