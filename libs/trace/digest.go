package trace

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"github.com/skillwright/skillwright/contracts"
)

// Digest returns the identity of a run. It covers the outcome, the skill and the
// events, and so is the same wherever and under whichever id the run was read.
func Digest(t *contracts.Trace) contracts.Digest {
	hash := sha256.New()
	w := bufio.NewWriter(hash) // writing to a hash cannot fail
	// With its length first, no field can run into the next.
	field := func(s string) {
		_, _ = w.Write(binary.AppendUvarint(w.AvailableBuffer(), uint64(len(s))))
		_, _ = w.WriteString(s)
	}
	field(string(t.Outcome))
	field(t.Skill)
	for i := range t.Events {
		e := &t.Events[i]
		field(string(e.Kind))
		field(e.Text)
		if e.Kind != contracts.EventTool {
			continue
		}
		field(e.Name)
		field(string(e.Args))
		field(e.Result)
		var flags byte
		for bit, set := range [...]bool{e.Error, e.Unfinished, e.Denied, e.Driven} {
			if set {
				flags |= 1 << bit
			}
		}
		_ = w.WriteByte(flags)
	}
	_ = w.Flush()
	return contracts.Digest(hex.EncodeToString(hash.Sum(nil)))
}
