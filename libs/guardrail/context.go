package guardrail

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/libs/excerpt"
	"github.com/skillwright/skillwright/libs/operation"
)

// A Context is what guardrails know of a run before its next action. Its size is bounded, and it survives a trip through JSON.
type Context struct {
	// Step counts the calls so far, and Turn the user's messages.
	Step int `json:"step"`
	Turn int `json:"turn"`
	// Reads and Writes count the successful calls that were such, and Failures the calls that failed.
	Reads    int `json:"reads,omitzero"`
	Writes   int `json:"writes,omitzero"`
	Failures int `json:"failures,omitzero"`
	// Failing counts the latest calls in a row that failed, and Stale those that gave what the same call had given before.
	Failing int `json:"failing,omitzero"`
	Stale   int `json:"stale,omitzero"`
	// Request and User are the user's first and latest messages, and Said is the agent's latest.
	Request string     `json:"request,omitzero"`
	User    string     `json:"user,omitzero"`
	Said    string     `json:"said,omitzero"`
	Phase   Phase      `json:"phase"`
	Check   CheckState `json:"check"`
	// Calls holds the latest calls, oldest first.
	Calls []Call `json:"calls,omitempty"`
	// Tallies counts calls by operation, and by the families "*", "shell" and "tests".
	Tallies map[string]Tally `json:"tallies,omitempty"`
	// Changes counts what may have made a call worth repeating: the user's messages, and calls that were no reads or checks.
	Changes int `json:"changes,omitzero"`
	// Heard holds the tokens of the user's messages, and Shown those of the successful results.
	Heard filter `json:"heard,omitempty"`
	Shown filter `json:"shown,omitempty"`
}

// A Phase is what a run is busy with, going by its latest call.
type Phase string

// The phases.
const (
	PhaseStart   Phase = "start"
	PhaseExplore Phase = "explore"
	PhaseChange  Phase = "change"
	PhaseVerify  Phase = "verify"
	PhaseRecover Phase = "recover"
)

// A CheckState says what became of the latest check, such as a run of the tests.
type CheckState string

// The states of the latest check. A stale one has been followed by an edit.
const (
	CheckNone   CheckState = "none"
	CheckPassed CheckState = "passed"
	CheckFailed CheckState = "failed"
	CheckStale  CheckState = "stale"
)

// A Tally counts the calls of one operation.
type Tally struct {
	Succeeded int `json:"succeeded,omitzero"`
	Failed    int `json:"failed,omitzero"`
}

// A Call is what is kept of a call that was made.
type Call struct {
	// Op is that of its Action, and Names holds the operations that ran and their families.
	Op    string   `json:"op"`
	Names []string `json:"names,omitempty"`
	// Args is a JSON object, from which very long members are left out. A long Result has lost its middle.
	Args   string `json:"args,omitzero"`
	Result string `json:"result,omitzero"`
	OK     bool   `json:"ok,omitzero"`
	Writes bool   `json:"writes,omitzero"`
	// Digest and Outcome are equal for calls that did the same and that gave the same.
	Digest  uint32 `json:"digest"`
	Outcome uint32 `json:"outcome"`
	// Changes is the context's count once the call was made.
	Changes int `json:"changes,omitzero"`
}

// What a context keeps, in calls, operations and bytes.
const (
	maxCalls      = 64
	maxOperations = 256
	maxKept       = 256 << 10
	maxRecord     = 32 << 10
	maxText       = 4 << 10
	// maxRecent is how many calls ctx.recent lists, and maxGlimpse how much it shows of an argument or a result.
	maxRecent  = 8
	maxGlimpse = 512
)

// A memory says which of the costly facts a context keeps.
type memory struct {
	// tokens serves Seen, Told and Ungrounded, records all that looks into results, and arguments all that looks at calls but the recent ones.
	tokens, records, arguments bool
}

func fullMemory() memory { return memory{true, true, true} }

func (m memory) or(other memory) memory {
	return memory{m.tokens || other.tokens, m.records || other.records, m.arguments || other.arguments}
}

func newContext() Context { return Context{Phase: PhaseStart, Check: CheckNone} }

func (c *Context) hear(text string, keep memory) {
	if c.User = excerpt.Ends(text, maxText); c.Turn == 0 {
		c.Request = c.User
	}
	c.Turn, c.Changes, c.Failing, c.Stale = c.Turn+1, c.Changes+1, 0, 0
	if keep.tokens {
		c.Heard.add(text, toldSize)
	}
}

func (c *Context) say(text string) { c.Said = excerpt.Ends(text, maxText) }

func (c *Context) finish(a *Action, result operation.Result, keep memory) {
	call := Call{Op: a.Op, Args: shortArgs(a), OK: !result.Failed, Writes: a.Writes, Digest: a.digest}
	for i, status := range a.call.Ran(result) {
		c.ran(&a.call.Ops[i], status == operation.Succeeded, &call)
	}
	call.Result = excerpt.Ends(result.Text, maxRecord)
	call.Outcome = checksum(call.Result)
	if !keep.records {
		call.Result = excerpt.Ends(result.Text, maxGlimpse)
	}
	if keep.tokens && !result.Failed { // An error tends to echo the very value that was made up.
		c.Shown.add(result.Text, shownSize)
	}
	c.count(a, &call)
	call.Changes = c.Changes
	c.keep(call)
	if old := len(c.Calls) - 1 - maxRecent; old >= 0 && !keep.arguments {
		c.Calls[old].Names, c.Calls[old].Args, c.Calls[old].Result = nil, "", ""
	}
}

// ran counts one operation of a call.
func (c *Context) ran(op *operation.Op, ok bool, call *Call) {
	call.OK = call.OK && ok
	for _, name := range [...]string{op.Name, operation.Any, operation.Shell, operation.Tests} {
		if name != op.Name && !operation.Covers(name, op) || slices.Contains(call.Names, name) {
			continue
		}
		call.Names = append(call.Names, name)
		c.tally(name, ok)
	}
	switch check := operation.IsCheck(*op); {
	case check && ok:
		c.Check = CheckPassed
	case check:
		c.Check = CheckFailed
	case op.Name == operation.Edit && ok && c.Check != CheckNone:
		c.Check = CheckStale
	}
}

func (c *Context) tally(name string, ok bool) {
	t, known := c.Tallies[name]
	if !known && len(c.Tallies) >= maxOperations {
		return
	}
	if ok {
		t.Succeeded++
	} else {
		t.Failed++
	}
	if c.Tallies == nil {
		c.Tallies = map[string]Tally{}
	}
	c.Tallies[name] = t
}

// count brings the counters and the phase up to a call that has been made.
func (c *Context) count(a *Action, call *Call) {
	c.Step++
	if c.Stale++; !slices.ContainsFunc(c.Calls, func(old Call) bool { return old.Digest == call.Digest && old.Outcome == call.Outcome }) {
		c.Stale = 0
	}
	if !call.OK {
		c.Failures, c.Failing, c.Phase = c.Failures+1, c.Failing+1, PhaseRecover
		return
	}
	c.Failing = 0
	if a.Writes {
		c.Writes++
	}
	if !a.Reads && (a.Writes || !a.Checks) && (len(c.Calls) == 0 || c.Calls[len(c.Calls)-1].Digest != call.Digest) {
		c.Changes++
	}
	switch {
	case a.Op == operation.Bookkeeping:
	case a.Checks:
		c.Phase = PhaseVerify
	case a.Reads:
		c.Reads, c.Phase = c.Reads+1, PhaseExplore
	default:
		c.Phase = PhaseChange
	}
}

// keep adds a call, and drops the oldest ones that there is no room for.
func (c *Context) keep(call Call) {
	c.Calls = append(c.Calls, call)
	first, size := len(c.Calls), 0
	for first > 0 && len(c.Calls)-first < maxCalls {
		if size += len(c.Calls[first-1].Args) + len(c.Calls[first-1].Result); size > maxKept {
			break
		}
		first--
	}
	c.Calls = slices.Delete(c.Calls, 0, first)
}

// shortArgs returns an action's arguments, without the long ones if they are too much to keep.
func shortArgs(a *Action) string {
	if len(a.call.Args) <= maxText {
		return a.call.Args
	}
	var members []string
	size := 0
	for name, value := range a.arguments().ForEach {
		if member := name.Raw + ":" + value.Raw; len(member) <= maxGlimpse && size+len(member) <= maxText {
			members, size = append(members, member), size+len(member)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}
