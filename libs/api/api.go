// Package api is Skillwright's HTTP API. It trusts its caller: the gateway has checked the token.
//
// One table lists the routes (routes.go). The multiplexer and the OpenAPI description are
// both made from it. A route's function takes a request, and returns a value or an error.
package api

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/cache"
	"github.com/skillwright/skillwright/libs/journal"
	"github.com/skillwright/skillwright/libs/store"
)

// Prefix begins the path of every route.
const Prefix = "/api/v1"

// The limits on requests.
const (
	// maxUpload limits a body of traces or spans, before and after it is decompressed, and maxBody any other.
	maxUpload, maxBody = 64 << 20, 8 << 20
	// maxUploads is how many of the former are read at once. The others wait.
	maxUploads = 8
	maxStreams = 256
	// patience limits a request that is no stream, and each write to one that is.
	patience = 2 * time.Minute
)

// A Config says what lies behind the API.
type Config struct {
	Bus   *bus.Bus
	Store *store.Store
	Spans *store.Spans
	Grant Grant
}

type server struct {
	Config
	runs *journal.Runs
	// life ends when the process is told to stop, or the connection is lost.
	life context.Context
	// cache and machines hold what is made from objects, which never change.
	cache    cache.Memory
	machines cache.Memo[lastMachine]
	// uploads and streams each hold a token for every one under way.
	uploads, streams chan struct{}
}

// New returns the API over one connection to the bus. Its streams end with ctx.
// Other requests go on after that, for as long as the connection does.
func New(ctx context.Context, c Config) (http.Handler, error) {
	runs, err := journal.Connect(ctx, c.Bus)
	if err != nil {
		return nil, err
	}
	s := &server{Config: c, runs: runs, life: ctx, uploads: make(chan struct{}, maxUploads), streams: make(chan struct{}, maxStreams)}

	mux, methods := http.NewServeMux(), make(map[string][]string)
	for _, rt := range routes() {
		mux.Handle(rt.method+" "+Prefix+rt.path, s.handler(rt))
		methods[rt.path] = append(methods[rt.path], rt.method)
	}
	for path, allowed := range methods {
		mux.HandleFunc(Prefix+path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			Refuse(w, http.StatusMethodNotAllowed, "this path takes "+strings.Join(allowed, " and ")+", and not "+r.Method)
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		Refuse(w, http.StatusNotFound, "there is no such path: "+Prefix+"/openapi.json lists them")
	})
	return mux, nil
}

func (s *server) handler(rt route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := s.context(r.Context(), rt.media == mediaEvents)
		defer cancel()
		req := &request{r.WithContext(ctx), w}
		var reply any
		err := req.checkQuery(rt.params)
		if err == nil {
			reply, err = rt.serve(s, req)
		}
		if err == nil {
			err = req.reply(rt.status, reply)
		}
		if err != nil {
			s.fail(req, err)
		}
	}
}

// context returns that of a request, which ends when there is no point in waiting any longer.
func (s *server) context(parent context.Context, stream bool) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	stop := context.AfterFunc(s.life, func() {
		if stream || !s.Bus.Connected() {
			cancel(nil)
		}
	})
	// A deadline would take the place of the bus's own, which is what gets a request past a leader's death.
	expiry := time.AfterFunc(patience, func() { cancel(errImpatient) })
	if stream {
		expiry.Stop()
	}
	return ctx, func() { stop(); expiry.Stop(); cancel(nil) }
}

// findSkill returns the skill that a name or a key stands for, with its current version.
func (s *server) findSkill(ctx context.Context, ref string) (*contracts.Current, *contracts.Version, error) {
	skill, err := s.Store.Find(ctx, ref)
	if unknown, ok := errors.AsType[*contracts.SkillError](err); ok {
		if len(unknown.Matches) == 0 {
			return nil, nil, refusal(http.StatusNotFound, "%v", err)
		}
		keys := make([]string, len(unknown.Matches))
		for i, match := range unknown.Matches {
			keys[i] = string(match.Key())
		}
		slices.Sort(keys)
		return nil, nil, refusal(http.StatusConflict, "%d skills are named %q; name one by its key: %s", len(keys), ref, strings.Join(keys, ", "))
	} else if err != nil {
		return nil, nil, err
	}
	current, version, err := s.Store.Current(ctx, skill.Key())
	if current == nil && err == nil {
		err = refusal(http.StatusNotFound, "%s has no version yet: `skillwright build` must succeed first", ref)
	}
	return current, version, err
}
