package compile

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/mine"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/procedure"
)

// A hub is a judge that picks one thing to do after another.
type hub struct {
	place
	// ops lead back to the judge. The success of one of gate leads on, as does the label leave if there is one.
	ops, gate []string
	leave     string
	// talks lets it speak with the user, and loose lets it hand other work to an agent.
	talks, loose bool
	// leads says that it leads the whole run. Its judge then writes ahead, and programs fetch what its calls lead to.
	leads bool
	// previous holds the tool states that lead into the hub. Their results may decide its first choice.
	previous []*node
}

// The labels of a hub that are no operations.
const (
	labelTalk   = "talk_to_user"
	labelOther  = "other_work"
	labelGiveUp = "give_up"
)

// rounds bounds a run's choices at half as many again as the longest good run needed.
// It is a power of two, so that one more run seldom changes it.
func (b *builder) rounds() int {
	return max(32, 1<<bits.Len(uint(b.lessons.Longest*3/2)))
}

func (b *builder) hub(p path, h hub) path {
	h.ops = slices.DeleteFunc(slices.Concat(h.gate, h.ops), func(op string) bool { return len(b.rulesOn(b.command(op), contracts.RuleNever)) > 0 })
	if !h.talks && !h.loose && len(h.ops) == len(h.gate) && len(h.gate) <= 1 {
		if len(h.gate) == 0 {
			return p
		}
		return b.insist(p, b.placeOf(h.ops[0], h), b.command(h.ops[0]), &procedure.Step{}, nil).succeeded
	}
	p.asked = p.asked && !h.talks && !slices.ContainsFunc(h.ops, b.voidsConsent)
	p, loop := p.marked()
	p, spent := b.bounded(p, h.sub("loop"), varRounds, b.rounds())
	spent.to(fallback)
	labels, prompt := b.labels(h)
	starts := b.judge(p, h.sub("decide"), prompt, labels...)
	if judge := b.states[len(b.states)-1]; h.leads {
		judge.Ahead, judge.Steady = true, slices.DeleteFunc(slices.Clone(h.ops), func(op string) bool { return !b.isSteady(op) })
		judge.Cues, judge.Plan = b.cues(p, h), b.plan(h)
		judge.Brief = judge.Plan != nil
	}
	var leave path
	entries := map[string]*string{}
	sources := h.previous
	for i, label := range labels {
		var back path
		switch start := starts[i]; {
		case i < len(h.ops):
			start, entries[label] = start.marked()
			out := b.offer(start, h, label)
			switch back = out.refused; {
			case slices.Contains(h.gate, label):
				leave = leave.join(out.succeeded)
			case out.state != nil:
				sources = append(slices.Clip(sources), out.state)
				fallthrough
			default:
				back = back.join(out.succeeded)
			}
			if operation.IsCheck(b.command(label).Op) && p.has(operation.Patterns(label)) {
				// Its failure undoes the pass that later states rely on.
				out.failed.to(fallback)
			} else {
				back = back.join(out.failed)
			}
		case label == labelTalk:
			back = b.converse(start, h.sub("talk"), "Write the next message to the user: answer them, or ask for what is missing.")
		case label == labelOther:
			back = b.agent(start, h.sub("other"), "Do the part of the work that none of the named operations covers.")
		case label == labelGiveUp:
			b.stopped = b.stopped.join(start)
		default:
			start, entries[""] = start.marked()
			leave = start
		}
		back.to(*loop)
	}
	b.last = append(b.last, func() { b.shortcuts(sources, entries) })
	return leave
}

// offer lays out one of a hub's operations. What follows a gate is laid out once, for all its operations.
func (b *builder) offer(p path, h hub, op string) outcome {
	at := b.placeOf(op, h)
	if !h.leads || slices.Contains(h.gate, op) {
		return b.call(p, at, call{Command: b.command(op)})
	}
	out := b.batched(p, at, op, "")
	out.succeeded = b.fetch(out.succeeded, at, []string{op})
	return out
}

// labels returns a hub's labels and its prompt. The last label is the one that is safe when the judge is unsure.
func (b *builder) labels(h hub) (labels []string, prompt string) {
	lines := []string{"Choose what to do next."}
	offer := func(when bool, label, meaning string) {
		if when {
			labels, lines = append(labels, label), append(lines, "- "+label+meaning)
		}
	}
	for _, op := range h.ops {
		offer(true, op, strings.TrimPrefix(b.describe(op), op))
	}
	offer(h.loose, labelOther, ": something that none of these does.")
	offer(h.leave != "", h.leave, ": nothing more is needed here.")
	offer(h.leave == "", labelGiveUp, ": none of these can succeed.")
	offer(h.talks, labelTalk, ": answer the user, or ask them something.")
	return labels, strings.Join(lines, "\n")
}

// shortcuts lets some tool states go past a hub's judge, where the runs have shown that their result decides its choice.
func (b *builder) shortcuts(sources []*node, entries map[string]*string) {
	for _, s := range sources {
		var branches []mine.Branch
		if op := b.lessons.Ops[s.Call.Operation]; op != nil {
			branches = op.Branches
		}
		var edges []*contracts.Edge
		for _, branch := range branches {
			if entry := entries[branch.Next]; entry != nil && b.bindFields(s, branch.If) {
				condition := allOf([]string{varOK, branch.If, fmt.Sprintf("%s < %d", varRounds, b.rounds())})
				edges = append(edges, &contracts.Edge{If: condition, To: *entry, Inc: varRounds})
			}
		}
		s.edges = append(edges, s.edges...)
	}
}
