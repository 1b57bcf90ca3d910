package trace

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A handle is one of these and then the number by which the client knows something that still runs.
const (
	processHandle = "process "
	scriptHandle  = "script "
)

// A codexResult is a tool's output without the client's wrapping.
type codexResult struct {
	text   string
	failed bool
	// handle is set if the work goes on.
	handle string
}

// parseCodexResult reads an output in any of the forms that versions of the client give it. None has a flag for errors.
func parseCodexResult(output string) codexResult {
	if res, ok := parseCodexObject(output); ok {
		return res
	}
	if !hasPrefix(output, "Chunk ID: ", "Wall time: ", "Exit code: ") {
		failed := LooksFailed(output) || isRefusal(output) || hasPrefix(output,
			"apply_patch verification failed", "aborted", "failed to parse function arguments", "unsupported call",
			"failed in sandbox", "execution error", "exec_command failed", "write_stdin failed", "tool call error")
		return codexResult{text: output, failed: failed}
	}
	header, text, _ := strings.Cut(output, "Output:")
	res := codexResult{text: strings.TrimPrefix(text, "\n")}
	for line := range strings.Lines(header) {
		line = strings.TrimSpace(line)
		if id, ok := strings.CutPrefix(line, "Process running with session ID "); ok {
			res.handle = processHandle + id
		}
		res.failed = res.failed || exitedBadly(line) || line == "aborted by user"
	}
	return res
}

// parseCodexObject reads {"output", "metadata": {"exit_code"}}, and the flat form in which a script gets a command's result.
func parseCodexObject(output string) (res codexResult, ok bool) {
	if !strings.HasPrefix(output, "{") {
		return res, false
	}
	var text, status gjson.Result
	for name, value := range gjson.Parse(output).ForEach {
		switch name.Str {
		case "output":
			text = value
		case "metadata":
			status = value.Get("exit_code")
		case "exit_code":
			status = value
		case "session_id":
			if value.Type == gjson.Number {
				res.handle = processHandle + value.Raw
			}
		}
	}
	if status.Type == gjson.Number {
		res.handle = ""
	}
	res.text, res.failed = textOf(text), status.Int() != 0
	return res, text.Type == gjson.String && (status.Type == gjson.Number || res.handle != "")
}

// parseScriptOutput splits the output of exec into the state of the script and what it printed.
func parseScriptOutput(parts content) (script codexResult, printed content, ok bool) {
	if len(parts) == 0 || !hasPrefix(parts[0].text, "Script completed\n", "Script failed\n", "Script terminated\n", scriptRunning) {
		return script, nil, false
	}
	header, text, _ := strings.Cut(parts[0].text, "Output:\n")
	if printed = parts[1:]; text != "" {
		printed = append(content{{text: text}}, printed...)
	}
	if strings.HasPrefix(header, scriptRunning) {
		script.handle = scriptHandle + between(header, scriptRunning, "\n")
	}
	script.failed = hasPrefix(header, "Script failed", "Script terminated")
	return script, printed, true
}

const scriptRunning = "Script running with cell ID "
