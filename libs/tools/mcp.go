package tools

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http/httptrace"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/sourcegraph/conc/iter"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

const (
	connectTimeout = time.Minute
	// maxResult is larger than maxOutput, since machines bind parts of a result, and clipped JSON has none.
	maxResult = 512 << 10
)

// A server is an MCP server, to which a lost connection is made again.
type server struct {
	contracts.MCPServer
	dir string

	mu     sync.Mutex
	conn   *connection
	closed bool
}

// connect adds the tools of some servers. Each keeps its own name, unless another has that too.
func (b *Box) connect(ctx context.Context, configs []contracts.MCPServer) error {
	for _, config := range configs {
		if slices.ContainsFunc(b.servers, func(s *server) bool { return s.Name == config.Name }) {
			return fmt.Errorf("two MCP servers are named %q", config.Name)
		}
		b.servers = append(b.servers, &server{MCPServer: config, dir: b.workspace.dir})
	}
	lists, err := iter.MapErr(b.servers, func(s **server) ([]entry, error) { return (*s).list(ctx) })
	if err != nil {
		return err
	}
	b.entries = append(b.entries, slices.Concat(lists...)...)
	uses := map[string]int{}
	for _, e := range b.entries {
		uses[e.Name]++
	}
	for i, e := range b.entries {
		if !e.Local && uses[e.Name] > 1 {
			b.entries[i].Name = qualify(e.server, e.remote)
		}
	}
	return nil
}

// connection returns the connection, and makes it if there is none that works.
func (s *server) connection(ctx context.Context) (_ *connection, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errClosed
	}
	if s.conn == nil || s.conn.lost() {
		if s.conn, err = dial(ctx, s.MCPServer, s.dir); err != nil {
			return nil, fmt.Errorf("MCP server %s: %w", s.Name, err)
		}
	}
	return s.conn, nil
}

func (s *server) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed = true; s.conn != nil {
		s.conn.close()
	}
}

func (s *server) list(ctx context.Context) ([]entry, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	conn, err := s.connection(ctx)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for tool, err := range conn.session.Tools(ctx, nil) {
		if err != nil {
			return nil, fmt.Errorf("MCP server %s: %w", s.Name, conn.explain(err))
		}
		call := func(ctx context.Context, args jsontext.Value) (operation.Result, error) {
			return s.call(ctx, tool.Name, args)
		}
		entries = append(entries, entry{Tool: describe(tool), server: s.Name, remote: tool.Name, call: call})
	}
	return entries, nil
}

// describe takes a tool's effect from its annotations. Without any it is unknown.
func describe(tool *mcp.Tool) Tool {
	schema, _ := contracts.Marshal(tool.InputSchema) // It was decoded from JSON.
	t := Tool{Name: tool.Name, Description: tool.Description, Schema: schema, Effect: contracts.EffectUnknown}
	if hints := tool.Annotations; hints != nil {
		t.Effect, t.Idempotent = contracts.EffectWrite, hints.IdempotentHint || hints.ReadOnlyHint
		if hints.ReadOnlyHint {
			t.Effect = contracts.EffectRead
		}
	}
	return t
}

func (s *server) call(ctx context.Context, name string, args jsontext.Value) (operation.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, maxTimeout)
	defer cancel()
	conn, err := s.connection(ctx)
	if err != nil {
		return operation.Result{}, &NotSentError{err}
	}
	// Over HTTP, a call cannot have begun unless a connection was had for it.
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	result, err := conn.session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: args})
	if err == nil {
		return operation.Result{Text: textOf(result), Failed: result.IsError}, nil
	}
	explained := fmt.Errorf("MCP server %s: %w", s.Name, conn.explain(err))
	if answer, ok := errors.AsType[*jsonrpc.Error](err); ok && isAnswer(answer.Code) {
		return failure(explained), nil
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" && !connected.Load() {
		return operation.Result{}, &NotSentError{explained}
	}
	return operation.Result{}, explained
}

// isAnswer reports whether an error's code is the server's verdict on a call.
// JSON-RPC sets a range apart for implementations, in which the SDK reports a broken transport.
func isAnswer(code int64) bool { return code < -32099 || code > -32000 }

// textOf returns the text of a result, or else its structured content.
func textOf(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		switch c := content.(type) {
		case *mcp.TextContent:
			parts = append(parts, c.Text)
		case *mcp.EmbeddedResource:
			if c.Resource != nil {
				parts = append(parts, c.Resource.Text)
			}
		case *mcp.ResourceLink:
			parts = append(parts, c.URI)
		default:
			parts = append(parts, "(content that is not text)")
		}
	}
	text := strings.Join(parts, "\n")
	if text == "" && result.StructuredContent != nil {
		data, _ := contracts.Marshal(result.StructuredContent) // It was decoded from JSON.
		text = string(data)
	}
	if len(text) > maxResult {
		return clip(text)
	}
	return text
}
