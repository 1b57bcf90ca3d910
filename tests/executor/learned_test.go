package executor_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/model/modeltest"
)

const retail = "../../../shared/corpus/traces/tau2-retail"

// serveRetail offers the corpus's tools over MCP, with one made-up order in some status. calls returns the names called so far.
func serveRetail(t *testing.T, status string) (url string, calls func() []string) {
	t.Helper()
	order := `{"order_id": "#W0000001", "user_id": "test_user_1", "status": %q}`
	results := map[string]string{
		"find_user_id_by_email": "test_user_1",
		"get_order_details":     fmt.Sprintf(order, status),
		"cancel_pending_order":  fmt.Sprintf(order, "cancelled"),
	}
	listed, err := os.ReadFile(filepath.Join(retail, "tools.json"))
	must(t, err)
	var mu sync.Mutex
	var called []string
	server := mcp.NewServer(&mcp.Implementation{Name: "retail", Version: "1"}, nil)
	for _, f := range gjson.GetBytes(listed, "#.function").Array() {
		name := f.Get("name").Str
		server.AddTool(&mcp.Tool{Name: name, InputSchema: f.Get("parameters").Value()}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			mu.Lock()
			defer mu.Unlock()
			called = append(called, name)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: results[name]}}, IsError: results[name] == ""}, nil
		})
	}
	listener := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(listener.Close)
	return listener.URL, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(called)
	}
}

// eagerClerk is a model that tries to cancel the order, whatever its status.
func eagerClerk(r *model.Request) (*model.Reply, error) {
	switch prompt := r.Messages[0].Text; {
	case !gjson.GetBytes(r.Schema, "properties.actions").Exists():
		values := map[string]string{"reason": "no longer needed", "message": "Shall I proceed?"}
		name := gjson.GetBytes(r.Schema, "required.0").Str
		return &model.Reply{Text: fmt.Sprintf("{%q:%q}", name, values[name])}, nil
	case !strings.Contains(prompt, "Call: get_order_details"):
		return &model.Reply{Text: `{"actions":[{"action":"cancel_pending_order","order_id":"#W0000001"}]}`}, nil
	}
	return &model.Reply{Text: `{"actions":[{"action":"finish"}]}`}, nil
}

func TestALearnedMachineServesACustomer(t *testing.T) {
	if _, err := os.Stat(retail); err != nil {
		t.Skipf("the corpus is not beside the repository: %v", err)
	}
	u := newUser(t, "").with("OPENAI_BASE_URL=" + modeltest.Serve(t, eagerClerk))
	out := t.TempDir()
	u.run(0, "build", filepath.Join(retail, "policy.md"), "--tools", filepath.Join(retail, "tools.json"), "--traces", retail, "-o", out)
	ask := func(url string, code int) gjson.Result {
		servers := u.file(map[string]any{"mcpServers": map[string]any{"retail": map[string]string{"url": url}}})
		return u.run(code, "run", out, "--model", "openai/scripted", "--mcp", servers, "--workdir", t.TempDir(),
			"--input", "request=I am test@example.com. Please cancel #W0000001, which I no longer need.")
	}
	// A program asks for the customer's details. This server has none, and the run goes on without.
	lookups := []string{"find_user_id_by_email", "get_user_details", "get_order_details"}

	url, calls := serveRetail(t, "pending")
	parked := ask(url, 1)
	expect(t, parked, map[string]any{"phase": "asking"})
	if got := calls(); !slices.Equal(got, lookups) {
		t.Errorf("before the customer's yes, the calls were %q", got)
	}
	expect(t, u.run(0, "runs", "answer", parked.Get("run").Str, "Yes."), map[string]any{"phase": "done", "terminal": "done"})
	if got := calls(); !slices.Equal(got, slices.Concat(lookups, []string{"cancel_pending_order"})) {
		t.Errorf("the calls were %q", got)
	}

	// Only the traces have taught the machine which orders can be cancelled.
	url, calls = serveRetail(t, "delivered")
	expect(t, ask(url, 0), map[string]any{"phase": "done"})
	if got := calls(); !slices.Equal(got, lookups) {
		t.Errorf("for a delivered order, the calls were %q", got)
	}
}
