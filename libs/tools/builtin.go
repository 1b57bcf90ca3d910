package tools

import (
	"context"
	"errors"
	"io/fs"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// A builtin is a tool that works in the work folder.
type builtin struct {
	name, description, schema string
	effect                    contracts.Effect
	idempotent                bool
	run                       handler
}

type handler func(*workspace, context.Context, arguments) (operation.Result, error)

var builtins = []builtin{
	{
		name: "shell", effect: contracts.EffectUnknown, run: (*workspace).shell,
		description: "Run a bash command in the work folder. Each call has a new shell, and what it starts ends with it.",
		schema: `{"type":"object","properties":{"command":{"type":"string"},` +
			`"timeout":{"type":"integer","description":"In milliseconds. 120000 by default."}},"required":["command"]}`,
	},
	{
		name: "read", effect: contracts.EffectRead, idempotent: true, run: inProcess((*workspace).read),
		description: "Read a text file, with its lines numbered.",
		schema: `{"type":"object","properties":{"file_path":{"type":"string"},"offset":{"type":"integer","description":"The first line, from 1."},` +
			`"limit":{"type":"integer","description":"How many lines."}},"required":["file_path"]}`,
	},
	{
		name: "write", effect: contracts.EffectWrite, idempotent: true, run: inProcess((*workspace).write),
		description: "Create a file, or replace all of one that you have read.",
		schema:      `{"type":"object","properties":{"file_path":{"type":"string"},"content":{"type":"string"}},"required":["file_path","content"]}`,
	},
	{
		name: "edit", effect: contracts.EffectWrite, run: inProcess((*workspace).edit),
		description: "Replace some text in a file. It must occur exactly once, unless replace_all is set. An empty old_string adds to the end.",
		schema: `{"type":"object","properties":{"file_path":{"type":"string"},"old_string":{"type":"string"},"new_string":{"type":"string"},` +
			`"replace_all":{"type":"boolean"}},"required":["file_path","old_string","new_string"]}`,
	},
	{
		name: "list", effect: contracts.EffectRead, idempotent: true, run: inProcess((*workspace).list),
		description: "List a folder, by default the work folder.",
		schema:      `{"type":"object","properties":{"path":{"type":"string"}}}`,
	},
	{
		name: "glob", effect: contracts.EffectRead, idempotent: true, run: inProcess((*workspace).glob),
		description: "Find the files whose paths match a pattern, such as **/*.go.",
		schema:      `{"type":"object","properties":{"pattern":{"type":"string"},"path":{"type":"string"}},"required":["pattern"]}`,
	},
	{
		name: "grep", effect: contracts.EffectRead, idempotent: true, run: inProcess((*workspace).grep),
		description: "Search files for the lines that match a regular expression.",
		schema: `{"type":"object","properties":{"pattern":{"type":"string"},"path":{"type":"string"},` +
			`"glob":{"type":"string","description":"Which files, such as *.go."}},"required":["pattern"]}`,
	},
}

// in returns the tool as it works in a workspace.
func (t builtin) in(w *workspace) entry {
	return entry{
		Tool: Tool{Name: t.name, Description: t.description, Schema: jsontext.Value(t.schema), Effect: t.effect, Idempotent: t.idempotent, Local: true},
		call: func(ctx context.Context, args jsontext.Value) (operation.Result, error) {
			if err := w.prepare(); err != nil {
				return operation.Result{}, &NotSentError{err}
			}
			return t.run(w, ctx, arguments(gjson.ParseBytes(args)))
		},
	}
}

// inProcess makes a handler of a file tool, whose errors are its own and so are results.
func inProcess(run func(*workspace, context.Context, arguments) (string, error)) handler {
	return func(w *workspace, ctx context.Context, args arguments) (operation.Result, error) {
		bounded, cancel := context.WithTimeout(ctx, defaultTimeout)
		defer cancel()
		text, err := run(w, bounded, args)
		if errors.Is(err, fs.ErrNotExist) {
			err = w.missing(bounded)
		}
		if err != nil {
			return failure(err), context.Cause(ctx)
		}
		return operation.Result{Text: clip(text)}, nil
	}
}

// builtinFor returns the name of the built-in tool that a client's tool would be.
func builtinFor(name string) string {
	switch {
	case name == "Write", name == "write", name == "write_file":
		return "write"
	case operation.OfTool(name) == "ls":
		return "list"
	}
	return operation.OfTool(name)
}
