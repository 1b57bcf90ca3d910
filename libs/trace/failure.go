package trace

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// exitLine matches a whole line that reports a command's exit code.
var exitLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[\[(]?(?:exit[ _](?:code|status)|(?:process |command )?exited with (?:exit )?(?:code|status))[:= ] *(-?\d+)[.\])]?$`)
})

// LooksFailed reports whether the text of a result, which carries no flag, plainly shows an error.
func LooksFailed(result string) bool {
	result = strings.TrimSpace(result)
	if strings.HasPrefix(result, "{") && strings.HasSuffix(result, "}") {
		return objectShowsFailure(result)
	}
	result, killed := withoutFrame(result)
	first, _, _ := strings.Cut(result, "\n")
	last := result[strings.LastIndexByte(result, '\n')+1:]
	return killed || startsWithError(first) || exitedBadly(first) || exitedBadly(last) || first == result && declines(first)
}

// withoutFrame drops the lines that Codex puts before an exit code, and those that Gemini CLI
// puts after one. It reports whether they say that the command was killed or cancelled.
func withoutFrame(result string) (_ string, killed bool) {
	for hasPrefix(result, "Chunk ID: ", "Wall time: ", "<untrusted_context") {
		_, result, _ = strings.Cut(result, "\n")
	}
	killed = hasPrefix(result, "Command was cancelled", "Command was automatically cancelled")
	for {
		end := strings.LastIndexByte(result, '\n')
		line := result[end+1:]
		if end < 0 || !hasPrefix(line, "Process Group PGID: ", "Background PIDs: ", "Signal: ", "</untrusted_context>") {
			return result, killed
		}
		signal, isSignal := strings.CutPrefix(line, "Signal: ")
		result, killed = result[:end], killed || isSignal && signal != "0" && signal != "(none)"
	}
}

// declines reports whether a one-line result is a tool's plain no, such as "Account not found".
func declines(line string) bool {
	const longest = 80
	if len(line) > longest {
		return false
	}
	line = strings.ToLower(strings.TrimRight(line, ".!"))
	words := strings.Fields(line)
	counted := len(words) > 1 && strings.Trim(words[len(words)-2], "0123456789") == ""
	return hasPrefix(line, "invalid ", "no such ", "unauthorized", "failed to ") || strings.HasSuffix(line, "not found") ||
		len(words) <= 3 && !counted && (strings.HasSuffix(line, " failed") || strings.HasSuffix(line, " denied"))
}

// startsWithError leaves out "Errors: 0", "Error.tsx" and "error handling".
func startsWithError(line string) bool {
	if rest, ok := strings.CutPrefix(line, "Error"); ok {
		return rest == "" || strings.IndexByte(": \t\r!,[(", rest[0]) >= 0
	}
	return strings.HasPrefix(line, "error:") || strings.HasPrefix(line, "ERROR:")
}

func exitedBadly(line string) bool {
	const longest = 64
	if len(line) > longest {
		return false
	}
	match := exitLine().FindStringSubmatch(strings.TrimSpace(line))
	return match != nil && strings.Trim(match[1], "-0") != ""
}

// maxEnvelope is the most members that an object has if it tells of the call, and is no record with a state of its own.
const maxEnvelope = 3

func objectShowsFailure(object string) bool {
	for name, value := range gjson.Parse(object).ForEach {
		switch name.Str {
		case "error", "isError":
			if truthy(value) {
				return true
			}
		case "ok", "success", "authenticated", "verified", "status":
			if (value.Type == gjson.False || value.Str == "error") && gjson.Get(object, "@keys.#").Int() <= maxEnvelope {
				return true
			}
		case "exit_code", "exitCode", "returncode":
			if value.Int() != 0 {
				return true
			}
		}
	}
	return false
}

func truthy(v gjson.Result) bool {
	switch v.Type {
	case gjson.String:
		return v.Str != ""
	case gjson.JSON:
		return strings.Trim(v.Raw, "{}[] \t\r\n") != ""
	default:
		return v.Bool()
	}
}
