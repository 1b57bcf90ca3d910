package trace

import (
	"regexp"
	"strings"
	"sync"
)

// refusal matches how the clients word a call that a person, a permission rule or a hook stopped.
var refusal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:<tool_use_error>|Error: |Script error:\s*)?(?:` + strings.Join([]string{
		// Claude Code
		`The user doesn.t want to (?:proceed|take this action)`,
		`\[Request interrupted by user for tool use`,
		`Permission (?:to use|for this) (?s:.*)(?:has been|was) (?:auto-)?denied`,
		`Claude requested permissions? to`,
		`This (?:Bash )?command (?:requires approval|contains multiple operations)`,
		`(?:Hook )?PreToolUse:`,
		`(?:\S+ operation b|B)locked by (?:a )?hook`,
		// Codex
		`(?:exec command |patch )?rejected by user`,
		`patch rejected:`,
		`\w+ failed.*Rejected\(`,
		`approval policy is \S+ reject command`,
		`(?:Command|Tool call) blocked by PreToolUse hook`,
		// Gemini CLI
		`\[Operation Cancelled\] Reason: User (?:denied|did not allow)`,
		`Tool execution (?:blocked|(?:for \S+ )?denied)`,
		// OpenCode
		`The user (?:rejected permission|has specified a rule which prevents)`,
	}, "|") + `)`)
})

func isRefusal(result string) bool { return refusal().MatchString(result) }

// reasonGiven returns what the user wrote when refusing a call, if anything.
func reasonGiven(refusal string) string {
	for _, lead := range [...]string{"the user said:", "with the following feedback:"} {
		if _, reason, ok := strings.Cut(refusal, lead); ok {
			return cutInjections(reason)
		}
	}
	return ""
}
