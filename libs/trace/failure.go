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
	result = withoutFrame(result)
	first, _, _ := strings.Cut(result, "\n")
	last := result[strings.LastIndexByte(result, '\n')+1:]
	return startsWithError(first) || exitedBadly(first) || exitedBadly(last)
}

// withoutFrame drops the lines that Codex puts before an exit code, and those that Gemini CLI puts after one.
func withoutFrame(result string) string {
	for hasPrefix(result, "Chunk ID: ", "Wall time: ") {
		_, result, _ = strings.Cut(result, "\n")
	}
	for {
		end := strings.LastIndexByte(result, '\n')
		if end < 0 || !hasPrefix(result[end+1:], "Process Group PGID: ", "Background PIDs: ", "Signal: ", "</untrusted_context>") {
			return result
		}
		result = result[:end]
	}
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

func objectShowsFailure(object string) bool {
	for name, value := range gjson.Parse(object).ForEach {
		switch name.Str {
		case "error", "isError":
			if truthy(value) {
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
