package trace

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/skillwright/skillwright/contracts"
)

// A threadReader turns the live lines of one thread into steps.
type threadReader struct {
	conversation
	// steps has an entry for each event. Its event is filled in at the end, when the results are known.
	steps []step
	// launches holds, by the index of a call, what its result says of a subagent.
	launches map[int]claudeToolResult
	// calls finds the event of a call by its id.
	calls map[string]int
	// replies holds the usage of each reply. All its lines repeat it, and the last has the final count.
	replies map[string]reply
}

type reply struct {
	step  int
	usage contracts.Usage
}

func readThread(t *thread) *threadReader {
	r := &threadReader{launches: map[int]claudeToolResult{}, calls: map[string]int{}, replies: map[string]reply{}}
	lines := t.live()
	for i, line := range lines {
		switch line.Type {
		case "assistant":
			r.readAssistant(line)
		case "user":
			r.readUser(line, lines[i+1:])
		case "attachment":
			if text := withoutInjections(line.Attachment.queued); text != "" {
				r.user(text)
			}
		}
		r.keepUp(line)
	}
	for _, line := range lines {
		if i, ok := r.calls[line.Attachment.blocked]; ok {
			r.events[i].Denied, r.events[i].Error, r.events[i].Unfinished = true, true, false
		}
	}
	for _, reply := range r.replies {
		if len(r.steps) > 0 {
			r.steps[reply.step].usage = sum(r.steps[reply.step].usage, reply.usage)
		}
	}
	for i, e := range r.events {
		if r.steps[i].event = e; e.Kind == contracts.EventTool && !e.Error {
			r.steps[i].noteSkill()
		}
	}
	return r
}

// keepUp adds a step for each event that a line has added.
func (r *threadReader) keepUp(line *claudeLine) {
	for len(r.steps) < len(r.events) {
		r.steps = append(r.steps, step{time: line.Timestamp, uuid: line.UUID})
	}
}

func (r *threadReader) readAssistant(line *claudeLine) {
	m := &line.Message
	if m.Model == "<synthetic>" {
		return // the client's own notice, such as an error of the API
	}
	calls := slices.DeleteFunc(m.Content.calls(), func(c call) bool {
		_, repeated := r.calls[c.id]
		return c.name == "" || repeated && r.events[r.calls[c.id]].Unfinished
	})
	r.assistant(m.Content.message(), calls)
	for i, c := range calls {
		if c.id != "" {
			r.calls[c.id] = len(r.events) - len(calls) + i
		}
	}
	last := reply{step: max(len(r.events)-1, 0), usage: m.Usage.usage()}
	switch {
	case last.usage == contracts.Usage{}:
	case m.ID != "":
		r.replies[m.ID] = last
	default:
		r.replies[strconv.Itoa(len(r.replies))] = last
	}
}

func (r *threadReader) readUser(line *claudeLine, following []*claudeLine) {
	for _, a := range line.Message.Content.answers() {
		r.readResult(line, a)
	}
	typed := line.typed()
	if typed == "" {
		return
	}
	skill := ""
	if name, args, ok := slashCommand(typed); ok {
		if !loadsSkill(name, following) {
			return
		}
		skill, typed = skillName(name), strings.TrimSpace("/"+name+" "+args)
	}
	r.user(typed)
	r.keepUp(line)
	last := &r.steps[len(r.steps)-1]
	last.prompt, last.starts = line.isPrompt(), skill
}

func (r *threadReader) readResult(line *claudeLine, a answer) {
	i, ok := r.finish(a)
	if !ok {
		return
	}
	r.launches[i] = line.ToolResult
	switch e := &r.events[i]; {
	case line.DenialKind != "", line.ToolResult.rejected, e.Error && isRefusal(e.Result):
		e.Denied, e.Error = true, true
		if _, said, ok := strings.Cut(e.Result, "the user said:"); ok {
			r.user(cutInjections(said))
		}
	case !e.Error && (e.Name == "AskUserQuestion" || e.Name == "ExitPlanMode"):
		r.user(e.Result)
	}
}

// refusal matches how the client words a call that a person, a permission rule or a hook stopped.
var refusal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:<tool_use_error>|Error: )?(?:` + strings.Join([]string{
		`The user doesn.t want to (?:proceed|take this action)`,
		`\[Request interrupted by user for tool use`,
		`Permission (?:to use|for this) (?s:.*)(?:has been|was) (?:auto-)?denied`,
		`Claude requested permissions? to`,
		`This (?:Bash )?command (?:requires approval|contains multiple operations)`,
		`(?:Hook )?PreToolUse:`,
		`(?:\S+ operation b|B)locked by (?:a )?hook`,
	}, "|") + `)`)
})

func isRefusal(result string) bool { return refusal().MatchString(result) }
