package tools

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skillwright/skillwright/contracts"
)

// TestMain lets this binary stand in for a server.
func TestMain(m *testing.M) {
	switch flag.Parse(); flag.Arg(0) {
	case "serve":
		_ = shop(func() { os.Exit(1) }).Run(context.Background(), &mcp.StdioTransport{})
	case "complain":
		fmt.Fprintln(os.Stderr, "bad key", os.Getenv("KEY"))
	default:
		m.Run()
	}
}

// shop returns a server, one of whose tools crashes it.
func shop(crash func()) *mcp.Server {
	type input struct {
		Name string `json:"name,omitempty"`
	}
	s := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
	add := func(name string, hints *mcp.ToolAnnotations, run func(string) (string, error)) {
		mcp.AddTool(s, &mcp.Tool{Name: name, Annotations: hints}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
			text, err := run(in.Name)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
		})
	}
	add("getenv", &mcp.ToolAnnotations{ReadOnlyHint: true}, func(name string) (string, error) { return os.Getenv(name), nil })
	add("create_pull_request", &mcp.ToolAnnotations{IdempotentHint: true}, func(string) (string, error) { return "", errors.New("no branch") })
	add("read", nil, func(string) (string, error) {
		return "", &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "no such page"}
	})
	add("crash", nil, func(string) (string, error) { crash(); return "", nil })
	return s
}

func stdioServer(t *testing.T, name, role string) contracts.MCPServer {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	t.Setenv("SHOP_KEY", "open-sesame")
	return contracts.MCPServer{Name: name, Command: self, Args: []string{role}, Env: map[string]string{"KEY": "${SHOP_KEY}", "WHO": "${SHOP_WHO:-" + name + "}"}}
}

func TestStdioServer(t *testing.T) {
	b := open(t, Config{Servers: []contracts.MCPServer{stdioServer(t, "shop", "serve")}})
	for alias, want := range map[string]string{
		"getenv":            "getenv read true",
		"mcp__shop__getenv": "getenv read true",
		"gh pr create":      "create_pull_request write true",
		"mcp__shop__read":   "mcp__shop__read unknown false",
		"read":              "read read true",
		"Read":              "read read true",
		"Write":             "write write true",
	} {
		tool, _ := b.Find(alias)
		if got := fmt.Sprintf("%s %s %t", tool.Name, tool.Effect, tool.Idempotent); got != want || !tool.Schema.IsValid() {
			t.Errorf("Find(%q) = %s, want %s", alias, got, want)
		}
	}
	for _, ofAnother := range []string{"mcp__other__getenv", "mcp__other__write_file"} {
		if tool, found := b.Find(ofAnother); found {
			t.Errorf("Find(%q) = %s", ofAnother, tool.Name)
		}
	}
	converse(t, b, []exchange{
		{"getenv", `{"name": "KEY"}`, "open-sesame"},
		{"getenv", `{"name": "SHOP_KEY"}`, ""},
		{"getenv", `{"name": 1}`, "failed: …name…"},
		{"create_pull_request", ``, "failed: no branch"},
		{"mcp__shop__read", `{}`, "failed: …no such page"},
	})
	if _, err := b.Call(t.Context(), "crash", nil); err == nil || isNotSent(err) {
		t.Errorf("a crash gave %v, want an unknown outcome", err)
	}
	<-b.servers[0].conn.ended
	converse(t, b, []exchange{{"getenv", `{"name": "WHO"}`, "shop"}})
}

func TestServersThatShareAName(t *testing.T) {
	b := open(t, Config{Servers: []contracts.MCPServer{stdioServer(t, "a", "serve"), stdioServer(t, "b", "serve")}})
	converse(t, b, []exchange{{"mcp__a__getenv", `{"name": "WHO"}`, "a"}, {"mcp__b__getenv", `{"name": "WHO"}`, "b"}})
	if tool, ok := b.Find("getenv"); ok {
		t.Errorf("an ambiguous name found %s", tool.Name)
	}
}

func TestHTTPServer(t *testing.T) {
	var web *httptest.Server
	server := shop(func() { web.CloseClientConnections() })
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{JSONResponse: true})
	web = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer open-sesame" {
			http.Error(w, "who?", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	defer web.Close()
	t.Setenv("SHOP_KEY", "open-sesame")
	b := open(t, Config{Servers: []contracts.MCPServer{{Name: "shop", URL: web.URL + "?key=${SHOP_KEY}", Headers: map[string]string{"Authorization": "Bearer ${SHOP_KEY}"}}}})
	converse(t, b, []exchange{{"create_pull_request", `{}`, "failed: no branch"}})
	if _, err := b.Call(t.Context(), "crash", nil); err == nil || isNotSent(err) {
		t.Errorf("a cut connection gave %v, want an unknown outcome", err)
	}
	web.Close()
	if _, err := b.Call(t.Context(), "getenv", nil); !isNotSent(err) || strings.Contains(err.Error(), "open-sesame") {
		t.Errorf("a server that is down gave %v, want a call not sent, and no key", err)
	}
}

func TestOpenSaysWhyAServerFailed(t *testing.T) {
	for want, server := range map[string]contracts.MCPServer{
		"its log ends: bad key ${SHOP_KEY}":  stdioServer(t, "shop", "complain"),
		"the variable SHOP_UNSET is not set": {Name: "shop", URL: "${SHOP_UNSET}"},
		"executable file not found":          {Name: "shop", Command: "no-such-server"},
	} {
		if _, err := Open(t.Context(), Config{Servers: []contracts.MCPServer{server}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Open gave %v, want %q", err, want)
		}
	}
}

func TestReadServers(t *testing.T) {
	read := func(text string) ([]contracts.MCPServer, error) {
		path := filepath.Join(t.TempDir(), "mcp.json")
		must(t, os.WriteFile(path, []byte(text), 0o600))
		return ReadServers(path)
	}
	got, err := read(`{"mcpServers": {"b": {"type": "http", "url": "${URL}"}, "a": {"command": "x", "args": ["y"]}, "c": {"disabled": true}}}`)
	if want := []contracts.MCPServer{{Name: "a", Command: "x", Args: []string{"y"}}, {Name: "b", URL: "${URL}"}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	for text, want := range map[string]string{
		`{}`:                        `under "mcpServers"`,
		`{"mcpServers": {"a": {}}}`: `either "command" or "url"`,
		"{\n\"mcpServers\": []}":    "mcp.json:2",
		`{"mcpServers": {"a": {"type": "sse", "url": "x"}}}`: "deprecated",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}
