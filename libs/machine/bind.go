package machine

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/rule"
)

// The parts of a result that a tool state can bind.
const (
	BindOK       = "ok"
	BindExitCode = "exit_code"
	BindOutput   = "output"
	BindError    = "error"
	BindResult   = "result"
)

// BindField returns the part of a result that a name stands for in a rule's condition.
func BindField(name string) string {
	if name == rule.WholeResult {
		return BindResult
	}
	return BindResult + "." + name
}

// A bind is a variable, by index, and the part of a result that it takes.
type bind struct {
	variable   int
	part, path string
}

func parseBind(variable int, source string) (bind, bool) {
	part, path, dotted := strings.Cut(source, ".")
	plain := part == BindOK || part == BindExitCode || part == BindOutput || part == BindError
	return bind{variable, part, path}, part == BindResult || plain && !dotted
}

var exitCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)exit(?:ed with)?[ _](?:code|status)"?:? ?([1-9]\d{0,2})\b`)
})

func (b bind) value(r operation.Result) guard.Value {
	switch {
	case b.part == BindOK:
		return !r.Failed
	case b.part == BindExitCode && r.Failed:
		if match := exitCode().FindStringSubmatch(r.Text); match != nil {
			code, _ := strconv.ParseInt(match[1], 10, 64) // The pattern admits only digits.
			return code
		}
		return int64(1)
	case b.part == BindExitCode:
		return int64(0)
	case b.part == BindOutput, b.part == BindError && r.Failed:
		return r.Text
	case b.part == BindError:
		return ""
	case r.Failed:
		return nil
	}
	return guard.FromJSON(operation.First(operation.Record(r.Text), b.path))
}
