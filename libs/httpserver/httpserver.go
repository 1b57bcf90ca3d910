// Package httpserver keeps a port open for as long as a process lives, while what answers on it comes and goes.
package httpserver

import (
	"context"
	stdlog "log"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/rs/zerolog"
)

// A Server answers on one port.
type Server struct {
	Addr net.Addr
	http *http.Server
}

// Listen binds addr, and serves handler there until Close.
func Listen(addr string, handler http.Handler, log zerolog.Logger) (*Server, error) {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, err
	}
	// How long a body or an answer may take is for each handler to say.
	s := &Server{listener.Addr(), &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          stdlog.New(log, "", 0),
	}}
	go func() { _ = s.http.Serve(listener) }() // It waits out errors that pass, and returns at Close.
	return s, nil
}

// Close lets answers that have been written get out, and frees the port.
func (s *Server) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close()
	}
}

// A Slot passes requests to the handler that is in it. It is empty at first.
type Slot struct {
	// Empty answers while there is none.
	Empty http.HandlerFunc

	mu      sync.RWMutex
	handler http.Handler
	active  *sync.WaitGroup
}

func (s *Slot) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.RLock()
	handler, active := s.handler, s.active
	if handler != nil {
		active.Add(1)
		defer active.Done()
	}
	s.mu.RUnlock()
	if handler == nil {
		handler = s.Empty
	}
	handler.ServeHTTP(w, r)
}

// Fill puts handler in the slot. The function that it returns takes it out, and waits up to a limit for the requests that it has.
func (s *Slot) Fill(handler http.Handler) (drain func(limit time.Duration)) {
	active := new(sync.WaitGroup)
	s.set(handler, active)
	return func(limit time.Duration) {
		s.set(nil, nil)
		done := make(chan struct{})
		go func() { active.Wait(); close(done) }()
		select {
		case <-done:
		case <-time.After(limit):
		}
	}
}

func (s *Slot) set(handler http.Handler, active *sync.WaitGroup) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handler, s.active = handler, active
}
