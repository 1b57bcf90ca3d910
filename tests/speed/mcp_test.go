//go:build unix

package speed

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type object = map[string]any

// connect starts the MCP server, and returns the official SDK's session with it.
func (d desk) connect(b *testing.B) *mcp.ClientSession {
	b.Helper()
	transport := &mcp.CommandTransport{Command: d.command(b, "mcp", "--workdir", "work")}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil).Connect(b.Context(), transport, nil)
	must(b, err)
	return session
}

// benchMCP times calls from the request to the decoded result, on a server that stays up.
func (d desk) benchMCP(b *testing.B) {
	call := func(b *testing.B, session *mcp.ClientSession, tool string, args object) object {
		b.Helper()
		result, err := session.CallTool(b.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
		if must(b, err); result.IsError {
			b.Fatalf("%s: %v", tool, result.Content[0])
		}
		content, _ := result.StructuredContent.(object)
		return content
	}
	b.Run("start-and-list", func(b *testing.B) {
		for b.Loop() {
			session := d.connect(b)
			call(b, session, "find_skills", object{})
			must(b, session.Close())
		}
	})

	session := d.connect(b)
	defer session.Close()
	made := object{"skill": "made", "inputs": object{"request": "Go."}}
	for _, c := range []struct {
		tool string
		args object
	}{
		{"find_skills", object{"query": "mark a stage"}},
		{"read_skill", object{"skill": "made", "task": "find a file"}},
		{"run_skill", made},
	} {
		b.Run(c.tool, func(b *testing.B) {
			// The first call also pays for what the server loads once.
			if got := call(b, session, c.tool, c.args); c.tool == "run_skill" && got["phase"] != "done" {
				b.Fatal(got)
			}
			for b.Loop() {
				call(b, session, c.tool, c.args)
			}
		})
	}
	b.Run("start-and-cancel", func(b *testing.B) {
		for b.Loop() {
			call(b, session, "cancel_run", object{"run": call(b, session, "start_steps", made)["run"]})
		}
	})
	b.Run("report_step", func(b *testing.B) {
		at := call(b, session, "start_steps", made)
		for b.Loop() {
			if at = call(b, session, "report_step", object{"run": at["run"], "step": at["step"], "text": ""}); at["phase"] == "done" {
				b.StopTimer()
				at = call(b, session, "start_steps", made)
				b.StartTimer()
			}
		}
	})
}
