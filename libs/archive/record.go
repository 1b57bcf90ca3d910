package archive

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/libs/trace"
)

// Record puts the traces of a message in their skill's archive, and replays
// them against its current version. It passes over uses of other skills.
func Record(ctx context.Context, st *store.Store, m *contracts.TraceRecorded) (*contracts.TraceReplayed, error) {
	skill, err := st.Find(ctx, string(m.Skill))
	if err != nil {
		return nil, err
	}
	current, err := CurrentMachine(ctx, st, skill.Key())
	if err != nil {
		return nil, err
	}
	sent, err := sentLines(ctx, st, m)
	if err != nil {
		return nil, err
	}

	replayed := &contracts.TraceReplayed{Header: m.Next(), Recorded: m.ID, Deferred: m.Deferred}
	replayed.Skill = skill.Key()
	lines := make(map[contracts.Digest][]byte)
	// Anyone may publish, so the traces are read like a file: checked, normalised and redacted.
	for t, err := range trace.Decode(m.ID, bytes.NewReader(sent)) {
		if err != nil {
			return nil, err
		}
		digest := trace.Digest(t)
		if lines[digest] != nil || current != nil && !current.Concerns(t) {
			continue
		}
		if len(lines) == batchTraces {
			return nil, fmt.Errorf("the batch is over the limit of %d traces", batchTraces)
		}
		if lines[digest], err = appendLine(nil, t); err != nil {
			return nil, err
		}
		if current != nil {
			v := replay.Trace(current, t)
			replayed.Traces = append(replayed.Traces, contracts.Judgement{Trace: digest, Good: v.Good(), Conforms: v.Conforms, Fits: v.Fits})
		}
	}
	return replayed, st.Append(ctx, skill.Key(), m.Correlation, lines)
}

// sentLines returns the traces of a message as JSON Lines.
func sentLines(ctx context.Context, st *store.Store, m *contracts.TraceRecorded) ([]byte, error) {
	if m.Trace == nil {
		return st.Read(ctx, *m.Batch)
	}
	t := *m.Trace
	t.ID = cmp.Or(t.ID, m.ID)
	return appendLine(nil, &t)
}

// CurrentMachine returns the machine that new traces of a skill are judged by, or nil if it has no version.
func CurrentMachine(ctx context.Context, st *store.Store, skill contracts.SkillKey) (*machine.Machine, error) {
	_, version, err := st.Current(ctx, skill)
	if version == nil {
		return nil, err
	}
	spec, err := st.Machine(ctx, version.Machine)
	if err != nil {
		return nil, err
	}
	return machine.New(spec)
}
