package trace

import (
	"cmp"
	"fmt"

	"github.com/skillwright/skillwright/contracts"
)

// tauFormat is a list of runs of tau-bench. A run's "info" holds the expected actions, and stays unread.
var tauFormat = format{
	name:       "tau-bench",
	recognises: func(rec record) bool { return rec.has("traj") },
	convert:    convertTau,
}

func convertTau(rec record, names *namer) (*contracts.Trace, error) {
	var run struct {
		ID     label     `json:"id"`
		Task   label     `json:"task_id"`
		Trial  label     `json:"trial"`
		Reward reward    `json:"reward"`
		Traj   []message `json:"traj"`
	}
	if err := rec.unmarshal(&run); err != nil {
		return nil, err
	}
	t, err := chatTrace(run.Traj, run.Reward)
	if err != nil {
		return nil, err
	}
	t.ID = trialID(rec, names, run.ID, run.Task, run.Trial)
	return t, nil
}

// trialID returns a benchmark run's own id or, failing that, one that does not depend on its place in the file.
func trialID(rec record, names *namer, id, task, trial label) string {
	switch {
	case id != "":
		return string(id)
	case task != "":
		return names.unique(fmt.Sprintf("%s:task-%s:trial-%s", names.stem, task, cmp.Or(trial, "0")))
	default:
		return names.byPosition(rec)
	}
}
