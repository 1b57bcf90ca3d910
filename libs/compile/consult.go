package compile

import (
	"bytes"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/mine"
	"github.com/skillwright/skillwright/libs/program"
)

// consult lays out the reads that a write's open arguments are picked from. No rule asks
// for them, but a model that has not made them can only make the values up.
func (b *builder) consult(p path, at place, c *call) (succeeded, failed path) {
	write := b.lessons.Ops[c.Name]
	if write == nil || write.Support == nil || b.isRead(c.Op) {
		return p, failed
	}
	for _, param := range write.Params {
		read := soleSource(param)
		_, hasMenu := c.menus[param.Name]
		if _, settled := c.given[param.Name]; settled || hasMenu || read == "" || slices.Contains(p.done, read) || b.fetched[read] ||
			!program.IsUsual(write.After[read], write.Support.Runs) || b.soleKey(p, read) == nil {
			continue
		}
		out := b.lookUp(p, at, c, param.Name, read)
		p, failed = out.succeeded, failed.join(out.failed).join(out.refused)
	}
	return p, failed
}

// lookUp has a model make the reads that an argument is picked from.
func (b *builder) lookUp(p path, at place, c *call, param, read string) outcome {
	return b.batched(p, place{id: at.id, step: at.step}.sub(read), read, "The "+param+" of "+c.Name+" must first be looked up. ")
}

// soleSource returns the one operation in whose results a required argument has been found, or "".
func soleSource(param mine.Param) string {
	if !param.Required || param.Told || len(param.Among) == 0 ||
		slices.ContainsFunc(param.Among, func(f contracts.Field) bool { return f.Operation != param.Among[0].Operation }) {
		return ""
	}
	return param.Among[0].Operation
}

// isSteady reports whether runs have shown an operation, and never a result of it that changed by itself, as a job's status does.
func (b *builder) isSteady(op string) bool {
	shown := false
	for _, sample := range b.lessons.Samples {
		var sinceWrite []mine.SampledCall
		for _, call := range sample.Calls {
			if call.Op == op && slices.ContainsFunc(sinceWrite, func(old mine.SampledCall) bool {
				return old.Op == op && bytes.Equal(old.Args, call.Args) && old.Result != call.Result
			}) {
				return false
			}
			if shown = shown || call.Op == op; !b.isRead(b.command(call.Op).Op) {
				sinceWrite = nil
			}
			sinceWrite = append(sinceWrite, call)
		}
	}
	return shown
}

// minBlanks is how many calls must have shown that a tool gives nothing back.
const minBlanks = 3

// isScratchpad reports whether a tool changes nothing, has never given anything back, and is neither named
// by the text nor a gate. A judge is not offered it: a small model that may note a thought keeps doing only that.
func (b *builder) isScratchpad(op string) bool {
	c := b.command(op)
	if _, named := b.procedure.Commands[op]; named || c.Shell || !b.isRead(c.Op) || gateOf(op, b.lessons.Gates) >= 0 {
		return false
	}
	blanks := 0
	for _, sample := range b.lessons.Samples {
		for _, call := range sample.Calls {
			if call.Op == op && !call.Blank {
				return false
			} else if call.Op == op {
				blanks++
			}
		}
	}
	// A search that takes ids may simply have found nothing so far.
	return blanks >= minBlanks && !slices.ContainsFunc(b.params(c), func(p mine.Param) bool { return len(p.Among)+len(p.Copies) > 0 || p.Told })
}
