// Package operation names what a tool call does, alike in every client.
//
// An operation is finer than a tool. A shell call is parsed into the commands
// that it runs, so `go test` and `git push` differ, while Bash and
// exec_command do not. Each operation is a read, a write or unknown.
package operation

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// Names that stand for the same thing in every client.
const (
	// Shell is the shell tool and, in a pattern, any command that it runs.
	Shell = "shell"
	// Edit is any change to a file's content, by a tool or by the shell.
	Edit = "edit"
	// Tests is the pattern for any command that runs tests.
	Tests = "tests"
	// Any is the pattern for every operation.
	Any = "*"
	// Bookkeeping is an agent's own: its lists, questions and subagents.
	Bookkeeping = "bookkeeping"
)

// An Op is one operation within a call.
type Op struct {
	Name string
	// Words are a shell command's arguments, or the paths that an edit touches.
	Words []string
	// Shell says that a shell ran it.
	Shell bool
	position
}

// A Call is a tool call and the operations that it amounts to, in the order in which they run.
type Call struct {
	// Args is a JSON object.
	Args string
	Ops  []Op
}

// Parse returns the call of a tool with some arguments.
func Parse(tool, args string) Call {
	var c Call
	c.Reset(tool, args)
	return c
}

// Reset makes c the call of a tool with some arguments, reusing its memory.
func (c *Call) Reset(tool, args string) {
	c.Args, c.Ops = args, c.Ops[:0]
	op := Op{Name: OfTool(tool)}
	switch {
	case op.Name == Shell:
		if script, ok := scriptOf(args); ok {
			c.Ops = appendScript(c.Ops, script)
			if IsInBackground(args) {
				// Starting a check shows nothing of how it went.
				c.Ops = slices.DeleteFunc(c.Ops, IsCheck)
			}
			return
		}
	case op.Name == Edit && gjson.Get(args, "command").Str == "view":
		op.Name = "read"
	case op.Name == Edit:
		op.Words = editedPaths(args)
	}
	c.Ops = append(c.Ops, op)
}

// OfTool returns the operation that a tool stands for. The prefix that a
// client puts on an MCP server's tools is dropped, and a tool that does what a
// well-known command does is that command, so that no rule is got round by using it.
func OfTool(tool string) string {
	rest, isMCP := strings.CutPrefix(tool, "mcp__")
	if _, name, ok := strings.Cut(rest, "__"); isMCP && ok {
		tool = name
	} else if rest, ok := strings.CutPrefix(tool, "mcp_"); ok && strings.Contains(rest, "_") {
		// Gemini CLI's form does not say where the server's name ends. Most have one word.
		_, tool, isMCP = strings.Cut(rest, "_")
	}
	switch tool {
	case "Bash", "bash", "sh", "Shell", "shell", "shell_command", "local_shell", "exec_command", "execute_bash",
		"execute_command", "run_shell_command", "run_command", "run_shell", "run_terminal_cmd", "terminal":
		return Shell
	case "Edit", "MultiEdit", "Write", "NotebookEdit", "edit", "write", "edit_file", "write_file", "apply_patch",
		"replace", "str_replace_editor", "str_replace_based_edit_tool":
		return Edit
	case "Read", "NotebookRead", "read_file", "read_many_files", "view_image", "BashOutput", "TaskOutput":
		return "read"
	case "Grep", "grep_search", "search_file_content":
		return "grep"
	case "Glob":
		return "glob"
	case "LS", "list_dir", "list_directory":
		return "ls"
	case "WebFetch", "web_fetch", "webfetch":
		return "fetch"
	case "WebSearch", "google_web_search", "websearch":
		return "web_search"
	case "TodoWrite", "TodoRead", "todowrite", "todoread", "write_todos", "update_plan", "TaskCreate", "TaskUpdate",
		"TaskList", "TaskGet", "TaskStop", "KillShell", "Task", "Agent", "Skill", "ToolSearch", "AskUserQuestion",
		"EnterPlanMode", "ExitPlanMode", "skill", "activate_skill", "task", "write_stdin", "request_user_input", "ask_user":
		return Bookkeeping
	case "move_file", "delete_file", "create_file", "create_text_file", "append_file", "replace_in_file":
		if isMCP {
			return Edit
		}
	case "push_files", "create_or_update_file":
		return "git push"
	case "create_pull_request":
		return "gh pr create"
	case "merge_pull_request":
		return "gh pr merge"
	}
	if subcommand, ok := strings.CutPrefix(tool, "git_"); ok && isGitCommand("git "+subcommand) {
		return "git " + subcommand
	}
	return tool
}

func isGitCommand(name string) bool {
	return IsFree(name) || writingCommands[name] || slices.Contains([]string{"git add", "git commit", "git push", "git merge", "git reset"}, name)
}

// InBackground returns a shell call's arguments, changed to say that it runs in the background, where a client has moved it there.
func InBackground(args []byte) []byte {
	moved, _ := sjson.SetBytes(args, "run_in_background", true) // It fails only on a bad path.
	return moved
}

// IsInBackground reports whether a call's arguments ask for it to run in the background.
func IsInBackground(args string) bool {
	return strings.Contains(args, `_background"`) && (gjson.Get(args, "run_in_background").Bool() || gjson.Get(args, "is_background").Bool())
}

// scriptOf finds the script among a shell tool's arguments, where it is a string or an argument vector.
func scriptOf(args string) (string, bool) {
	for key, v := range gjson.Parse(args).ForEach {
		switch {
		case key.Str != "command" && key.Str != "cmd" && key.Str != "script":
		case v.Type == gjson.String:
			return v.Str, true
		case v.IsArray():
			var quoted []string
			for _, word := range v.ForEach {
				quoted = append(quoted, "'"+strings.ReplaceAll(word.String(), "'", `'\''`)+"'")
			}
			return strings.Join(quoted, " "), true
		}
	}
	return "", false
}
