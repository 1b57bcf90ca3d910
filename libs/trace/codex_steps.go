package trace

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A codexReader turns the items of a rollout into steps.
//
// Calls and events are not one to one. A script given to exec makes any number of calls, and
// a command that outlasts its call is polled by later ones, which only add to its result.
type codexReader struct {
	draft
	// pending holds, by the id of a call, what it asked for.
	pending map[string][]request
	// running holds, by its handle, what a process or a script has yet to report on.
	running map[string][]request
}

// A request is a call of a tool, by the model or by its script.
type request struct {
	// id is that of its open call. It is empty if the request has no event of its own, or has had its first result.
	id string
	// event is the index of the event that further output belongs to, or -1.
	event int
	// polls is the handle of what it waits for, if anything.
	polls string
}

func newCodexReader() *codexReader {
	return &codexReader{pending: map[string][]request{}, running: map[string][]request{}}
}

func (r *codexReader) read(item *codexItem) {
	switch {
	case item.isPrompt():
		r.prompt(item.prompt, item.origin)
	case item.skill != "":
		// The client adds the text of each skill that a prompt mentions right after it.
		if s := r.latest(); s != nil {
			s.starts = append(s.starts, item.skill)
		}
	case item.call != nil:
		r.readCall(*item.call)
	case item.output != nil:
		r.readOutput(item.output)
	case item.reply != "":
		r.say(item.reply)
	default:
		r.spend(item.usage)
	}
}

func (r *codexReader) readCall(outer call) {
	calls := []call{outer}
	if outer.name == "exec" {
		if inner := callsInScript(gjson.GetBytes(outer.args, freeText).Str); len(inner) > 0 {
			calls = inner
		}
	}
	for _, c := range calls {
		req := request{event: -1}
		onlyPolls := false
		switch c.name {
		case "write_stdin":
			args := gjson.ParseBytes(argsOf(c.args))
			req.polls, onlyPolls = processHandle+args.Get("session_id").String(), args.Get("chars").Str == ""
		case "wait":
			req.polls, onlyPolls = scriptHandle+gjson.GetBytes(argsOf(c.args), "cell_id").String(), true
		}
		if c.id = r.nextID(); (!onlyPolls || r.running[req.polls] == nil) && r.call(c) {
			req.id = c.id
		}
		r.pending[outer.id] = append(r.pending[outer.id], req)
	}
}

func (r *codexReader) readOutput(out *codexOutput) {
	requests := r.pending[out.call]
	delete(r.pending, out.call)
	r.distribute(requests, out.parts)
}

// distribute gives an output to what asked for it. A script's has a header, and then whatever it printed.
func (r *codexReader) distribute(requests []request, parts content) {
	script, printed, isScript := parseScriptOutput(parts)
	switch {
	case !isScript:
		r.report(requests, parseCodexResult(parts.text()))
	case len(requests) == 1 && strings.HasPrefix(requests[0].polls, scriptHandle) && requests[0].id == "":
		waiting := r.running[requests[0].polls]
		delete(r.running, requests[0].polls)
		r.distribute(waiting, parts)
	case script.handle != "":
		script.text = printed.text()
		r.report(requests, script)
	case len(printed) == len(requests) && !script.failed:
		for i := range requests {
			r.report(requests[i:i+1], parseCodexResult(printed[i].text))
		}
	default:
		// Which call printed what is unknown, so they share the text and any failure.
		script.text = printed.text()
		for _, p := range printed {
			script.failed = script.failed || parseCodexResult(p.text).failed
		}
		r.report(requests, script)
	}
}

// report adds a result to the events of some requests, and to those of what they poll.
func (r *codexReader) report(requests []request, res codexResult) {
	var unfinished []request
	for _, req := range requests {
		if strings.HasPrefix(res.handle, scriptHandle) && req.polls != "" {
			unfinished = append(unfinished, req) // the poll itself has not returned
			continue
		}
		if polled := r.running[req.polls]; polled != nil {
			delete(r.running, req.polls)
			r.report(polled, res)
		}
		if req.id != "" {
			req.event, _ = r.answer(answer{id: req.id, text: res.text, failed: &res.failed})
		} else if req.event >= 0 {
			e := &r.events[req.event]
			e.Result, e.Error = e.Result+res.text, res.failed
		}
		if req.event >= 0 && req.polls == "" {
			r.events[req.event].Unfinished = res.handle != ""
			unfinished = append(unfinished, request{event: req.event})
		}
	}
	if res.handle != "" {
		r.running[res.handle] = slices.Concat(r.running[res.handle], unfinished)
	}
}
