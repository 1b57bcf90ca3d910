// Package tools makes the calls of a run: to a shell and files in its work folder, and to MCP servers.
//
// A call ends in one of three ways, which a caller that must not repeat an
// effect has to tell apart: with a result, even a failed one; with a
// [NotSentError], if it surely never began; or with any other error, if its
// outcome is unknown.
package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// A Config says which tools a box holds, and what they may reach.
type Config struct {
	// Workdir is where commands run and files may be written. Empty means the current folder.
	Workdir string
	// SkillDir holds the skill's files. They can be read, and its scripts run.
	SkillDir string
	Servers  []contracts.MCPServer
	// Sandbox confines the local tools. It is false only if the user says so.
	Sandbox bool
	// Network lets sandboxed commands use the network.
	Network bool
	// Readable names further folders that may be read.
	Readable []string
	// Private names folders that must stay closed, besides the home folder and SKILLWRIGHT_HOME.
	Private []string
}

// A Tool is something that a run can call.
type Tool struct {
	Name, Description string
	// Schema is the JSON Schema of its arguments.
	Schema jsontext.Value
	Effect contracts.Effect
	// Idempotent says that making a call twice does no more than making it once.
	Idempotent bool
	// Local says that it works in the work folder.
	Local bool
}

// A NotSentError says that a call surely never began, so that making it again repeats nothing.
type NotSentError struct{ Err error }

func (e *NotSentError) Error() string { return e.Err.Error() }
func (e *NotSentError) Unwrap() error { return e.Err }

// A Box holds the tools of a run. It is safe for concurrent use.
type Box struct {
	// entries is sorted by name.
	entries   []entry
	workspace *workspace
	servers   []*server
}

type entry struct {
	Tool
	// server and remote are the names of an MCP tool's server, and of the tool there.
	server, remote string
	call           func(context.Context, jsontext.Value) (operation.Result, error)
}

// Open connects to the servers. All else is left until a tool needs it.
func Open(ctx context.Context, c Config) (*Box, error) {
	w, err := newWorkspace(c)
	if err != nil {
		return nil, err
	}
	b := &Box{workspace: w}
	for _, tool := range builtins {
		b.entries = append(b.entries, tool.in(w))
	}
	if err := b.connect(ctx, c.Servers); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	slices.SortFunc(b.entries, func(a, b entry) int { return cmp.Compare(a.Name, b.Name) })
	return b, nil
}

// Ready returns why the local tools cannot run, without waiting for their first call.
func (b *Box) Ready() error { return b.workspace.prepare() }

// List returns the tools, sorted by name.
func (b *Box) List() []Tool {
	list := make([]Tool, len(b.entries))
	for i := range b.entries {
		list[i] = b.entries[i].Tool
	}
	return list
}

// Find returns the tool that has a name, here or in any client.
func (b *Box) Find(name string) (Tool, bool) {
	if e := b.find(name); e != nil {
		return e.Tool, true
	}
	return Tool{}, false
}

// find tries ever looser readings of a name. One that fits several tools fits none,
// and one that names a server fits only a tool of that server.
func (b *Box) find(name string) *entry {
	server, bare := splitName(name)
	for _, fits := range [...]func(*entry) bool{
		func(e *entry) bool { return e.Name == name },
		func(e *entry) bool { return !e.Local && e.remote == bare },
		func(e *entry) bool { return e.Local && e.Name == builtinFor(name) },
		func(e *entry) bool { return !e.Local && operation.OfTool(e.Name) == operation.OfTool(name) },
	} {
		var found *entry
		for i := range b.entries {
			switch e := &b.entries[i]; {
			case !fits(e), server != "" && e.server != server:
			case found != nil:
				return nil
			default:
				found = e
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// qualify returns the name that clients give to a server's tool.
func qualify(server, tool string) string { return "mcp__" + server + "__" + tool }

// splitName undoes qualify. Any other name has no server.
func splitName(name string) (server, tool string) {
	rest, qualified := strings.CutPrefix(name, "mcp__")
	if server, tool, ok := strings.Cut(rest, "__"); qualified && ok {
		return server, tool
	}
	return "", name
}

// Call makes one call. A non-zero exit, bad arguments and a tool's own error
// are failed results. An error other than a [NotSentError] leaves the outcome unknown.
func (b *Box) Call(ctx context.Context, name string, args jsontext.Value) (operation.Result, error) {
	if err := context.Cause(ctx); err != nil {
		return operation.Result{}, &NotSentError{err}
	}
	if len(args) == 0 {
		args = jsontext.Value("{}")
	}
	switch e := b.find(name); {
	case e == nil:
		return operation.Result{}, &NotSentError{fmt.Errorf("no one tool is named %q: check the name, or add the MCP server that has it", name)}
	case args.Kind() != '{' || !args.IsValid():
		return failure(errors.New("the arguments must be one JSON object")), nil
	default:
		return e.call(ctx, args)
	}
}

// Close stops the servers and removes the temporary folder.
func (b *Box) Close() error {
	for _, s := range b.servers {
		s.close()
	}
	return b.workspace.close()
}

func failure(err error) operation.Result {
	return operation.Result{Text: "Error: " + err.Error(), Failed: true}
}
