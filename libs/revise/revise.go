// Package revise repairs a skill where its runs fail, and nowhere else.
//
// A failed run is pinned on the first operation that broke its contract. Where several are pinned on
// one, a repair is proposed for the piece that let it happen: the guard before a call, the binding of an
// argument, the prompt that writes one, or a program. What a machine cannot mend goes into the skill's text.
//
// Like any candidate, a repair must pass the validator and the replay of the traces. Driven with the
// recorded answers, the machine must also still do the work of the successful runs. Where the tasks can be
// run again, that has the last word.
package revise

import (
	"context"
	"fmt"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/model"
)

// A Kind is the piece that a repair changes.
type Kind string

// The kinds of repair.
const (
	Guard   Kind = "guard"
	Binding Kind = "binding"
	Prompt  Kind = "prompt"
	Program Kind = "program"
	Text    Kind = "text"
)

// A Proof is what has shown a repair to work.
type Proof string

// The proofs. A repair that has none has only been shown to do no harm.
const (
	// Replayed: with the recorded answers and results, the machine does not make the call that failed, or the program gives the recorded values.
	Replayed Proof = "replay"
	// Rerun: more runs of the tasks succeed.
	Rerun Proof = "rerun"
)

// A Repair is a local change, and what became of it.
type Repair struct {
	Kind Kind `json:"kind"`
	// Place is a state, a variable, a program or a file, and Change says what is done there.
	Place     string `json:"place"`
	Change    string `json:"change"`
	Confirmed Proof  `json:"confirmed,omitzero"`
	// Reason says why it was rejected. It is empty if it was made.
	Reason string `json:"reason,omitzero"`

	site *Site
	// apply changes a machine, if that has the piece as it was. It reports whether it did.
	apply func(*contracts.Machine) bool
}

// Options are what a caller has besides traces. The zero value needs nothing.
type Options struct {
	// Source is needed to repair a program or the text.
	Source *contracts.Source
	// Past, if it is set, tells the runs that were made under another source. Only the repair of a program asks for it.
	Past func() (compile.Past, error)
	// Teacher words prompts, and writes a program where a search finds none.
	Teacher model.Model
	// Rerun runs the tasks, with a machine or, if that is nil, with a source's text. It returns the share that succeed.
	Rerun func(context.Context, *machine.Machine, *contracts.Source) (float64, error)
}

// A Revision is a machine after its repairs, and how they came about.
type Revision struct {
	Machine *contracts.Machine `json:"-"`
	// Sites holds the places where several runs have failed, the worst first.
	Sites   []*Site   `json:"sites"`
	Repairs []*Repair `json:"repairs"`
}

// maxRepairs is the most that are tried in one go, since each replays all the traces.
const maxRepairs = 5

// Machine repairs a machine from the traces of its runs.
func Machine(ctx context.Context, m *machine.Machine, traces archive.Batches, o Options) (*Revision, error) {
	d, err := diagnose(ctx, m, traces)
	if err != nil {
		return nil, err
	}
	r := &Revision{Machine: m.Spec, Sites: d.sites()}
	judge := judge{traces: traces, o: o, base: m}
	for _, site := range r.Sites {
		if len(r.Repairs) == maxRepairs {
			break
		}
		var repair *Repair
		switch site.Breach {
		case FailedCall:
			repair, err = d.repairCall(ctx, site, o.Teacher)
		case FailedProgram:
			repair, err = repairProgram(ctx, m.Spec, site, traces, o)
		}
		if err == nil && repair != nil {
			repair.site, r.Repairs = site, append(r.Repairs, repair)
			err = judge.try(ctx, repair)
		}
		if err != nil {
			return nil, fmt.Errorf("repairing %s: %w", site.Name, err)
		}
	}
	r.Machine = judge.base.Spec
	return r, nil
}

// Repaired reports whether any repair was made to the machine.
func (r *Revision) Repaired() bool { return slices.ContainsFunc(r.Repairs, (*Repair).changesMachine) }

func (r *Repair) changesMachine() bool { return r.Kind != Text && r.Reason == "" }

// Reapply returns another machine of the same skill, with those of the repairs that still fit it.
func (r *Revision) Reapply(spec *contracts.Machine) (*contracts.Machine, error) {
	next, err := clone(spec)
	if err != nil {
		return nil, err
	}
	for _, repair := range r.Repairs {
		if repair.changesMachine() {
			repair.apply(next)
		}
	}
	return next, nil
}

func clone(spec *contracts.Machine) (*contracts.Machine, error) {
	data, err := contracts.Marshal(spec)
	if err != nil {
		return nil, err
	}
	return contracts.Decode[contracts.Machine](data, contracts.MachineFormat)
}
