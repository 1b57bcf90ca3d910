package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// A threadReader turns the live lines of one thread into steps.
type threadReader struct {
	draft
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

func readThread(lines []*claudeLine) *threadReader {
	r := &threadReader{launches: map[int]claudeToolResult{}, calls: map[string]int{}, replies: map[string]reply{}}
	for i, line := range lines {
		switch line.kind {
		case "assistant":
			r.readAssistant(line)
		case "user":
			r.readUser(line, lines[i+1:])
		case "attachment":
			if text := withoutInjections(line.queued); text != "" {
				r.user(text)
			}
		}
		r.keepUp(line)
	}
	for _, line := range lines {
		if i, ok := r.calls[line.blocked]; ok {
			r.events[i].Denied, r.events[i].Error, r.events[i].Unfinished = true, true, false
		}
	}
	for _, reply := range r.replies {
		if len(r.steps) > 0 {
			r.steps[reply.step].usage = r.steps[reply.step].usage.Plus(reply.usage)
		}
	}
	return r
}

// keepUp adds a step for each event that a line has added.
func (r *threadReader) keepUp(line *claudeLine) {
	for len(r.steps) < len(r.events) {
		s := step{time: line.time}
		if line.uuid != "" {
			s.origin = line.uuid + line.time
		}
		r.steps = append(r.steps, s)
	}
}

func (r *threadReader) readAssistant(line *claudeLine) {
	m := &line.message
	calls := slices.DeleteFunc(m.content.calls(), func(c call) bool {
		_, repeated := r.calls[c.id]
		return c.name == "" || repeated && r.events[r.calls[c.id]].Unfinished
	})
	r.assistant(m.content.message(), calls)
	for i, c := range calls {
		if c.id != "" {
			r.calls[c.id] = len(r.events) - len(calls) + i
		}
	}
	last := reply{step: max(len(r.events)-1, 0), usage: m.usage}
	switch {
	case last.usage == contracts.Usage{}:
	case m.id != "":
		r.replies[m.id] = last
	default:
		r.replies[strconv.Itoa(len(r.replies))] = last
	}
}

func (r *threadReader) readUser(line *claudeLine, following []*claudeLine) {
	for _, a := range line.message.content.answers() {
		a.denied = line.result.denied
		if i, ok := r.answer(a); ok && line.result.agent != "" {
			r.launches[i] = line.result
		} else if ok && line.result.detached {
			r.events[i].Args = operation.InBackground(r.events[i].Args)
		}
	}
	typed := line.typed()
	if typed == "" {
		return
	}
	var skills []string
	if name, args, ok := slashCommand(typed); ok {
		if !loadsSkill(name, following) {
			return
		}
		skills, typed = []string{skillName(name)}, strings.TrimSpace("/"+name+" "+args)
	}
	r.user(typed)
	r.keepUp(line)
	last := r.latest()
	last.prompt, last.starts = line.isPrompt(), skills
}
