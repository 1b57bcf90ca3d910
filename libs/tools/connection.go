package tools

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/sandbox"
)

const (
	// exitGrace is how long a server has to exit once its input ends.
	exitGrace = 2 * time.Second
	// maxLog is how much of a server's log an error quotes.
	maxLog = 1000
)

// A connection is one session with an MCP server.
type connection struct {
	session *mcp.ClientSession
	// ended is closed when the session is over.
	ended chan struct{}
	// stop ends the server's processes, if it has any here.
	stop func()
	// hide turns the values of variables back into their references.
	hide *strings.Replacer
	log  log
}

func dial(ctx context.Context, s contracts.MCPServer, dir string) (*connection, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	s, hide, err := expand(s)
	if err != nil {
		return nil, err
	}
	c := &connection{ended: make(chan struct{}), stop: func() {}, hide: hide}
	var transport mcp.Transport
	if s.Command == "" {
		transport = &mcp.StreamableClientTransport{Endpoint: s.URL, HTTPClient: &http.Client{Transport: headers(s.Headers)}, DisableStandaloneSSE: true}
	} else if transport, err = c.start(s, dir); err != nil {
		return nil, c.explain(err)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "skillwright", Version: "1"}, nil)
	if c.session, err = client.Connect(ctx, transport, nil); err != nil {
		c.stop()
		return nil, c.explain(err)
	}
	go func() {
		_ = c.session.Wait() // The calls that it cut short report why it ended.
		close(c.ended)
		c.stop()
	}()
	return c, nil
}

// start runs a server. It is the user's own choice and so not confined, but it gets no key that it was not given.
func (c *connection) start(s contracts.MCPServer, dir string) (mcp.Transport, error) {
	cmd := exec.Command(s.Command, s.Args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, sandbox.Environ(true), lingering
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	// Wait would close a pipe of the command's own, and lose an answer not yet read.
	answers, stdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdout.Close()
	cmd.Stdout, cmd.Stderr = stdout, &c.log
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, errors.Join(err, answers.Close())
	}
	kill, err := sandbox.Start(cmd)
	if err != nil {
		return nil, errors.Join(err, answers.Close(), requests.Close())
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // Its log says more than its status.
		kill()
		close(exited)
	}()
	c.stop = func() {
		requests.Close()
		defer time.AfterFunc(exitGrace, func() { _ = cmd.Process.Kill() }).Stop()
		<-exited
	}
	return &mcp.IOTransport{Reader: answers, Writer: requests}, nil
}

func (c *connection) lost() bool {
	select {
	case <-c.ended:
		return true
	default:
		return false
	}
}

func (c *connection) close() {
	c.stop()
	_ = c.session.Close() // A server that misses the farewell loses nothing.
}

// explain adds the end of the server's log to an error, and takes the keys out of both.
func (c *connection) explain(err error) error {
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	message := c.hide.Replace(err.Error())
	if log := strings.TrimSpace(c.hide.Replace(c.log.String())); log != "" {
		return fmt.Errorf("%s; its log ends: %s", message, strings.ToValidUTF8(log[max(0, len(log)-maxLog):], ""))
	}
	return errors.New(message)
}

// A log is an output that can be read while it is written.
type log struct {
	mu  sync.Mutex
	out output
}

func (l *log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.out.Write(p)
}

func (l *log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.out.String()
}

// headers is a transport that adds itself to each request. The SDK follows no redirect to another origin.
type headers map[string]string

func (h headers) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range h {
		r.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(r)
}
